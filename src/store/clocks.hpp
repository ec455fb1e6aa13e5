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

inline std::int64_t clock_ms(clockid_t clock) {
  const timespec now = read_clock(clock);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

inline std::int64_t wall_ms() { return clock_ms(CLOCK_REALTIME); }

inline std::int64_t monotonic_micros() {
  const timespec now = read_clock(CLOCK_MONOTONIC);
  return now.tv_sec * 1'000'000 + now.tv_nsec / 1000;
}

// The coarse clock costs a quarter of the exact one and lags it by a scheduler tick, 10 ms at most.
inline constexpr std::int64_t kCoarseLagMs = 100;

inline std::int64_t coarse_wall_ms() {
#ifdef CLOCK_REALTIME_COARSE
  return clock_ms(CLOCK_REALTIME_COARSE);
#else
  return wall_ms();
#endif
}

}  // namespace idgen
