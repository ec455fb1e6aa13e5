// How far ahead of the clock snowflakes may run.
//
// The lead is measured against a logical clock: the wall clock where that is later, and otherwise
// one that advances with the monotonic clock but never passes the ids. A wall clock set back a day
// therefore does not look like a day-long burst, and idle time earns one second of credit at most.
#pragma once

#include <algorithm>
#include <cstdint>

namespace idgen {

inline constexpr std::int64_t kMaxLeadMs = 1000;

struct ClockReading {
  std::int64_t wall_ms;
  std::int64_t monotonic_ms;
};

class Pace {
 public:
  // For a generator that starts at `cursor_ms`, with no credit but what the wall clock gives.
  constexpr void start(std::int64_t cursor_ms, ClockReading now) {
    logical_minus_monotonic_ = cursor_ms - kMaxLeadMs - now.monotonic_ms;
  }

  // The latest moment that an id may bear now, where the next one would bear `cursor_ms`.
  constexpr std::int64_t latest_allowed(std::int64_t cursor_ms, std::int64_t tick_ms,
                                        ClockReading now) {
    // The lower bound limits the wait to one tick, even if the cursor was moved by hand.
    const std::int64_t paced = std::clamp(now.monotonic_ms + logical_minus_monotonic_,
                                          cursor_ms - kMaxLeadMs - tick_ms, cursor_ms);
    // The two clocks turn their milliseconds at different moments. Following the wall clock
    // one behind keeps that rounding from adding up.
    logical_minus_monotonic_ = std::max(paced, now.wall_ms - 1) - now.monotonic_ms;
    return std::max(paced, now.wall_ms) + kMaxLeadMs;
  }

 private:
  std::int64_t logical_minus_monotonic_ = 0;
};

}  // namespace idgen
