// The period of a serial number, as the digits of its date: 2017, quarter 20174, 201711, ISO week
// 2017047, 20171123 or 2017112309. The number of digits tells the length, so a stored value
// describes itself. 0 is "for ever".
#pragma once

#include <cstdint>

#include "core/local_hour.hpp"

namespace idgen {

enum class PeriodLength : std::uint8_t { kNone, kYear, kQuarter, kMonth, kWeek, kDay, kHour };

using Period = std::int64_t;

// A serial sequence holds period * kCountsPerPeriod + count, which fits a bigint until kLastYear.
inline constexpr std::int64_t kCountsPerPeriod = 1'000'000'000;

constexpr Period period_of(LocalHour at, PeriodLength length) {
  if (length == PeriodLength::kNone) return 0;
  if (length == PeriodLength::kQuarter) return at.year * 10 + at.quarter();
  if (length == PeriodLength::kWeek) return at.iso_year() * 1000 + at.iso_week();
  Period period = at.year;
  if (length >= PeriodLength::kMonth) period = period * 100 + at.month;
  if (length >= PeriodLength::kDay) period = period * 100 + at.day;
  if (length >= PeriodLength::kHour) period = period * 100 + at.hour;
  return period;
}

constexpr PeriodLength length_of(Period period) {
  if (period == 0) return PeriodLength::kNone;
  if (period < 10'000) return PeriodLength::kYear;
  if (period < 100'000) return PeriodLength::kQuarter;
  if (period < 1'000'000) return PeriodLength::kMonth;
  if (period < 10'000'000) return PeriodLength::kWeek;
  return period < 100'000'000 ? PeriodLength::kDay : PeriodLength::kHour;
}

constexpr LocalHour start_of(Period period) {
  const PeriodLength length = length_of(period);
  const auto take_digits = [&period](int bound) {
    const auto digits = static_cast<int>(period % bound);
    period /= bound;
    return digits;
  };
  if (length == PeriodLength::kWeek) {
    const int week = take_digits(1000);
    return monday_of(static_cast<int>(period), week);
  }
  LocalHour at;
  if (length >= PeriodLength::kHour) at.hour = take_digits(100);
  if (length >= PeriodLength::kDay) at.day = take_digits(100);
  if (length >= PeriodLength::kMonth) at.month = take_digits(100);
  if (length == PeriodLength::kQuarter) at.month = 3 * take_digits(10) - 2;
  at.year = static_cast<int>(period);
  return at;
}

constexpr bool is_date(Period period) {
  return exists(start_of(period)) && period_of(start_of(period), length_of(period)) == period;
}

constexpr const char* name_of(PeriodLength length) {
  constexpr const char* kNames[] = {"none", "year", "quarter", "month", "week", "day", "hour"};
  return kNames[static_cast<int>(length)];
}

}  // namespace idgen
