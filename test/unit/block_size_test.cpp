#include "core/block_size.hpp"

#include <gtest/gtest.h>

namespace idgen {
namespace {

constexpr std::int64_t kSecond = 1'000'000;

// The size after `blocks` blocks, each used up at that rate.
std::uint64_t size_after(int blocks, double per_second, std::uint64_t size = 1) {
  for (int i = 0; i < blocks; ++i) {
    const auto elapsed =
        static_cast<std::int64_t>(static_cast<double>(size) * kSecond / per_second);
    size = next_block_size({size, size, elapsed, UINT64_MAX});
  }
  return size;
}

TEST(BlockSize, StartsAtOne) { EXPECT_EQ(next_block_size({0, 0, 0, UINT64_MAX}), 1U); }

TEST(BlockSize, StaysAtOneForSlowDraws) {
  EXPECT_EQ(size_after(30, 0.99), 1U);
  EXPECT_EQ(size_after(30, 1.99), 1U);
}

TEST(BlockSize, DoublesInABurstUpToTheLargest) {
  EXPECT_EQ(size_after(1, 1e8), 2U);
  EXPECT_EQ(size_after(10, 1e8), 1024U);
  EXPECT_EQ(size_after(40, 1e8), kLargestBlock);
}

TEST(BlockSize, SettlesAtFourSecondsOfDemandFromEitherSide) {
  EXPECT_EQ(size_after(30, 1000), 4000U);
  EXPECT_EQ(size_after(1, 1000, kLargestBlock), 4000U);
  EXPECT_EQ(size_after(1, 0.5, kLargestBlock), 1U);
}

TEST(BlockSize, TakesLittleOfASmallSequence) {
  EXPECT_EQ(next_block_size({1024, 1024, 1, 6400}), 100U);
  EXPECT_EQ(next_block_size({1024, 1024, 1, 3}), 1U);
}

TEST(BlockSize, BearsExtremeReadings) {
  EXPECT_EQ(next_block_size({8, 8, 0, UINT64_MAX}), 16U);
  EXPECT_EQ(next_block_size({8, 8, INT64_MIN, UINT64_MAX}), 16U);
  EXPECT_EQ(next_block_size({8, 8, INT64_MAX, UINT64_MAX}), 1U);
  EXPECT_EQ(next_block_size({8, UINT64_MAX, kSecond, UINT64_MAX}), 16U);
}

}  // namespace
}  // namespace idgen
