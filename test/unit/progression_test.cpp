#include "core/progression.hpp"

#include <algorithm>
#include <vector>

#include "support.hpp"

namespace idgen {
namespace {

TEST(Progression, AgreesWithAListOfItsValues) {
  SeededRandom random;
  for (int i = 0; i < 3000; ++i) {
    const std::int64_t min = random.between(-40, 40);
    const std::int64_t max = random.between(min, 60);
    const std::int64_t member = random.between(min, max);
    const std::int64_t step = random.between(1, 30);
    std::vector<std::int64_t> values;
    for (std::int64_t value = min; value <= max; ++value) {
      if ((value - member) % step == 0) values.push_back(value);
    }

    const Progression progression(min, max, step, member);
    ASSERT_EQ(progression.size(), values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
      ASSERT_EQ(progression.value_at(index), values[index]);
    }
    for (std::int64_t value = min - 35; value <= max + 35; ++value) {
      const auto above = std::upper_bound(values.begin(), values.end(), value) - values.begin();
      ASSERT_EQ(progression.index_above(value), static_cast<std::uint64_t>(above));
    }
  }
}

TEST(Progression, ReachesTheGreatestBigint) {
  const Progression progression(1, INT64_MAX, 1, 1);
  EXPECT_EQ(progression.value_at(progression.size() - 1), INT64_MAX);
  EXPECT_EQ(progression.index_above(INT64_MAX - 1), progression.size() - 1);
  EXPECT_EQ(progression.index_above(INT64_MAX), progression.size());
  EXPECT_EQ(progression.index_above(INT64_MIN), 0U);
}

TEST(Progression, AllBigintsLoseOnlyTheLast) {
  const Progression progression(INT64_MIN, INT64_MAX, 1, 0);
  EXPECT_EQ(progression.value_at(0), INT64_MIN);
  EXPECT_EQ(progression.value_at(progression.size() - 1), INT64_MAX - 1);
  EXPECT_EQ(progression.index_above(INT64_MAX - 1), progression.size());
  EXPECT_EQ(progression.index_above(INT64_MAX), progression.size());
}

TEST(Progression, TakesTheGreatestStep) {
  const Progression progression(INT64_MIN, INT64_MAX, INT64_MAX, 0);
  EXPECT_EQ(progression.size(), 3U);
  EXPECT_EQ(progression.value_at(0), -INT64_MAX);
  EXPECT_EQ(progression.value_at(2), INT64_MAX);
  EXPECT_EQ(progression.index_above(INT64_MIN), 0U);
  EXPECT_EQ(progression.index_above(0), 2U);
}

}  // namespace
}  // namespace idgen
