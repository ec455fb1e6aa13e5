#include "core/format_fields.hpp"

namespace idgen {
namespace {

// Which stretches of time the printed parts single out.
struct Known {
  bool year;
  bool fiscal_year;
  bool quarter;
  bool month;
  bool week;
  bool day;
};

Known known_from(PartSet printed, const Calendar& calendar) {
  const bool month = printed.has(Part::kMonth);
  const bool quarter = month || printed.has(Part::kQuarter);
  const bool week = printed.has(Part::kIsoYear) && printed.has(Part::kWeek);
  const bool day_of_week = week && printed.has(Part::kDay);

  // Whether they show on which side of the fiscal year's first day a date is.
  const bool on_the_first = calendar.fiscal_day == 1;
  const bool side = (on_the_first && calendar.fiscal_month == 1) ||
                    (on_the_first && calendar.fiscal_month % 3 == 1 && quarter) ||
                    (month && (on_the_first || printed.has(Part::kDay))) || day_of_week;

  const bool year = printed.has(Part::kYear) || (printed.has_fiscal_year() && side) ||
                    (week && quarter) || day_of_week;
  const bool day = (year && month && printed.has(Part::kDay)) || day_of_week;
  return {.year = year,
          .fiscal_year = printed.has_fiscal_year() || (year && side),
          .quarter = (year && quarter) || day,
          .month = (year && month) || day,
          .week = week || day,
          .day = day};
}

bool tells_period(PartSet printed, const Calendar& calendar) {
  const Known known = known_from(printed, calendar);
  switch (calendar.length) {
    case PeriodLength::kNone:
      return true;
    case PeriodLength::kYear:
      if (calendar.year_kind == YearKind::kIso) return printed.has(Part::kIsoYear);
      return calendar.year_kind == YearKind::kFiscal ? known.fiscal_year : known.year;
    case PeriodLength::kQuarter:
      return known.quarter;
    case PeriodLength::kMonth:
      return known.month;
    case PeriodLength::kWeek:
      return known.week;
    case PeriodLength::kDay:
      return known.day;
    case PeriodLength::kHour:
      return known.day && printed.has(Part::kHour);
  }
  return false;
}

}  // namespace

int value_of(Part part, LocalHour at, const Calendar& calendar) {
  switch (part) {
    case Part::kYear:
      return at.year;
    case Part::kIsoYear:
      return at.iso_year();
    case Part::kFiscalYear:
      return calendar.fiscal_year_of(at);
    case Part::kNextFiscalYear:
      return calendar.fiscal_year_of(at) + 1;
    case Part::kQuarter:
      return at.quarter();
    case Part::kMonth:
      return at.month;
    case Part::kWeek:
      return at.iso_week();
    case Part::kDay:
      return at.day;
    default:
      return at.hour;
  }
}

Calendar with_finest_period(Calendar calendar, PartSet printed) {
  constexpr std::array<std::pair<Part, PeriodLength>, 5> kFinestFirst{
      {{Part::kHour, PeriodLength::kHour},
       {Part::kDay, PeriodLength::kDay},
       {Part::kWeek, PeriodLength::kWeek},
       {Part::kMonth, PeriodLength::kMonth},
       {Part::kQuarter, PeriodLength::kQuarter}}};
  for (const auto& [part, length] : kFinestFirst) {
    if (!printed.has(part)) continue;
    calendar.length = length;
    return calendar;
  }
  if (!printed.has_date()) return calendar;
  calendar.length = PeriodLength::kYear;
  if (printed.has_fiscal_year()) {
    calendar.year_kind = YearKind::kFiscal;
  } else if (!printed.has(Part::kYear)) {
    calendar.year_kind = YearKind::kIso;
  }
  return calendar;
}

const char* cause_of_repeats(PartSet printed, const Calendar& calendar) {
  const PeriodLength length = calendar.length;
  if (length == PeriodLength::kHour && calendar.day_starts_minute % 60 != 0) {
    return "an hour that comes twice in a business day, which repeats";
  }
  if (tells_period(printed, calendar)) return nullptr;

  const Calendar finest = with_finest_period({}, printed);
  if (length != finest.length || length == PeriodLength::kYear) {
    return "a reset that the printed date does not show, which repeats";
  }
  if (length == PeriodLength::kHour && !printed.has(Part::kDay)) {
    return "an hour with no day, which repeats";
  }
  if (length >= PeriodLength::kDay && !printed.has(Part::kMonth)) {
    return "a day with no month, which repeats";
  }
  if (printed.has_fiscal_year() || printed.has(Part::kIsoYear)) {
    return "a month or a quarter that comes twice in the printed year, which repeats";
  }
  return length == PeriodLength::kQuarter ? "a quarter with no year, which repeats"
                                          : "a month with no year, which repeats";
}

bool PartValues::fits(LocalHour at, const Calendar& calendar) const {
  if (!exists(at)) return false;
  for (std::size_t part = 0; part <= static_cast<std::size_t>(Part::kHour); ++part) {
    const std::optional<int> wanted = values_[part];
    if (wanted && *wanted != value_of(static_cast<Part>(part), at, calendar)) return false;
  }
  return calendar.covers(at);
}

std::optional<LocalHour> PartValues::find_date(const Calendar& calendar) const {
  const PartValues& read = *this;
  const int hour = read[Part::kHour].value_or(0);
  const std::optional<int> iso_year = read[Part::kIsoYear];
  if (const std::optional<int> week = read[Part::kWeek]; week && iso_year) {
    LocalHour monday = monday_of(*iso_year, *week);
    monday.hour = hour;
    for (int day = 0; day < 7; ++day) {
      if (fits(monday.plus_days(day), calendar)) return monday.plus_days(day);
    }
    return std::nullopt;
  }

  // Every kind of year is within one of the calendar's. Without any, a leap year has all days.
  const int near_year = read[Part::kYear].value_or(iso_year.value_or(
      read[Part::kFiscalYear].value_or(read[Part::kNextFiscalYear].value_or(2000))));
  for (int day = read[Part::kDay].value_or(1); day <= read[Part::kDay].value_or(31); ++day) {
    for (const int year : {near_year, near_year + 1, near_year - 1}) {
      for (int month = read[Part::kMonth].value_or(1); month <= read[Part::kMonth].value_or(12);
           ++month) {
        if (const LocalHour at{year, month, day, hour}; fits(at, calendar)) return at;
      }
    }
  }
  return std::nullopt;
}

}  // namespace idgen
