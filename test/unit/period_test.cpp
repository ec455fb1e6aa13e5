#include "core/period.hpp"

#include <gtest/gtest.h>

#include "core/serial_format.hpp"

namespace idgen {
namespace {

constexpr LocalHour kFirstHour{kFirstYear, 1, 1, 0};
constexpr LocalHour kLastHour{kLastYear, 12, 31, 23};

TEST(Period, IsTheDigitsOfItsDate) {
  const LocalHour at{2017, 11, 23, 9};
  EXPECT_EQ(period_of(at, PeriodLength::kNone), 0);
  EXPECT_EQ(period_of(at, PeriodLength::kYear), 2017);
  EXPECT_EQ(period_of(at, PeriodLength::kQuarter), 20174);
  EXPECT_EQ(period_of(at, PeriodLength::kMonth), 201711);
  EXPECT_EQ(period_of(at, PeriodLength::kWeek), 2017047);
  EXPECT_EQ(period_of(at, PeriodLength::kDay), 20171123);
  EXPECT_EQ(period_of(at, PeriodLength::kHour), 2017112309);
}

TEST(Period, DescribesItselfInAllYears) {
  for (const LocalHour at : {kFirstHour, LocalHour{2017, 11, 23, 9}, kLastHour}) {
    for (const auto length : {PeriodLength::kNone, PeriodLength::kYear, PeriodLength::kMonth,
                              PeriodLength::kDay, PeriodLength::kHour}) {
      const Period period = period_of(at, length);
      EXPECT_STREQ(name_of(length_of(period)), name_of(length)) << period;
      EXPECT_EQ(period_of(start_of(period), length), period);
    }
  }
}

TEST(Period, StartsAtItsFirstHour) {
  EXPECT_EQ(period_of(start_of(2017), PeriodLength::kHour), 2017010100);
  EXPECT_EQ(period_of(start_of(201711), PeriodLength::kHour), 2017110100);
}

TEST(Period, IsADateOnlyIfTheCalendarHasIt) {
  for (const Period period : {20174, 201712, 2020053, 20240229}) EXPECT_TRUE(is_date(period));
  for (const Period period : {20170, 20175, 201713, 2021053, 2021000, 20230229, 202401010}) {
    EXPECT_FALSE(is_date(period)) << period;
  }
}

TEST(Period, LastSerialFitsABigint) {
  const Serial last{period_of(kLastHour, PeriodLength::kHour), kCountsPerPeriod - 1};
  EXPECT_EQ(last.value(), 9222123123'999999999);
  EXPECT_EQ(Serial::from_value(last.value()).period, last.period);
  EXPECT_EQ(Serial::from_value(last.value()).count, last.count);
}

}  // namespace
}  // namespace idgen
