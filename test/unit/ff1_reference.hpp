// FF1 encryption step by step as NIST SP 800-38G gives it, with no regard for speed.
#pragma once

#include <openssl/evp.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "core/ff1.hpp"

namespace idgen::reference {

using Bytes = std::vector<std::uint8_t>;

inline void append_number(Bytes& bytes, std::uint64_t value, std::size_t length) {
  while (length-- > 0) bytes.push_back(static_cast<std::uint8_t>(value >> 8 * length));
}

inline std::uint64_t power(std::uint64_t base, std::uint32_t exponent) {
  std::uint64_t result = 1;
  while (exponent-- > 0) result *= base;
  return result;
}

// The last block of AES-CBC with a zero IV.
inline Bytes prf(std::span<const std::uint8_t, 16> key, Bytes message) {
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(),
                                                                          EVP_CIPHER_CTX_free);
  const Bytes iv(16);
  int written = 0;
  if (EVP_EncryptInit_ex(cipher.get(), EVP_aes_128_cbc(), nullptr, key.data(), iv.data()) != 1 ||
      EVP_EncryptUpdate(cipher.get(), message.data(), &written, message.data(),
                        static_cast<int>(message.size())) != 1) {
    throw std::runtime_error("AES failed");
  }
  return {message.end() - 16, message.end()};
}

inline Ff1Halves ff1_encrypt(std::span<const std::uint8_t, 16> key, std::uint32_t radix,
                             std::uint32_t n, std::string_view tweak, Ff1Halves plain) {
  const std::uint32_t u = n / 2;
  const std::uint32_t v = n - u;
  std::size_t b = 0;
  while (__uint128_t{1} << 8 * b < power(radix, v)) ++b;
  const std::size_t d = 4 * ((b + 3) / 4) + 4;

  Bytes p{1, 2, 1};
  append_number(p, radix, 3);
  append_number(p, 10, 1);
  append_number(p, u, 1);
  append_number(p, n, 4);
  append_number(p, tweak.size(), 4);

  Ff1Halves value = plain;
  for (std::uint32_t i = 0; i < 10; ++i) {
    Bytes message = p;
    for (const char byte : tweak) message.push_back(static_cast<std::uint8_t>(byte));
    while ((message.size() + 1 + b) % 16 != 0) message.push_back(0);
    append_number(message, i, 1);
    append_number(message, value.right, b);
    const Bytes r = prf(key, message);

    __uint128_t y = 0;
    for (std::size_t j = 0; j < d; ++j) y = y << 8 | r[j];
    const auto c = static_cast<std::uint64_t>((value.left + y) % power(radix, i % 2 == 0 ? u : v));
    value = {value.right, c};
  }
  return value;
}

}  // namespace idgen::reference
