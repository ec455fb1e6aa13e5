#include "core/format_fields.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "support.hpp"

namespace idgen {
namespace {

// The calendar repeats after 28 years, and 2100 breaks the run of leap years.
std::vector<LocalHour> days() {
  std::vector<LocalHour> all;
  for (LocalHour day{2085}; day.year < 2114; day = day.plus_days(1)) all.push_back(day);
  return all;
}

bool repeats(const std::vector<Part>& parts, const Calendar& calendar) {
  static const std::vector<LocalHour> kDays = days();
  std::map<std::vector<int>, Period> periods;
  std::vector<int> printed;
  for (const LocalHour day : kDays) {
    printed.clear();
    for (const Part part : parts) printed.push_back(value_of(part, day, calendar));
    const Period period = calendar.period_of(day);
    if (periods.try_emplace(printed, period).first->second != period) return true;
  }
  return false;
}

TEST(FormatFields, NoAcceptedSetOfFieldsPrintsTwoPeriodsAlike) {
  constexpr std::array kParts{Part::kYear,  Part::kIsoYear, Part::kFiscalYear, Part::kQuarter,
                              Part::kMonth, Part::kWeek,    Part::kDay};
  constexpr std::array<Calendar, 6> kResets{{{PeriodLength::kYear},
                                             {PeriodLength::kYear, YearKind::kFiscal},
                                             {PeriodLength::kQuarter},
                                             {PeriodLength::kMonth},
                                             {PeriodLength::kWeek},
                                             {PeriodLength::kDay}}};
  int checked = 0;
  for (const auto& [month, day] : {std::pair(1, 1), {1, 2}, {2, 1}, {4, 1}, {4, 6}, {12, 31}}) {
    for (Calendar calendar : kResets) {
      calendar.fiscal_month = month;
      calendar.fiscal_day = day;
      // More fields than a set that does not repeat cannot repeat either.
      std::vector<unsigned> safe;
      for (unsigned chosen = 0; chosen < 1U << kParts.size(); ++chosen) {
        std::vector<Part> parts;
        PartSet set;
        for (std::size_t i = 0; i < kParts.size(); ++i) {
          if ((chosen >> i & 1) == 0) continue;
          parts.push_back(kParts[i]);
          set.add(kParts[i]);
        }
        if (cause_of_repeats(set, calendar) != nullptr ||
            std::ranges::any_of(safe, [&](unsigned fewer) { return (chosen & fewer) == fewer; })) {
          continue;
        }
        ASSERT_FALSE(repeats(parts, calendar))
            << chosen << ' ' << name_of(calendar.length) << ' ' << month << '-' << day;
        safe.push_back(chosen);
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 100);
  EXPECT_TRUE(repeats({Part::kIsoYear, Part::kMonth, Part::kDay}, {PeriodLength::kDay}));
}

TEST(Calendar, PeriodsRiseWithTheClockAndStartWithinThemselves) {
  using enum PeriodLength;
  for (const Calendar calendar :
       {Calendar{kYear, YearKind::kFiscal, 4, 6}, Calendar{kYear, YearKind::kIso},
        Calendar{kQuarter}, Calendar{kWeek}, Calendar{kDay, {}, 1, 1, 270},
        Calendar{kHour, {}, 1, 1, 240}}) {
    Period before = 0;
    for (LocalHour clock{2019, 12, 20}; clock.year < 2022; clock = clock.plus_days(1)) {
      for (clock.hour = 0; clock.hour < 24; ++clock.hour) {
        const Period period = calendar.period_of(calendar.business_day_of(clock, 15));
        ASSERT_GE(period, before);
        ASSERT_TRUE(is_date(period) && length_of(period) == calendar.length) << period;
        ASSERT_EQ(calendar.period_of(calendar.start_of(period)), period);
        before = period;
      }
    }
  }
}

TEST(Calendar, CoversNoDateWhosePeriodWouldPassForAnother) {
  EXPECT_FALSE((Calendar{PeriodLength::kYear, YearKind::kFiscal, 4}.covers({1000, 3, 31})));
  EXPECT_TRUE((Calendar{PeriodLength::kYear, YearKind::kFiscal, 4}.covers({1000, 4, 1})));
  EXPECT_FALSE((Calendar{PeriodLength::kHour, {}, 1, 1, 240}.covers({9222, 12, 31, 3})));
  EXPECT_TRUE(Calendar{PeriodLength::kHour}.covers({9222, 12, 31, 23}));
}

}  // namespace
}  // namespace idgen
