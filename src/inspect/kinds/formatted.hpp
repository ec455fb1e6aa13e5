// What the kinds that print a period and a count share. A Highest holds a Serial's value.
#pragma once

#include "inspect/generator.hpp"
#include "pg/formats.hpp"

namespace idgen {

// Hours from UTC, for when the zone is not known.
inline constexpr int kEarliestZone = -12;
inline constexpr int kLatestZone = 14;

// In the call's zone, or else at `unknown_zone`. By the call's format, if that has this length.
Period period_in(const GeneratorCall& call, int unknown_zone, PeriodLength length,
                 std::int64_t ms_from_now = 0);

// Notes those that are valid. Either may be null.
GeneratorCall with_format(GeneratorCall generator, const char* format, const char* zone);

class Formatted : public Generator {
 public:
  using Generator::Generator;

  void warn_if_nothing_is_its_own(const Use& use) const override;

 protected:
  ~Formatted() = default;

  // The count of an undated gapless number may be too high for Serial::from_value.
  static Serial serial_in(const Highest& highest) {
    return {highest.period, highest.value - Serial{highest.period, 0}.value()};
  }

  virtual std::int64_t highest_count(Period /*period*/) const { return kLastCount; }

  Gauge gauge_at(Serial last) const;

  // Finds the highest number of each series and period, from period `first` on.
  void find_in_periods(const Use& use, Period first, PallocVector<Highest>& found) const;
};

}  // namespace idgen
