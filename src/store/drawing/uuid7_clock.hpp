// The time field of version 7 UUIDs, which all connections share and nothing stores.
#pragma once

#include "core/uuid.hpp"
#include "store/drawing/clocks.hpp"
#include "store/drawing/random.hpp"
#include "store/drawing/shared.hpp"

namespace idgen {

// The clock's tick, or one more than the last that any connection took.
inline std::uint64_t next_uuid7_tick() {
  const std::uint64_t clock = wall_time().uuid7_tick;
  std::atomic<std::uint64_t>& latest = shared().last_uuid7_tick;
  std::uint64_t last = latest.load(std::memory_order_relaxed);
  while (!latest.compare_exchange_weak(last, std::max(clock, last + 1))) {
  }
  return std::max(clock, last + 1);
}

inline Uuid next_uuid7() { return make_uuid7(next_uuid7_tick(), random_word()); }

}  // namespace idgen
