// The fields of a format, and what a set of them tells about the date.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "core/calendar.hpp"

namespace idgen {

// What a field shows. Those up to kHour are parts of the date.
enum class Part : std::uint8_t {
  kYear,
  kIsoYear,
  kFiscalYear,
  kNextFiscalYear,
  kQuarter,
  kMonth,
  kWeek,
  kDay,
  kHour,
  kNode,
  kCount,
  kCheckDigit,
};
inline constexpr std::size_t kPartCount = static_cast<std::size_t>(Part::kCheckDigit) + 1;

enum class Style : std::uint8_t { kDigits, kMonthName, kRoman };

struct FieldKind {
  Part part;
  std::uint8_t width;  // the count's least, and a Roman month's greatest
  Style style = Style::kDigits;

  constexpr bool is_year() const { return part <= Part::kNextFiscalYear; }
};

class PartSet {
 public:
  constexpr void add(Part part) { bits_ |= bit(part); }
  constexpr bool has(Part part) const { return (bits_ & bit(part)) != 0; }
  constexpr bool has_date() const { return (bits_ & (bit(Part::kNode) - 1)) != 0; }
  constexpr bool has_fiscal_year() const {
    return has(Part::kFiscalYear) || has(Part::kNextFiscalYear);
  }

 private:
  static constexpr unsigned bit(Part part) { return 1U << static_cast<unsigned>(part); }

  unsigned bits_ = 0;
};

// Of a part of the date.
int value_of(Part part, LocalHour at, const Calendar& calendar);

// The calendar whose period is the finest of the parts.
Calendar with_finest_period(Calendar calendar, PartSet printed);

// Null if dates that print the same are always in one period. Otherwise a Problem's cause.
const char* cause_of_repeats(PartSet printed, const Calendar& calendar);

// The parts that were read from a number, with whole years.
class PartValues {
 public:
  std::optional<int>& operator[](Part part) { return values_[static_cast<std::size_t>(part)]; }
  std::optional<int> operator[](Part part) const { return values_[static_cast<std::size_t>(part)]; }

  // Some date that has them all.
  std::optional<LocalHour> find_date(const Calendar& calendar) const;

 private:
  bool fits(LocalHour at, const Calendar& calendar) const;

  std::array<std::optional<int>, kPartCount> values_{};
};

}  // namespace idgen
