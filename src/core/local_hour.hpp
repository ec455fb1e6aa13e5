// A date and an hour, in no time zone.
#pragma once

#include <chrono>

namespace idgen {

inline constexpr int kFirstYear = 1000;
inline constexpr int kLastYear = 9222;

struct LocalHour {
  int year = 0;
  int month = 1;
  int day = 1;
  int hour = 0;

  friend constexpr bool operator==(const LocalHour&, const LocalHour&) = default;

  constexpr std::chrono::year_month_day date() const {
    return std::chrono::year{year} / month / day;
  }

  constexpr LocalHour plus_days(int days) const {
    const std::chrono::year_month_day later{std::chrono::sys_days{date()} +
                                            std::chrono::days{days}};
    return {static_cast<int>(later.year()), static_cast<int>(static_cast<unsigned>(later.month())),
            static_cast<int>(static_cast<unsigned>(later.day())), hour};
  }

  constexpr int quarter() const { return (month + 2) / 3; }
  constexpr int days_after_monday() const {
    return static_cast<int>(std::chrono::weekday{date()}.iso_encoding()) - 1;
  }

  // An ISO week belongs to the year of its Thursday.
  constexpr int iso_year() const { return thursday().year; }
  constexpr int iso_week() const {
    const LocalHour middle = thursday();
    const std::chrono::days into_year =
        std::chrono::sys_days{middle.date()} - std::chrono::sys_days{LocalHour{middle.year}.date()};
    return static_cast<int>(into_year.count() / 7) + 1;
  }

 private:
  constexpr LocalHour thursday() const { return plus_days(3 - days_after_monday()); }
};

constexpr bool exists(LocalHour at) {
  return at.year >= kFirstYear && at.year <= kLastYear && at.date().ok() && at.hour < 24;
}

// 4 January is always in week 1.
constexpr LocalHour monday_of(int iso_year, int week) {
  const LocalHour fourth{iso_year, 1, 4};
  return fourth.plus_days(7 * (week - 1) - fourth.days_after_monday());
}

}  // namespace idgen
