#include "core/ff1.hpp"

#include <openssl/evp.h>

#include <bit>

#include "core/bytes.hpp"

namespace idgen {
namespace {

constexpr std::uint64_t kRounds = 10;

using Words = std::uint64_t __attribute__((vector_size(16)));

const EVP_CIPHER* cipher_for(std::size_t key_length) {
  if (key_length == 16) return EVP_aes_128_ecb();
  return key_length == 24 ? EVP_aes_192_ecb() : EVP_aes_256_ecb();
}

}  // namespace

bool Ff1::set_key(std::span<const std::uint8_t> key) {
  last_p_ = {};
  if (aes_ == nullptr) aes_ = EVP_CIPHER_CTX_new();
  return aes_ != nullptr && is_key_length(key.size()) &&
         EVP_EncryptInit_ex(aes_, cipher_for(key.size()), nullptr, key.data(), nullptr) == 1;
}

void Ff1::release() {
  EVP_CIPHER_CTX_free(aes_);
  aes_ = nullptr;
}

bool Ff1::encrypt(Block& block) const {
  return EVP_Cipher(aes_, block.data(), block.data(), sizeof block) > 0;
}

// Runs the CBC-MAC over what all rounds share: the block P, the tweak and its padding. The last
// block is left open, with `tail_length` bytes to come for the round number and the half.
bool Ff1::absorb_header(const Ff1Domain& domain, std::string_view tweak, std::size_t tail_length,
                        Block& state) const {
  const std::array<std::uint64_t, 2> p{0x010201ULL << 40 | std::uint64_t{domain.radix} << 16 |
                                           kRounds << 8 | (domain.length / 2 & 0xff),
                                       std::uint64_t{domain.length} << 32 | tweak.size()};
  if (p[0] != last_p_[0] || p[1] != last_p_[1]) {
    last_p_ = {};
    store_big_endian(encrypted_p_.data(), p[0]);
    store_big_endian(&encrypted_p_[8], p[1]);
    if (!encrypt(encrypted_p_)) return false;
    last_p_ = p;
  }
  state = encrypted_p_;

  std::size_t filled = 0;
  for (const char byte : tweak) {
    state[filled++] ^= static_cast<std::uint8_t>(byte);
    if (filled == state.size()) {
      if (!encrypt(state)) return false;
      filled = 0;
    }
  }
  return filled + tail_length <= state.size() || encrypt(state);
}

std::optional<Ff1Halves> Ff1::apply(Ff1Direction direction, const Ff1Domain& domain,
                                    std::string_view tweak, Ff1Halves value) const {
  const auto half_bytes = static_cast<std::size_t>(std::bit_width(domain.right_size - 1) + 7) / 8;
  Block header;
  if (!absorb_header(domain, tweak, half_bytes + 1, header)) return std::nullopt;
  const auto header_words = std::bit_cast<Words>(header);
  const bool is_power_of_two = std::has_single_bit(domain.radix);

  // Even rounds change the left half and odd ones the right.
  std::array halves{value.left, value.right};
  const bool forward = direction == Ff1Direction::kEncrypt;
  const std::uint64_t first = forward ? 0 : 1;
  // Each round reads the half that the last one changed. It is passed on in a register.
  std::uint64_t changing = halves[first];
  std::uint64_t other = halves[1 - first];
  for (std::uint64_t step = 0; step < kRounds; ++step) {
    const std::uint64_t round = forward ? step : kRounds - 1 - step;
    const Modulus& modulus = domain.moduli[round % 2];
    const std::uint64_t size = modulus.size();

    // Stored as one vector: AES would stall on loading a block that was written in pieces.
    const std::uint64_t round_high = half_bytes == 8 ? round : 0;
    const std::uint64_t round_low = half_bytes == 8 ? 0 : round << 8 * half_bytes;
    const Words words = header_words ^ Words {
      swap_if_little_endian(round_high), swap_if_little_endian(round_low | other)
    };
    auto block = std::bit_cast<Block>(words);
    if (!encrypt(block)) return std::nullopt;

    // The standard reads 8 bytes of the result for halves of up to 4, and 12 above that.
    std::uint64_t offset = 0;
    if (is_power_of_two) {
      offset = load_big_endian(&block[half_bytes > 4 ? 4 : 0]) & (size - 1);
    } else {
      offset = modulus.reduce(load_big_endian(block.data()));
      if (half_bytes > 4) {
        const __uint128_t wide = __uint128_t{offset} << 32 | load_big_endian(&block[8]) >> 32;
        offset = static_cast<std::uint64_t>(wide % size);
      }
    }
    const std::uint64_t sum = changing + (forward ? offset : size - offset);
    changing = other;
    other = std::min(sum, sum - size);
  }
  halves[first] = changing;
  halves[1 - first] = other;
  return Ff1Halves{halves[0], halves[1]};
}

std::optional<std::uint64_t> Ff1::apply(Ff1Direction direction, const Ff1Domain& domain,
                                        std::string_view tweak, std::uint64_t value) const {
  const auto halves = apply(direction, domain, tweak,
                            Ff1Halves{value / domain.right_size, value % domain.right_size});
  if (!halves) return std::nullopt;
  return halves->left * domain.right_size + halves->right;
}

}  // namespace idgen
