// NIST SP 800-38G FF1 on OpenSSL's AES, for numbers whose halves fit in 63 bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

struct evp_cipher_ctx_st;

namespace idgen {

// All numerals of `length` digits in `radix`.
struct Ff1Domain {
  std::uint32_t radix;
  std::uint32_t length;
  std::uint64_t left_size = 1;   // radix to the power of length / 2
  std::uint64_t right_size = 1;  // radix to the power of the other digits

  constexpr Ff1Domain(std::uint32_t radix_of_digits, std::uint32_t digits)
      : radix(radix_of_digits), length(digits) {
    for (std::uint32_t i = 0; i < length / 2; ++i) left_size *= radix;
    right_size = left_size * (length % 2 == 1 ? radix : 1);
  }
};

struct Ff1Halves {
  std::uint64_t left;
  std::uint64_t right;

  friend constexpr bool operator==(const Ff1Halves&, const Ff1Halves&) = default;
};

enum class Ff1Direction : std::uint8_t { kEncrypt, kDecrypt };

// Has no destructor, so that it can live where the server leaves by longjmp: call release().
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
};

}  // namespace idgen
