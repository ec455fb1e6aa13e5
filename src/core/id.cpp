#include "core/id.hpp"

#include <algorithm>
#include <cstring>

#include "core/ascii.hpp"

namespace idgen {
namespace {

constexpr std::size_t kNumberLength = 6;
constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr std::uint8_t kNoDigit = 0xff;
constexpr char kFill = '#';
constexpr const char* kBadCharacter = "a character that is neither a base-36 digit nor \"#\"";

constexpr auto kDigitValues = [] {
  std::array<std::uint8_t, 256> values{};
  for (std::size_t byte = 0; byte < values.size(); ++byte) {
    const std::size_t value = kDigits.find(ascii::lower(static_cast<char>(byte)));
    values[byte] = value == std::string_view::npos ? kNoDigit : static_cast<std::uint8_t>(value);
  }
  return values;
}();

std::uint8_t digit_value(char c) { return kDigitValues[static_cast<unsigned char>(c)]; }

// Reads digits with fill on one side. `field` is a view into `input`.
Result<std::uint32_t> parse_field(std::string_view input, std::string_view field) {
  const std::size_t start = ascii::position_in(input, field);
  std::size_t first = 0;
  std::size_t end = field.size();
  while (first < end && field[first] == kFill) ++first;
  if (first == end) return Problem{"a field of fill with no digit", start};
  while (first == 0 && field[end - 1] == kFill) --end;

  std::uint32_t value = 0;
  for (std::size_t i = first; i < end; ++i) {
    const std::uint8_t digit = digit_value(field[i]);
    if (digit == kNoDigit) {
      return Problem{field[i] == kFill ? "fill between digits or on both sides" : kBadCharacter,
                     start + i};
    }
    value = value * 36 + digit;
  }
  return value;
}

// The quick way, for a field as it is printed. Any other sets `seen` to kNoDigit.
template <std::size_t Length>
std::uint32_t read_printed_field(const char* field, std::uint8_t& seen) {
  std::uint32_t value = 0;
  bool in_fill = true;
#pragma GCC unroll 6
  for (std::size_t i = 0; i < Length; ++i) {
    in_fill = in_fill && i + 1 < Length && field[i] == kFill;
    if (in_fill) continue;
    const std::uint8_t digit = digit_value(field[i]);
    seen |= digit;
    value = value * 36 + digit;
  }
  return value;
}

// A stray character explains a wrong length better than the length does.
Problem length_problem(std::string_view input, std::string_view text, std::size_t limit,
                       const char* cause) {
  const std::size_t start = ascii::position_in(input, text);
  const std::size_t readable = std::min(text.size(), limit);
  for (std::size_t i = 0; i < readable; ++i) {
    if (text[i] != kFill && digit_value(text[i]) == kNoDigit) return {kBadCharacter, start + i};
  }
  return {cause, start + readable};
}

// Digits go out in pairs, which halves the chain of divisions.
constexpr std::uint32_t kPairCount = 36 * 36;
constexpr auto kPairs = [] {
  std::array<std::array<char, 2>, kPairCount> pairs{};
  for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] = {kDigits[i / 36], kDigits[i % 36]};
  return pairs;
}();

template <std::size_t Length>
[[gnu::always_inline]] inline void print_field(std::uint32_t value, char* field, Fill fill) {
#pragma GCC unroll 3
  for (std::size_t end = Length; end >= 2; end -= 2) {
    std::memcpy(field + end - 2, kPairs[value % kPairCount].data(), 2);
    value /= kPairCount;
  }
  if (Length % 2 == 1) field[0] = kDigits[value % 36];
  if (fill == Fill::kZero) return;
  for (std::size_t i = 0; i + 1 < Length && field[i] == '0'; ++i) field[i] = kFill;
}

[[gnu::noinline]] Result<Id> parse_any_spelling(std::string_view text) {
  const std::string_view id = ascii::trim(text);
  if (id.size() != kIdLength) {
    return length_problem(text, id, kIdLength,
                          id.size() < kIdLength ? "too few characters (an id has 15)"
                                                : "too many characters (an id has 15)");
  }
  const auto session = parse_field(text, ascii::slice(id, 0, kNumberLength));
  if (!session) return session.problem();
  const auto counter = parse_field(text, ascii::slice(id, kNumberLength, kNumberLength));
  if (!counter) return counter.problem();
  const auto number = parse_field(text, ascii::slice(id, 2 * kNumberLength));
  if (!number) return number.problem();
  return Id::from_parts(*session, *counter, static_cast<ClassNumber>(*number));
}

}  // namespace

Result<Id> parse_id(std::string_view text) {
  if (text.size() == kIdLength) {
    std::uint8_t seen = 0;
    const std::uint32_t session = read_printed_field<kNumberLength>(text.data(), seen);
    const std::uint32_t counter = read_printed_field<kNumberLength>(&text[kNumberLength], seen);
    const std::uint32_t number = read_printed_field<kClassLength>(&text[2 * kNumberLength], seen);
    if (seen != kNoDigit) return Id::from_parts(session, counter, static_cast<ClassNumber>(number));
  }
  return parse_any_spelling(text);
}

Result<ClassNumber> parse_class(std::string_view text) {
  const std::string_view name = ascii::trim(text);
  if (name.empty()) return Problem{"an empty class"};
  if (name.size() > kClassLength) {
    return length_problem(text, name, kClassLength, "too many characters (a class has at most 3)");
  }
  const auto number = parse_field(text, name);
  if (!number) return number.problem();
  return static_cast<ClassNumber>(*number);
}

IdText print_id(Id id, Fill fill) {
  IdText text;
  print_field<kNumberLength>(static_cast<std::uint32_t>(id.session()), text.data(), fill);
  print_field<kNumberLength>(static_cast<std::uint32_t>(id.counter()), &text[kNumberLength], fill);
  print_field<kClassLength>(id.class_number, &text[2 * kNumberLength], fill);
  return text;
}

std::array<char, kClassLength> print_class(ClassNumber number) {
  std::array<char, kClassLength> text{};
  print_field<kClassLength>(number, text.data(), Fill::kHash);
  return text;
}

}  // namespace idgen
