// The format language of serial numbers: 'TT-{YYYYMMDD}{0000000}'.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/format_fields.hpp"
#include "core/result.hpp"

namespace idgen {

struct Serial {
  Period period = 0;
  std::int64_t count = 0;

  friend constexpr bool operator==(const Serial&, const Serial&) = default;

  static constexpr Serial from_value(std::int64_t value) {
    return {value / kCountsPerPeriod, value % kCountsPerPeriod};
  }
  constexpr std::int64_t value() const { return period * kCountsPerPeriod + count; }
};

// With a date on which it prints as it was read.
struct DatedSerial : Serial {
  LocalHour date;
};

inline constexpr std::int64_t kLastCount = kCountsPerPeriod - 1;

// A gapless count is stored apart from its period, so one that never starts again has more room.
constexpr std::int64_t last_gapless_count(Period period) {
  return period == 0 ? kCountsPerPeriod * kCountsPerPeriod : kLastCount;
}

// What a number leaves open when it is read.
struct ReadingContext {
  std::optional<int> node;  // empty for any
  int latest_year;          // a two-digit year is the latest that is not after it
};

class SerialFormat {
 public:
  static constexpr std::size_t kMaxLength = 256;

  // Only the count can print longer than it is written.
  static constexpr std::size_t kMaxPrinted = kMaxLength + 18;

  // The cause of a Problem.
  static constexpr const char* kColumn = "a column, but no row to take it from";

  static Result<SerialFormat> parse(std::string_view text);

  const Calendar& calendar() const { return calendar_; }
  PeriodLength period_length() const { return calendar_.length; }
  bool has_date() const { return parts_.has_date(); }

  // Whether it tells periods apart by a year of two digits.
  bool omits_century() const;

  bool prints_only_digits() const;
  std::size_t longest_length(std::int64_t count) const;

  // Fills in the date and the node, which change far less often than the count.
  void set_date(LocalHour at, int node);

  std::size_t printed_length(std::int64_t count) const {
    return text_length_ + counter_length(count);
  }
  void print(std::int64_t count, char* out) const;

  // The inverse of set_date and print, for text that they could have made.
  std::optional<DatedSerial> read(std::string_view text, ReadingContext context) const;

  // The same for text that has lost its leading zeros in a column of numbers.
  std::optional<DatedSerial> read_unpadded(std::string_view digits, ReadingContext context) const;

  // The start of the dated text, as far as every number of that date and of later ones in its
  // century sorts after it.
  std::string_view sorting_prefix() const;

 private:
  struct Field {
    FieldKind kind;
    std::uint8_t literal_offset;  // how many literal characters stand before it
    std::uint8_t text_offset;
  };
  class Parser;

  static constexpr auto kPowersOfTen = [] {
    std::array<std::int64_t, 19> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
    return powers;
  }();

  std::span<const Field> fields() const { return std::span(fields_).first(field_count_); }
  std::size_t counter_length(std::int64_t count) const {
    std::size_t length = counter_width_;
    while (length < kPowersOfTen.size() && count >= kPowersOfTen[length]) ++length;
    return length;
  }
  void add_check_digits(std::size_t count_width, char* out) const;
  std::optional<PartValues> read_parts(std::string_view text, std::size_t roman_width,
                                       int latest_year, std::int64_t& count) const;

  Calendar calendar_;
  PartSet parts_;
  std::array<char, kMaxLength> literals_{};
  std::array<Field, kMaxLength / 2> fields_{};
  std::size_t literal_count_ = 0;
  std::size_t field_count_ = 0;
  std::size_t counter_width_ = 0;

  // Everything but the count, which goes in at counter_offset_.
  std::array<char, kMaxLength> text_{};
  std::size_t text_length_ = 0;
  std::size_t counter_offset_ = 0;
};

}  // namespace idgen
