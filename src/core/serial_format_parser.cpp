// Parsing formats.
#include <algorithm>

#include "core/ascii.hpp"
#include "core/serial_format.hpp"

namespace idgen {
namespace {

struct Token {
  std::string_view word;
  FieldKind kind;
};

// A word stands before those that it begins with.
constexpr std::array<Token, 15> kDateTokens{{
    {"yyyy", {Part::kYear, 4}},
    {"yy", {Part::kYear, 2}},
    {"mm", {Part::kMonth, 2}},
    {"dd", {Part::kDay, 2}},
    {"hh24", {Part::kHour, 2}},
    {"q", {Part::kQuarter, 1}},
    {"mon", {Part::kMonth, 3, Style::kMonthName}},
    {"rm", {Part::kMonth, 4, Style::kRoman}},
    {"iyyy", {Part::kIsoYear, 4}},
    {"iy", {Part::kIsoYear, 2}},
    {"iw", {Part::kWeek, 2}},
    {"fyyy+1", {Part::kNextFiscalYear, 4}},
    {"fyyy", {Part::kFiscalYear, 4}},
    {"fy+1", {Part::kNextFiscalYear, 2}},
    {"fy", {Part::kFiscalYear, 2}},
}};

constexpr const char* kMinutes =
    "MM after the hour, but MM is the month and no field is the minute";

// "4", or "4" and "6" with the separator between them.
std::optional<std::pair<int, int>> read_pair(std::string_view text, char separator, int second) {
  const std::size_t middle = text.find(separator);
  const auto left = ascii::read_digits<int>(ascii::slice(text, 0, middle));
  const auto right = middle == std::string_view::npos
                         ? second
                         : ascii::read_digits<int>(ascii::slice(text, middle + 1));
  if (!left || !right || *left > 99 || *right > 99) return std::nullopt;
  return std::pair(*left, *right);
}

}  // namespace

class SerialFormat::Parser {
 public:
  explicit Parser(std::string_view input) : input_(input) {}

  Result<SerialFormat> run() {
    if (input_.size() > kMaxLength) return Problem{"more than 256 bytes"};
    for (std::string_view rest = input_; !rest.empty();) {
      if (const Problem problem = step(rest); problem.cause != nullptr) return problem;
    }
    if (const Problem problem = finish(); problem.cause != nullptr) return problem;
    return format_;
  }

 private:
  enum Option : std::size_t { kFiscal, kReset, kDayStarts };
  static constexpr std::array<std::string_view, 3> kOptions{"fiscal", "reset", "day_starts"};

  Problem at(std::string_view part, const char* cause) const {
    return {cause, ascii::position_in(input_, part)};
  }

  Problem finish() {
    const PartSet parts = format_.parts_;
    Calendar& calendar = format_.calendar_;
    if (!parts.has(Part::kCount)) return {"no counter, such as {0000}"};
    if (month_after_hour_.cause != nullptr && months_ > 1) return month_after_hour_;
    if (parts.has(Part::kWeek) && !parts.has(Part::kIsoYear)) {
      return {"a week with no ISO year, IYYY or IY"};
    }
    if (!given_[kFiscal] && (parts.has_fiscal_year() || calendar.year_kind == YearKind::kFiscal)) {
      return {"a fiscal year with no start, such as {fiscal=04}"};
    }
    if (!given_[kReset]) calendar = with_finest_period(calendar, parts);
    return {cause_of_repeats(parts, calendar)};
  }

  // Consumes one character or one pair of braces.
  Problem step(std::string_view& rest) {
    const bool escaped = rest.starts_with("{{") || rest.starts_with("}}");
    if (escaped || (rest.front() != '{' && rest.front() != '}')) {
      add_literal(rest.front());
      rest.remove_prefix(escaped ? 2 : 1);
      return {};
    }
    if (rest.front() == '}') return at(rest, "a closing brace that closes nothing");
    const std::size_t close = rest.find_first_of("{}", 1);
    if (close == std::string_view::npos || rest[close] == '{') {
      return at(rest, "a brace that is never closed");
    }
    const std::string_view field = ascii::trim(ascii::slice(rest, 1, close - 1));
    rest.remove_prefix(close + 1);
    return add_braced(field);
  }

