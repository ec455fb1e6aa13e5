#include "core/pace.hpp"

#include <gtest/gtest.h>

namespace idgen {
namespace {

constexpr std::int64_t kDay = 86'400'000;

// A generator under endless demand, on clocks that the test moves. The parameter is its tick.
class PaceTest : public testing::TestWithParam<std::int64_t> {
 protected:
  PaceTest() { pace.start(cursor_ms, now); }

  void idle(std::int64_t ms) {
    now.wall_ms += ms;
    now.monotonic_ms += ms;
  }

  // Uses up every tick that is allowed at this moment, and returns their length in all.
  std::int64_t burst() {
    cursor_ms = std::max(cursor_ms, now.wall_ms);
    const std::int64_t before = cursor_ms;
    while (cursor_ms <= pace.latest_allowed(cursor_ms, tick, now) && cursor_ms < before + kDay) {
      cursor_ms += tick;
    }
    return cursor_ms - before;
  }

  std::int64_t drawn_in(std::int64_t ms) {
    std::int64_t drawn = 0;
    for (std::int64_t i = 0; i < ms; ++i) {
      idle(1);
      drawn += burst();
    }
    return drawn;
  }

  const std::int64_t tick = GetParam();
  ClockReading now{1'700'000'000'000, 5'000};
  std::int64_t cursor_ms = now.wall_ms;
  Pace pace;
};

TEST_P(PaceTest, BurstBorrowsOneSecondAndThenKeepsTime) {
  EXPECT_EQ(burst(), kMaxLeadMs + tick);
  EXPECT_EQ(burst(), 0);
  EXPECT_EQ(drawn_in(10'000), 10'000);
}

TEST_P(PaceTest, ClockSetBackNeitherStallsNorHurries) {
  burst();
  now.wall_ms -= kDay;
  EXPECT_NEAR(drawn_in(10'000), 10'000, tick);
}

TEST_P(PaceTest, IdleTimeEarnsOneSecondAtMost) {
  burst();
  now.wall_ms -= kDay;
  idle(3'600'000);
  EXPECT_EQ(burst(), kMaxLeadMs + tick);
}

TEST_P(PaceTest, RestartBehindTheIdsGoesOnAtOnceWithNoCredit) {
  now.wall_ms -= kDay;
  pace.start(cursor_ms, now);
  EXPECT_EQ(burst(), tick);
  EXPECT_EQ(drawn_in(10'000), 10'000);
}

TEST_P(PaceTest, CursorMovedFarAheadWaitsOneTickAtMost) {
  burst();
  cursor_ms += kDay;
  EXPECT_EQ(burst(), 0);
  EXPECT_EQ(drawn_in(tick), tick);
}

TEST_P(PaceTest, ClocksThatTurnAtDifferentMomentsGainNothing) {
  for (int i = 0; i < 10'000; ++i) {
    ++now.monotonic_ms;
    burst();
    ++now.wall_ms;
    burst();
  }
  EXPECT_LE(cursor_ms, now.wall_ms + kMaxLeadMs + tick);
}

INSTANTIATE_TEST_SUITE_P(Ticks, PaceTest, testing::Values(1, 10, 1000));

}  // namespace
}  // namespace idgen
