// How a format divides time into periods. Its dates are business days, with the clock's hour.
#pragma once

#include "core/period.hpp"

namespace idgen {

enum class YearKind : std::uint8_t { kCalendar, kFiscal, kIso };

struct Calendar {
  PeriodLength length = PeriodLength::kNone;

  // What a period of one year is. Each kind is stored as the year that it prints.
  YearKind year_kind = YearKind::kCalendar;

  int fiscal_month = 1;
  int fiscal_day = 1;
  int day_starts_minute = 0;

  constexpr LocalHour business_day_of(LocalHour clock, int minute) const {
    return clock.hour * 60 + minute < day_starts_minute ? clock.plus_days(-1) : clock;
  }

  constexpr int fiscal_year_of(LocalHour at) const {
    return at.month * 100 + at.day < fiscal_month * 100 + fiscal_day ? at.year - 1 : at.year;
  }

  constexpr Period period_of(LocalHour at) const {
    if (year_kind == YearKind::kFiscal) return fiscal_year_of(at);
    if (year_kind == YearKind::kIso) return at.iso_year();
    return idgen::period_of(is_after_midnight(at) ? at.plus_days(1) : at, length);
  }

  constexpr LocalHour start_of(Period period) const {
    if (year_kind == YearKind::kFiscal) return {static_cast<int>(period), fiscal_month, fiscal_day};
    if (year_kind == YearKind::kIso) return monday_of(static_cast<int>(period), 1);
    const LocalHour start = idgen::start_of(period);
    return is_after_midnight(start) ? start.plus_days(-1) : start;
  }

  // Whether both the date and its period are within the years that can be stored.
  constexpr bool covers(LocalHour at) const {
    return exists(at) && (length == PeriodLength::kNone ||
                          (length_of(period_of(at)) == length && is_date(period_of(at))));
  }

 private:
  // Hours are stored under the clock's date, so that they go up through a business day.
  constexpr bool is_after_midnight(LocalHour at) const {
    return length == PeriodLength::kHour && at.hour * 60 < day_starts_minute;
  }
};

}  // namespace idgen