  Problem add_braced(std::string_view field) {
    if (field.empty()) return at(field, "an empty field");
    const std::string_view name = ascii::trim(ascii::slice(field, 0, field.find('=')));
    const auto* option = std::ranges::find_if(
        kOptions, [name](std::string_view word) { return ascii::is_word(name, word); });
    if (option != kOptions.end()) {
      return add_option(static_cast<Option>(option - kOptions.begin()), field);
    }
    if (ascii::is_word(ascii::trim(ascii::slice(field, 0, field.find(':'))), "col")) {
      return at(field, kColumn);
    }
    if (ascii::is_word(field, "node")) {
      add_field({Part::kNode, 4});
    } else if (ascii::is_word(field, "luhn")) {
      add_field({Part::kCheckDigit, 1});
    } else if (field.find_first_not_of('0') != std::string_view::npos) {
      return add_date(field);
    } else if (format_.parts_.has(Part::kCount)) {
      return at(field, "a second counter");
    } else {
      format_.counter_width_ = field.size();
      add_field({Part::kCount, static_cast<std::uint8_t>(field.size())});
    }
    return {};
  }

  Problem add_option(Option option, std::string_view field) {
    const std::size_t sign = field.find('=');
    if (sign == std::string_view::npos) return at(field, "an option with no value");
    if (given_[option]) return at(field, "an option that is given twice");
    given_[option] = true;
    const std::string_view value = ascii::trim(ascii::slice(field, sign + 1));
    if (option == kReset) return set_reset(value);

    Calendar& calendar = format_.calendar_;
    if (option == kFiscal) {
      const auto start = read_pair(value, '-', 1);
      if (!start || !exists({2001, start->first, start->second})) {
        return at(value, "a fiscal start that is not MM or MM-DD, on a day that every year has");
      }
      calendar.fiscal_month = start->first;
      calendar.fiscal_day = start->second;
      return {};
    }
    const auto time = read_pair(value, ':', 0);
    if (!time || time->first > 23 || time->second > 59) {
      return at(value, "a start of the day that is not a time from 00:00 to 23:59");
    }
    calendar.day_starts_minute = time->first * 60 + time->second;
    return {};
  }

  Problem set_reset(std::string_view value) {
    Calendar& calendar = format_.calendar_;
    if (ascii::is_word(value, "never")) return {};
    if (ascii::is_word(value, "fiscal")) {
      calendar.length = PeriodLength::kYear;
      calendar.year_kind = YearKind::kFiscal;
      return {};
    }
    using enum PeriodLength;
    for (const PeriodLength length : {kYear, kQuarter, kMonth, kWeek, kDay, kHour}) {
      if (!ascii::is_word(value, name_of(length))) continue;
      calendar.length = length;
      return {};
    }
    return at(value, "a reset that is not never, year, fiscal, quarter, month, week, day or hour");
  }

  Problem add_date(std::string_view field) {
    PartSet seen;
    Problem ends_as_minute;
    for (std::string_view rest = field; !rest.empty();) {
      if (!ascii::is_letter(rest.front()) && !ascii::is_digit(rest.front())) {
        add_literal(rest.front());
        rest.remove_prefix(1);
        continue;
      }
      const auto* token = std::ranges::find_if(
          kDateTokens, [rest](const Token& t) { return ascii::starts_with_word(rest, t.word); });
      if (token == kDateTokens.end()) return at(rest, "an unknown field");
      const Part part = token->kind.part;

      // In other languages' formats it is the minute.
      ends_as_minute = token->word == "mm" && follows_hour() ? at(rest, kMinutes) : Problem{};
      if (ends_as_minute.cause != nullptr && (seen.has(part) || since_last_field() == ":")) {
        return ends_as_minute;
      }
      if (seen.has(part)) return at(rest, "the same part of the date twice in a field");
      seen.add(part);
      months_ += part == Part::kMonth ? 1 : 0;
      add_field(token->kind);
      rest.remove_prefix(token->word.size());
    }
    if (!seen.has_date()) return at(field, "an unknown field");
    if (ends_as_minute.cause != nullptr) month_after_hour_ = ends_as_minute;
    return {};
  }

  bool follows_hour() const {
    return format_.field_count_ > 0 && format_.fields().back().kind.part == Part::kHour;
  }

  std::string_view since_last_field() const {
    return ascii::slice({format_.literals_.data(), format_.literal_count_},
                        format_.fields().back().literal_offset);
  }

  // No pair of braces prints longer than it is written or has a field for every character, so the
  // buffers cannot overflow.
  void add_literal(char c) { format_.literals_[format_.literal_count_++] = c; }

  void add_field(FieldKind kind) {
    format_.parts_.add(kind.part);
    format_.fields_[format_.field_count_++] = {
        kind, static_cast<std::uint8_t>(format_.literal_count_), 0};
  }

  std::string_view input_;
  SerialFormat format_;
  std::array<bool, kOptions.size()> given_{};
  int months_ = 0;
  Problem month_after_hour_;
};

Result<SerialFormat> SerialFormat::parse(std::string_view text) { return Parser(text).run(); }

}  // namespace idgen
