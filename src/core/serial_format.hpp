// The format language of serial numbers: 'TT-{YYYYMMDD}{0000000}'.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/period.hpp"
#include "core/result.hpp"

namespace idgen {

struct Serial {
  Period period = 0;
  std::int64_t count = 0;

  static constexpr Serial from_value(std::int64_t value) {
    return {value / kCountsPerPeriod, value % kCountsPerPeriod};
  }
  constexpr std::int64_t value() const { return period * kCountsPerPeriod + count; }
};

class SerialFormat {
 public:
  static constexpr std::size_t kMaxLength = 256;

  static Result<SerialFormat> parse(std::string_view text);

  PeriodLength period_length() const { return period_length_; }

  // Whether it prints the year, but only as YY.
  bool omits_century() const;

  // Fills in the date and the node, which change far less often than the count.
  void set_period(Period period, int node);

  std::size_t printed_length(std::int64_t count) const;
  void print(std::int64_t count, char* out) const;

  // The inverse of set_period and print, for text that this node could have printed. A two-digit
  // year is the latest that is not after `latest_year`.
  std::optional<Serial> read(std::string_view text, int node, int latest_year) const;

  // The dated text before the counter, if every number of that period and of later ones in its
  // century sorts after it. Otherwise empty.
  std::string_view sorting_prefix() const;

 private:
  enum class Unit : std::uint8_t { kYear, kShortYear, kMonth, kDay, kHour, kNode };
  struct Field {
    Unit unit;
    std::uint8_t offset;
  };
  class Parser;

  static std::size_t width_of(Unit unit);
  static PeriodLength length_of_unit(Unit unit);
  std::size_t counter_length(std::int64_t count) const;

  // Everything but the counter, which goes in at counter_offset_.
  std::array<char, kMaxLength> text_{};
  std::array<Field, kMaxLength / 2> fields_{};
  std::size_t text_length_ = 0;
  std::size_t field_count_ = 0;
  std::size_t counter_offset_ = 0;
  std::size_t counter_width_ = 0;
  PeriodLength period_length_ = PeriodLength::kNone;
};

}  // namespace idgen
