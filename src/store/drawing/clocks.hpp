// The operating system's clocks.
#pragma once

#include <cstdint>
#include <ctime>

namespace idgen {

inline timespec read_clock(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now;
}

// The wall clock, right to the millisecond; its fraction may be 50 microseconds old.
//
// Reading the clock drains the processor's pipeline and reading its cycle counter does not, so a
// reading is used again for as long as the counter shows that its millisecond cannot have ended.
// That takes 11 ns in place of 45, of about 90 for a snowflake.
inline timespec wall_time() {
#ifdef __x86_64__
  constexpr std::uint64_t kReuseCycles = 25'000;
  constexpr long kReuseNanos = 50'000;  // for a counter of at least 500 MHz
  static timespec reading;
  static std::uint64_t read_at = 0;
  static std::uint64_t good_for = 0;

  const std::uint64_t cycles = __builtin_ia32_rdtsc();
  if (cycles - read_at >= good_for) {
    reading = read_clock(CLOCK_REALTIME);
    read_at = cycles;
    good_for = reading.tv_nsec % 1'000'000 < 1'000'000 - kReuseNanos ? kReuseCycles : 0;
  }
  return reading;
#else
  return read_clock(CLOCK_REALTIME);
#endif
}

inline std::int64_t wall_ms() {
  const timespec now = wall_time();
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

inline std::int64_t monotonic_micros() {
  const timespec now = read_clock(CLOCK_MONOTONIC);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

}  // namespace idgen
