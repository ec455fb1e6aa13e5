// The operating system's clocks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>

#include "core/uuid.hpp"

namespace idgen {

inline timespec read_clock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now;
}

// One moment since 1970, in the unit of each generator.
struct WallTime {
  std::int64_t ms;
  std::uint64_t uuid7_tick;

  static WallTime of(timespec time) {
    return {time.tv_sec * 1000 + time.tv_nsec / 1'000'000,
            idgen::uuid7_tick(time.tv_sec, time.tv_nsec)};
  }
};

#ifdef __x86_64__

// Reading the clock drains the processor's pipeline and reading its cycle counter does not, so a
// reading is used again for as long as the counter shows that its millisecond cannot have ended.
class ReusedReading {
 public:
  WallTime get() {
    const std::uint64_t cycles = __builtin_ia32_rdtsc();
    if (cycles - read_at_ >= good_for_) [[unlikely]] {
      renew(cycles);
    }
    return time_;
  }

 private:
  [[gnu::noinline]] void renew(std::uint64_t cycles) {
    constexpr long kOldestNanos = 50'000;
    constexpr long kNanosPerCycle = 2;  // at most, for a counter of at least 500 MHz
    const timespec now = read_clock(CLOCK_REALTIME);
    time_ = WallTime::of(now);
    read_at_ = cycles;
    good_for_ = std::min(1'000'000 - now.tv_nsec % 1'000'000, kOldestNanos) / kNanosPerCycle;
  }

  WallTime time_{};
  std::uint64_t read_at_ = 0;
  std::uint64_t good_for_ = 0;
};

#endif

// The wall clock, right to the millisecond; its fraction may be 50 microseconds old.
inline WallTime wall_time() {
#ifdef __x86_64__
  constinit static ReusedReading reading;
  return reading.get();
#else
  return WallTime::of(read_clock(CLOCK_REALTIME));
#endif
}

inline std::int64_t wall_ms() { return wall_time().ms; }

// Seconds that may lag, but are in the right minute, and so of the right date and hour in any zone.
// time() costs far less than the exact clock, and is behind by a tick of the kernel's.
inline std::int64_t second_of_this_minute() {
  constexpr int kLongestLagSeconds = 5;
  const std::int64_t rough = std::time(nullptr);
  return rough % 60 < 60 - kLongestLagSeconds ? rough : wall_ms() / 1000;
}

inline std::int64_t monotonic_micros() {
  const timespec now = read_clock(CLOCK_MONOTONIC);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

}  // namespace idgen
