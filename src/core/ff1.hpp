// NIST SP 800-38G FF1 on OpenSSL's AES, for numbers whose halves fit in 63 bits.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

struct evp_cipher_ctx_st;

namespace idgen {

// Takes remainders by multiplying: FF1 takes ten in a row, each waiting for the last.
class Modulus {
 public:
  constexpr explicit Modulus(std::uint64_t size) : size_(size), reciprocal_(UINT64_MAX / size) {}

  constexpr std::uint64_t size() const { return size_; }
  constexpr std::uint64_t reduce(std::uint64_t value) const {
    // The quotient is right or one short.
    const std::uint64_t rest =
        value - static_cast<std::uint64_t>(__uint128_t{value} * reciprocal_ >> 64) * size_;
    return std::min(rest, rest - size_);
  }

 private:
  std::uint64_t size_;
  std::uint64_t reciprocal_;
};

// All numerals of `length` digits in `radix`.
struct Ff1Domain {
  std::uint32_t radix;
  std::uint32_t length;
  std::uint64_t left_size;
  std::uint64_t right_size;
  std::array<Modulus, 2> moduli{Modulus(left_size), Modulus(right_size)};

  constexpr Ff1Domain(std::uint32_t radix_of_digits, std::uint32_t digits)
      : radix(radix_of_digits),
        length(digits),
        left_size(power(digits / 2)),
        right_size(power(digits - digits / 2)) {}

 private:
  constexpr std::uint64_t power(std::uint32_t exponent) const {
    std::uint64_t result = 1;
    while (exponent-- > 0) result *= radix;
    return result;
  }
};

struct Ff1Halves {
  std::uint64_t left;
  std::uint64_t right;

  friend constexpr bool operator==(const Ff1Halves&, const Ff1Halves&) = default;
};

enum class Ff1Direction : std::uint8_t { kEncrypt, kDecrypt };

// Has no destructor, so that it can live where the server leaves by longjmp: call release().
// For one thread at a time.
class Ff1 {
 public:
  static constexpr bool is_key_length(std::size_t bytes) {
    return bytes == 16 || bytes == 24 || bytes == 32;
  }

  // False, like an empty result below, means that OpenSSL failed.
  [[nodiscard]] bool set_key(std::span<const std::uint8_t> key);
  void release();

  std::optional<Ff1Halves> apply(Ff1Direction direction, const Ff1Domain& domain,
                                 std::string_view tweak, Ff1Halves value) const;

  // For domains of at most 2^64 numbers.
  std::optional<std::uint64_t> apply(Ff1Direction direction, const Ff1Domain& domain,
                                     std::string_view tweak, std::uint64_t value) const;

 private:
  using Block = std::array<std::uint8_t, 16>;

  [[nodiscard]] bool encrypt(Block& block) const;
  [[nodiscard]] bool absorb_header(const Ff1Domain& domain, std::string_view tweak,
                                   std::size_t tail_length, Block& state) const;

  evp_cipher_ctx_st* aes_ = nullptr;

  // The block P changes only with the domain and the tweak's length.
  mutable std::array<std::uint64_t, 2> last_p_{};
  mutable Block encrypted_p_{};
};

}  // namespace idgen
