// How layouts map to slots, and what is remembered of those that lose theirs.
#pragma once

#include "core/layout.hpp"
#include "store/shared.hpp"

namespace idgen {

// The key holds the whole layout: equal layouts share a generator, and no others do.
inline SlotKey key_of(Oid table, const Layout& layout) {
  return {SlotKind::kSnowflake, MyDatabaseId, table,
          static_cast<std::uint32_t>(layout.tick_ms << 19 | int{layout.node_lowest} << 18 |
                                     layout.time_bits << 12 | layout.node_bits << 6 |
                                     layout.counter_bits),
          static_cast<std::uint64_t>(layout.epoch_ms)};
}

inline Layout layout_of(const SlotKey& key) {
  const auto width = [&key](int shift) {
    return static_cast<std::uint8_t>(key.shape >> shift & 63);
  };
  return {static_cast<std::int64_t>(key.variant),
          static_cast<std::int32_t>(key.shape >> 19),
          width(12),
          width(6),
          width(0),
          (key.shape >> 18 & 1) != 0};
}

// No layout under this key's mark that has lost its slot drew a tick beginning at or after this.
// Marks may share an entry, which only makes it later than it need be.
inline std::atomic<std::int64_t>& evicted_until(const SlotKey& key) {
  auto& entries = shared().snowflakes_evicted_until;
  return entries[(std::uint64_t{key.database} << 32 | key.relation) % entries.size()];
}

inline void remember_evicted(const SlotKey& key, Position cursor) {
  const std::int64_t until = layout_of(key).time_of(cursor) + 1;
  std::atomic<std::int64_t>& entry = evicted_until(key);
  for (std::int64_t seen = entry; seen < until && !entry.compare_exchange_weak(seen, until);) {
  }
}

}  // namespace idgen
