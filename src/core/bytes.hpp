// Big-endian numbers in unaligned memory.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace idgen {

constexpr std::uint64_t swap_if_little_endian(std::uint64_t value) {
  return std::endian::native == std::endian::little ? __builtin_bswap64(value) : value;
}

inline std::uint64_t load_big_endian(const std::uint8_t* bytes) {
  std::uint64_t raw = 0;
  std::memcpy(&raw, bytes, sizeof raw);
  return swap_if_little_endian(raw);
}

inline void store_big_endian(std::uint8_t* bytes, std::uint64_t value) {
  const std::uint64_t raw = swap_if_little_endian(value);
  std::memcpy(bytes, &raw, sizeof raw);
}

}  // namespace idgen
