// What the kinds that print a period and a count share. A Highest holds a Serial's value.
#pragma once

#include "inspect/generator.hpp"
#include "pg/formats.hpp"

namespace idgen {

inline constexpr std::int64_t kLastCount = kCountsPerPeriod - 1;

// Hours from UTC, for when the zone is not known.
inline constexpr int kEarliestZone = -12;
inline constexpr int kLatestZone = 14;

Period period_in_utc(int hours_from_now, PeriodLength length);

// In the call's zone, or else at `unknown_zone`.
Period period_in(const GeneratorCall& call, int unknown_zone, PeriodLength length,
                 std::int64_t ms_from_now = 0);

// Notes the format and the zone, which are a call's second and third argument.
GeneratorCall with_format(GeneratorCall generator, const OwnCall& call);

class Formatted : public Generator {
 public:
  using Generator::Generator;

 protected:
  ~Formatted() = default;

  Gauge gauge_at(Serial last) const;

  // Finds the highest number of each period from `first` on, the latest period first. A two-digit
  // year is at most `years_ahead` from now.
  void find_in_periods(const Use& use, Period first, int years_ahead,
                       PallocVector<Highest>& found) const;
};

}  // namespace idgen
