// Printing numbers, and reading them back.
#include "core/serial_format.hpp"

#include <algorithm>
#include <cstring>

#include "core/ascii.hpp"

namespace idgen {
namespace {

using MonthNames = std::array<std::string_view, 12>;
constexpr MonthNames kMonthNames{"JAN", "FEB", "MAR", "APR", "MAY", "JUN",
                                 "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"};
constexpr MonthNames kRomanMonths{"I",   "II",   "III", "IV", "V",  "VI",
                                  "VII", "VIII", "IX",  "X",  "XI", "XII"};
constexpr std::size_t kWidestRoman = 4;

const MonthNames& names_in(Style style) {
  return style == Style::kRoman ? kRomanMonths : kMonthNames;
}

constexpr auto kDigitPairs = [] {
  std::array<std::array<char, 2>, 100> pairs{};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
  }
  return pairs;
}();

// The last `width` digits. Each division waits for the last, so they are few.
inline void print_digits(std::uint64_t value, char* out, std::size_t width) {
  const auto print_pair = [out](std::size_t place, std::uint64_t pair) {
    std::memcpy(out + place, kDigitPairs[pair].data(), 2);
  };
  for (; width >= 4; width -= 4, value /= 10'000) {
    const auto four = static_cast<std::uint32_t>(value % 10'000);
    print_pair(width - 4, four / 100);
    print_pair(width - 2, four % 100);
  }
  if (width >= 2) {
    width -= 2;
    print_pair(width, value % 100);
    value /= 100;
  }
  if (width == 1) out[0] = static_cast<char>('0' + value % 10);
}

std::optional<int> read_field(Style style, std::string_view text) {
  if (style == Style::kDigits) return ascii::read_digits<int>(text);
  const MonthNames& names = names_in(style);
  const auto* found = std::ranges::find(names, text);
  if (found == names.end()) return std::nullopt;
  return static_cast<int>(found - names.begin()) + 1;
}

char luhn_digit(std::string_view text) {
  int sum = 0;
  bool doubles = true;
  for (std::size_t i = text.size(); i-- > 0;) {
    if (!ascii::is_digit(text[i])) continue;
    const int value = (text[i] - '0') * (doubles ? 2 : 1);
    sum += value / 10 + value % 10;
    doubles = !doubles;
  }
  return static_cast<char>('0' + (10 - sum % 10) % 10);
}

}  // namespace

bool SerialFormat::omits_century() const {
  return period_length() != PeriodLength::kNone && std::ranges::none_of(fields(), [](Field field) {
           return field.kind.is_year() && field.kind.width == 4;
         });
}

bool SerialFormat::prints_only_digits() const {
  return std::ranges::all_of(std::span(literals_).first(literal_count_), ascii::is_digit) &&
         std::ranges::all_of(fields(), [](Field f) { return f.kind.style == Style::kDigits; });
}

std::size_t SerialFormat::longest_length(std::int64_t count) const {
  std::size_t length = literal_count_ + counter_length(count) - counter_width_;
  for (const Field field : fields()) length += field.kind.width;
  return length;
}

void SerialFormat::set_date(LocalHour at, int node) {
  char* out = text_.data();
  std::size_t copied = 0;
  const auto copy_literals = [&](std::size_t end) {
    out = std::copy(literals_.data() + copied, literals_.data() + end, out);
    copied = end;
  };
  for (Field& field : std::span(fields_).first(field_count_)) {
    copy_literals(field.literal_offset);
    field.text_offset = static_cast<std::uint8_t>(out - text_.data());
    const auto [part, width, style] = field.kind;
    if (part == Part::kCount) {
      counter_offset_ = field.text_offset;
    } else if (style != Style::kDigits) {
      out = std::ranges::copy(names_in(style)[static_cast<std::size_t>(at.month - 1)], out).out;
    } else {
      const int value = part > Part::kHour ? node : value_of(part, at, calendar_);
      print_digits(static_cast<std::uint64_t>(value), out, width);
      out += width;
    }
  }
  copy_literals(literal_count_);
  text_length_ = static_cast<std::size_t>(out - text_.data());
}

void SerialFormat::print(std::int64_t count, char* out) const {
  const std::size_t width = counter_length(count);
  std::memcpy(out, text_.data(), counter_offset_);
  print_digits(static_cast<std::uint64_t>(count), out + counter_offset_, width);
  if (const std::size_t rest = text_length_ - counter_offset_; rest > 0) {
    std::memcpy(out + counter_offset_ + width, text_.data() + counter_offset_, rest);
  }
  if (parts_.has(Part::kCheckDigit)) add_check_digits(width, out);
}

void SerialFormat::add_check_digits(std::size_t count_width, char* out) const {
  for (const Field field : fields()) {
    if (field.kind.part != Part::kCheckDigit) continue;
    const std::size_t place =
        field.text_offset + (field.text_offset >= counter_offset_ ? count_width : 0);
    out[place] = luhn_digit({out, place});
  }
}

// Of a field that stands twice, the last counts.
std::optional<PartValues> SerialFormat::read_parts(std::string_view text, std::size_t roman_width,
                                                   int latest_year, std::int64_t& count) const {
  const auto width_of = [roman_width](FieldKind kind) -> std::size_t {
    return kind.style == Style::kRoman ? roman_width : kind.width;
  };
  std::size_t shortest = literal_count_;
  for (const Field field : fields()) shortest += width_of(field.kind);
  if (text.size() < shortest) return std::nullopt;

  PartValues values;
  std::optional<int> whole_year;
  std::size_t taken = 0;
  for (const Field field : fields()) {
    const std::size_t width =
        width_of(field.kind) + (field.kind.part == Part::kCount ? text.size() - shortest : 0);
    const std::string_view piece = ascii::slice(text, field.literal_offset + taken, width);
    taken += width;
    if (field.kind.part == Part::kCount) {
      count = ascii::read_digits<std::int64_t>(piece).value_or(-1);
      continue;
    }
    const auto value = read_field(field.kind.style, piece);
    if (!value) return std::nullopt;
    values[field.kind.part] = value;
    if (field.kind.is_year() && width == 4) whole_year = value;
  }

  // The years of one date are at most two apart.
  for (const Part part : {Part::kYear, Part::kIsoYear, Part::kFiscalYear, Part::kNextFiscalYear}) {
    std::optional<int>& year = values[part];
    if (!year) continue;
    const int latest = whole_year ? *whole_year + 2 : latest_year;
    year = latest - (latest + 100 - *year % 100) % 100;
    whole_year = whole_year.value_or(*year);
  }
  return values;
}

std::optional<DatedSerial> SerialFormat::read(std::string_view text, ReadingContext context) const {
  if (text.size() > kMaxPrinted) return std::nullopt;
  const bool has_roman =
      std::ranges::any_of(fields(), [](Field field) { return field.kind.style == Style::kRoman; });
  for (std::size_t roman_width = has_roman ? kWidestRoman : 1; roman_width > 0; --roman_width) {
    std::int64_t count = 0;
    const auto values = read_parts(text, roman_width, context.latest_year, count);
    const std::optional<LocalHour> at = values ? values->find_date(calendar_) : std::nullopt;
    if (!at || count < 0 || count > last_gapless_count(calendar_.period_of(*at))) continue;

    // Printing it again checks the literals, the node, check digits, and fields that stand twice.
    SerialFormat dated = *this;
    dated.set_date(*at, context.node.value_or((*values)[Part::kNode].value_or(0)));
    std::array<char, kMaxPrinted> again;
    dated.print(count, again.data());
    if (text == std::string_view(again.data(), dated.printed_length(count))) {
      return DatedSerial{{calendar_.period_of(*at), count}, *at};
    }
  }
  return std::nullopt;
}

std::optional<DatedSerial> SerialFormat::read_unpadded(std::string_view digits,
                                                       ReadingContext context) const {
  const std::size_t longest = longest_length(last_gapless_count(0));
  if (digits.size() > longest) return std::nullopt;
  std::array<char, kMaxPrinted> padded;
  padded.fill('0');
  digits.copy(padded.end() - digits.size(), digits.size());
  for (std::size_t size = std::max(digits.size(), longest_length(0)); size <= longest; ++size) {
    if (const auto serial = read({padded.end() - size, size}, context)) return serial;
  }
  return std::nullopt;
}

std::string_view SerialFormat::sorting_prefix() const {
  constexpr std::array kCoarseToFine{Part::kYear, Part::kMonth, Part::kDay, Part::kHour};
  // The hours of a business day do not go up.
  const std::ptrdiff_t rising = calendar_.day_starts_minute == 0 ? 4 : 3;
  std::ptrdiff_t next = 0;
  for (const Field field : fields()) {
    if (field.kind.part == Part::kNode) continue;
    const std::ptrdiff_t rank =
        std::ranges::find(kCoarseToFine, field.kind.part) - kCoarseToFine.begin();
    if (rank > next || rank >= rising || field.kind.style != Style::kDigits) {
      return {text_.data(), field.text_offset};
    }
    next = std::max(next, rank + 1);
  }
  return {};
}

}  // namespace idgen
