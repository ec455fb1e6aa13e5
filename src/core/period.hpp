// The period of a serial number, as the digits of its date: 2017, 201711, 20171123 or 2017112309.
// The number of digits tells the length, so a stored value describes itself. 0 is "for ever".
#pragma once

#include <chrono>
#include <cstdint>

namespace idgen {

enum class PeriodLength : std::uint8_t { kNone, kYear, kMonth, kDay, kHour };

using Period = std::int64_t;

// A serial sequence holds period * kCountsPerPeriod + count, which fits a bigint in these years.
inline constexpr std::int64_t kCountsPerPeriod = 1'000'000'000;
inline constexpr int kFirstYear = 1000;
inline constexpr int kLastYear = 9222;

struct LocalHour {
  int year = 0;
  int month = 1;
  int day = 1;
  int hour = 0;
};

constexpr bool exists(LocalHour at) {
  const std::chrono::year_month_day date{std::chrono::year{at.year},
                                         std::chrono::month{static_cast<unsigned>(at.month)},
                                         std::chrono::day{static_cast<unsigned>(at.day)}};
  return at.year >= kFirstYear && at.year <= kLastYear && date.ok() && at.hour < 24;
}

constexpr Period period_of(LocalHour at, PeriodLength length) {
  if (length == PeriodLength::kNone) return 0;
  Period period = at.year;
  if (length >= PeriodLength::kMonth) period = period * 100 + at.month;
  if (length >= PeriodLength::kDay) period = period * 100 + at.day;
  if (length >= PeriodLength::kHour) period = period * 100 + at.hour;
  return period;
}

constexpr PeriodLength length_of(Period period) {
  if (period == 0) return PeriodLength::kNone;
  if (period < 10'000) return PeriodLength::kYear;
  if (period < 1'000'000) return PeriodLength::kMonth;
  return period < 100'000'000 ? PeriodLength::kDay : PeriodLength::kHour;
}

constexpr LocalHour start_of(Period period) {
  const PeriodLength length = length_of(period);
  const auto take_two_digits = [&period] {
    const auto digits = static_cast<int>(period % 100);
    period /= 100;
    return digits;
  };
  LocalHour at;
  if (length >= PeriodLength::kHour) at.hour = take_two_digits();
  if (length >= PeriodLength::kDay) at.day = take_two_digits();
  if (length >= PeriodLength::kMonth) at.month = take_two_digits();
  at.year = static_cast<int>(period);
  return at;
}

constexpr const char* name_of(PeriodLength length) {
  constexpr const char* kNames[] = {"none", "year", "month", "day", "hour"};
  return kNames[static_cast<int>(length)];
}

}  // namespace idgen
