#include "core/ff1.hpp"

#include <openssl/evp.h>

#include <bit>

#include "core/bytes.hpp"

namespace idgen {
namespace {

constexpr std::uint64_t kRounds = 10;

using Words = std::uint64_t __attribute__((vector_size(16)));

std::uint64_t remainder(std::uint64_t value, std::uint64_t size) {
  return (size & (size - 1)) == 0 ? value & (size - 1) : value % size;
}

const EVP_CIPHER* cipher_for(std::size_t key_length) {
  if (key_length == 16) return EVP_aes_128_ecb();
  return key_length == 24 ? EVP_aes_192_ecb() : EVP_aes_256_ecb();
}

}  // namespace

bool Ff1::set_key(std::span<const std::uint8_t> key) {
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
  store_big_endian(state.data(), 0x010201ULL << 40 | std::uint64_t{domain.radix} << 16 |
                                     kRounds << 8 | (domain.length / 2 & 0xff));
  store_big_endian(&state[8], std::uint64_t{domain.length} << 32 | tweak.size());
  if (!encrypt(state)) return false;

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

  // Even rounds change the left half and odd ones the right, which spares the standard's swap.
  std::array halves{value.left, value.right};
  const std::array sizes{domain.left_size, domain.right_size};
  const bool forward = direction == Ff1Direction::kEncrypt;
  for (std::uint64_t step = 0; step < kRounds; ++step) {
    const std::uint64_t round = forward ? step : kRounds - 1 - step;
    std::uint64_t& half = halves[round % 2];
    const std::uint64_t size = sizes[round % 2];

    // Stored as one vector: AES would stall on loading a block that was written in pieces.
    const std::uint64_t round_high = half_bytes == 8 ? round : 0;
    const std::uint64_t round_low = half_bytes == 8 ? 0 : round << 8 * half_bytes;
    const Words words = header_words ^ Words {
      swap_if_little_endian(round_high), swap_if_little_endian(round_low | halves[1 - round % 2])
    };
    auto block = std::bit_cast<Block>(words);
    if (!encrypt(block)) return std::nullopt;

    // The standard reads 8 bytes of the result for halves of up to 4, and 12 above that.
    std::uint64_t offset = remainder(load_big_endian(block.data()), size);
    if (half_bytes > 4) {
      const __uint128_t wide = __uint128_t{offset} << 32 | load_big_endian(&block[8]) >> 32;
      offset = static_cast<std::uint64_t>(wide % size);
    }
    half += forward ? offset : size - offset;
    half -= half >= size ? size : 0;
  }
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
