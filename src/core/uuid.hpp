// RFC 9562 UUIDs, versions 4 and 7.
#pragma once

#include <cstdint>
#include <optional>

#include "core/bytes.hpp"

namespace idgen {

// Version 7 sorts by a 64-bit *tick*: 48 bits of Unix milliseconds, then 16 of their fraction,
// which also serve as the counter. The last 58 bits are random.
inline constexpr int kUuid7FractionBits = 16;
inline constexpr std::int64_t kUuid7MaxMs = (1LL << 48) - 1;

struct Uuid {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  static Uuid load(const std::uint8_t* bytes) {
    return {load_big_endian(bytes), load_big_endian(bytes + 8)};
  }
  void store(std::uint8_t* bytes) const {
    store_big_endian(bytes, high);
    store_big_endian(bytes + 8, low);
  }

  constexpr Uuid with_version(std::uint64_t version) const {
    return {(high & ~0xf000ULL) | version << 12, (low & ~0ULL >> 2) | 1ULL << 63};
  }
  constexpr bool has_version(std::uint64_t version) const { return with_version(version) == *this; }

  friend constexpr bool operator==(const Uuid&, const Uuid&) = default;
};

constexpr std::uint64_t uuid7_tick(std::int64_t unix_seconds, std::int64_t nanoseconds) {
  return (static_cast<std::uint64_t>(unix_seconds) * 1000 << kUuid7FractionBits) +
         (static_cast<std::uint64_t>(nanoseconds) << kUuid7FractionBits) / 1'000'000;
}

constexpr Uuid make_uuid7(std::uint64_t tick, std::uint64_t random) {
  const std::uint64_t fraction = tick & 0xffff;
  return Uuid{(tick - fraction) | fraction >> 4, (fraction & 0xf) << 58 | (random & ~0ULL >> 6)}
      .with_version(7);
}

constexpr std::optional<std::int64_t> uuid7_unix_ms(Uuid id) {
  if (!id.has_version(7)) return std::nullopt;
  return static_cast<std::int64_t>(id.high >> kUuid7FractionBits);
}

}  // namespace idgen
