#include "core/serial_format.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <span>

#include "core/ascii.hpp"

namespace idgen {
namespace {

void print_digits(std::uint32_t value, char* out, std::size_t width) {
  while (width > 0) {
    out[--width] = static_cast<char>('0' + value % 10);
    value /= 10;
  }
}

std::optional<int> read_digits(std::string_view digits) {
  int value = 0;
  if (!std::ranges::all_of(digits, ascii::is_digit)) return std::nullopt;
  if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc{}) return std::nullopt;
  return value;
}

constexpr unsigned bit(PeriodLength length) { return 1U << static_cast<unsigned>(length); }

}  // namespace

class SerialFormat::Parser {
 public:
  explicit Parser(std::string_view input) : input_(input) {}

  Result<SerialFormat> run() {
    if (input_.size() > kMaxLength) return Problem{"more than 256 bytes"};
    for (std::string_view rest = input_; !rest.empty();) {
      if (const Problem problem = step(rest); problem.cause != nullptr) return problem;
    }
    if (format_.counter_width_ == 0) return Problem{"no counter, such as {0000}"};
    const unsigned needed = (bit(format_.period_length_) << 1) - bit(PeriodLength::kYear);
    const unsigned missing = needed & ~lengths_seen_;
    if ((missing & bit(PeriodLength::kDay)) != 0)
      return Problem{"an hour with no day, which repeats"};
    if ((missing & bit(PeriodLength::kMonth)) != 0)
      return Problem{"a day with no month, which repeats"};
    if (missing != 0) return Problem{"a month with no year, which repeats"};
    return format_;
  }

 private:
  struct Token {
    std::string_view word;
    Unit unit;
  };
  static constexpr std::array<Token, 5> kDateTokens{{{"yyyy", Unit::kYear},
                                                     {"yy", Unit::kShortYear},
                                                     {"mm", Unit::kMonth},
                                                     {"dd", Unit::kDay},
                                                     {"hh24", Unit::kHour}}};

  Problem at(std::string_view part, const char* cause) const {
    return {cause, ascii::position_in(input_, part)};
  }

  // Consumes one character or one field.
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
    return add_field(field);
  }

  Problem add_field(std::string_view field) {
    if (field.empty()) return at(field, "an empty field");
    if (ascii::is_word(field, "node")) {
      add_unit(Unit::kNode);
      return {};
    }
    if (field.find_first_not_of('0') != std::string_view::npos) return add_date(field);
    if (format_.counter_width_ != 0) return at(field, "a second counter");
    format_.counter_offset_ = format_.text_length_;
    format_.counter_width_ = field.size();
    return {};
  }

  Problem add_date(std::string_view field) {
    unsigned seen = 0;
    for (std::string_view rest = field; !rest.empty();) {
      if (!ascii::is_letter(rest.front()) && !ascii::is_digit(rest.front())) {
        add_literal(rest.front());
        rest.remove_prefix(1);
        continue;
      }
      const auto* token = std::ranges::find_if(
          kDateTokens, [rest](const Token& t) { return ascii::starts_with_word(rest, t.word); });
      if (token == kDateTokens.end()) return at(rest, "an unknown field");
      const PeriodLength length = length_of_unit(token->unit);
      // Catches {yyyyMMddHH24mm}, whose author means minutes.
      if ((seen & bit(length)) != 0) return at(rest, "the same part of the date twice in a field");
      seen |= bit(length);
      add_unit(token->unit);
      format_.period_length_ = std::max(format_.period_length_, length);
      rest.remove_prefix(token->word.size());
    }
    if (seen == 0) return at(field, "an unknown field");
    lengths_seen_ |= seen;
    return {};
  }

  // Nothing prints longer than it is written, so the buffers cannot overflow.
  void add_literal(char c) { format_.text_[format_.text_length_++] = c; }

  void add_unit(Unit unit) {
    format_.fields_[format_.field_count_++] = {unit,
                                               static_cast<std::uint8_t>(format_.text_length_)};
    format_.text_length_ += width_of(unit);
  }

  std::string_view input_;
  SerialFormat format_;
  unsigned lengths_seen_ = 0;
};

