// How long to wait for the database, and how long to pause between attempts.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>

#include "client.hpp"
#include "sqlstate.hpp"

namespace idgen::client {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;

inline ClientOptions checked(ClientOptions options) {
  if (options.timeout.count() <= 0) {
    throw Error(sqlstate::kInvalidParameter, "the timeout must be positive");
  }
  return options;
}

// milliseconds::max() is a natural way to say "for ever", and would overflow the clock.
inline Deadline deadline_after(std::chrono::milliseconds timeout) {
  constexpr std::chrono::milliseconds kCentury = std::chrono::years(100);
  return Clock::now() + std::min(timeout, kCentury);
}

inline Error timeout_error(std::string_view state = sqlstate::kConnectionFailure) {
  return {state, "the database did not answer in time"};
}

// A wait ends at the deadline, or soon after `*abandon` turns true.
struct Patience {
  Deadline deadline;
  const std::atomic<bool>* abandon = nullptr;

  bool is_over() const { return Clock::now() >= deadline || (abandon != nullptr && *abandon); }
  // A share of an endless timeout would be endless too.
  Patience shared_among(std::ptrdiff_t hosts) const {
    const Deadline share = Clock::now() + (deadline - Clock::now()) / hosts;
    return {hosts == 1 ? deadline : std::min(share, deadline_after(std::chrono::seconds(10))),
            abandon};
  }
  std::chrono::milliseconds next_wait() const {
    using std::chrono::milliseconds;
    const auto left = std::chrono::ceil<milliseconds>(deadline - Clock::now());
    return std::clamp(left, milliseconds(0), milliseconds(50));
  }
};

class Backoff {
 public:
  // The first retry comes at once: mostly an idle connection had been closed.
  std::chrono::milliseconds next_pause() {
    const auto pause = pause_;
    pause_ = std::clamp(2 * pause_, kShortest, kLongest);
    return pause;
  }

 private:
  static constexpr std::chrono::milliseconds kShortest{10};
  static constexpr std::chrono::milliseconds kLongest{500};

  std::chrono::milliseconds pause_{0};
};

}  // namespace idgen::client
