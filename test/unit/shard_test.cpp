#include "core/shard.hpp"

#include <gtest/gtest.h>

namespace idgen {
namespace {

TEST(ShardKey, ReadsANegativeBigintAsUnsigned) {
  EXPECT_EQ(shard_key(77), 77U);
  EXPECT_EQ(shard_key(-1), UINT64_MAX);
}

TEST(ShardKey, AddsSessionAndCounterAndIgnoresTheClass) {
  EXPECT_EQ(shard_key(Id::from_parts(1000, 30, 5)), 1030U);
}

TEST(ShardKey, TakesTheLastSevenBytesOfAUuid) {
  EXPECT_EQ(shard_key(Uuid{0x017f22e279b07cc3, 0x98c4dc0c0c07398f}), 0xc4dc0c0c07398fU);
}

}  // namespace
}  // namespace idgen