Result<SerialFormat> SerialFormat::parse(std::string_view text) { return Parser(text).run(); }

std::size_t SerialFormat::width_of(Unit unit) {
  return unit == Unit::kYear || unit == Unit::kNode ? 4 : 2;
}

PeriodLength SerialFormat::length_of_unit(Unit unit) {
  constexpr std::array kLengths{PeriodLength::kYear, PeriodLength::kYear, PeriodLength::kMonth,
                                PeriodLength::kDay,  PeriodLength::kHour, PeriodLength::kNone};
  return kLengths[static_cast<std::size_t>(unit)];
}

bool SerialFormat::omits_century() const {
  return period_length_ != PeriodLength::kNone &&
         std::ranges::none_of(std::span(fields_).first(field_count_),
                              [](Field field) { return field.unit == Unit::kYear; });
}

void SerialFormat::set_period(Period period, int node) {
  const LocalHour at = start_of(period);
  const std::array values{at.year, at.year, at.month, at.day, at.hour, node};
  for (const Field field : std::span(fields_).first(field_count_)) {
    print_digits(static_cast<std::uint32_t>(values[static_cast<std::size_t>(field.unit)]),
                 &text_[field.offset], width_of(field.unit));
  }
}

std::size_t SerialFormat::counter_length(std::int64_t count) const {
  std::size_t digits = 1;
  for (std::int64_t bound = 10; bound <= count; bound *= 10) ++digits;
  return std::max(digits, counter_width_);
}

std::size_t SerialFormat::printed_length(std::int64_t count) const {
  return text_length_ + counter_length(count);
}

void SerialFormat::print(std::int64_t count, char* out) const {
  const std::size_t width = counter_length(count);
  std::memcpy(out, text_.data(), counter_offset_);
  print_digits(static_cast<std::uint32_t>(count), out + counter_offset_, width);
  std::memcpy(out + counter_offset_ + width, text_.data() + counter_offset_,
              text_length_ - counter_offset_);
}

std::optional<Serial> SerialFormat::read(std::string_view text, int node, int latest_year) const {
  if (text.size() < text_length_ + counter_width_) return std::nullopt;
  const std::size_t width = text.size() - text_length_;
  const auto count = read_digits(ascii::slice(text, counter_offset_, width));
  if (!count || *count >= kCountsPerPeriod || width != counter_length(*count)) return std::nullopt;

  std::array<int, 6> values{-1, 0, 1, 1, 0, 0};
  for (const Field field : std::span(fields_).first(field_count_)) {
    const std::size_t offset = field.offset + (field.offset >= counter_offset_ ? width : 0);
    const auto value = read_digits(ascii::slice(text, offset, width_of(field.unit)));
    if (!value) return std::nullopt;
    values[static_cast<std::size_t>(field.unit)] = *value;
  }
  const auto [year, short_year, month, day, hour, printed_node] = values;
  const LocalHour at{year >= 0 ? year : latest_year - (latest_year - short_year) % 100, month, day,
                     hour};
  if (period_length_ != PeriodLength::kNone && !exists(at)) return std::nullopt;

  // Printing it again checks the literals, the node, and fields that stand twice.
  const Serial serial{period_of(at, period_length_), *count};
  SerialFormat dated = *this;
  dated.set_period(serial.period, node);
  const std::string_view expected(dated.text_.data(), text_length_);
  if (!text.starts_with(ascii::slice(expected, 0, counter_offset_)) ||
      !text.ends_with(ascii::slice(expected, counter_offset_))) {
    return std::nullopt;
  }
  return serial;
}

std::string_view SerialFormat::sorting_prefix() const {
  auto finest = PeriodLength::kNone;
  for (const Field field : std::span(fields_).first(field_count_)) {
    if (field.offset >= counter_offset_) break;
    const PeriodLength length = length_of_unit(field.unit);
    if (static_cast<int>(length) > static_cast<int>(finest) + 1) return {};
    finest = std::max(finest, length);
  }
  return {text_.data(), counter_offset_};
}

}  // namespace idgen
