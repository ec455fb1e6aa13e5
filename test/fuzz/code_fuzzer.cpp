// The input is a prefix and, after a line feed, a text to read with it.
#include <functional>
#include <random>
#include <string>

#include "check.hpp"
#include "core/code.hpp"

namespace idgen::fuzz {
namespace {

std::string print(CodeValue value, int length) {
  std::string digits(length, '?');
  print_code(value, length, digits.data());
  return digits;
}

// Without all that the reader forgives.
std::string plain(std::string_view text) {
  std::string result;
  for (const char written : text) {
    const char c = ascii::lower(written);
    if (c == '-' || ascii::is_space(c)) continue;
    result += c == 'o' ? '0' : c == 'i' || c == 'l' ? '1' : c;
  }
  return result;
}

std::string as_people_copy(std::string_view digits, std::minstd_rand& random) {
  std::string copy;
  for (const char digit : digits) {
    if (random() % 4 == 0) copy += '-';
    const std::string spellings = digit == '0'   ? "0oO"
                                  : digit == '1' ? "1iIlL"
                                  : ascii::is_digit(digit)
                                      ? std::string{digit}
                                      : std::string{digit, static_cast<char>(digit - 'a' + 'A')};
    copy += spellings[random() % spellings.size()];
  }
  return copy;
}

void check_code(std::string_view input) {
  const std::string prefix(input.substr(0, input.find('\n')));
  const std::string_view text = ascii::slice(input, prefix.size() + 1);
  std::minstd_rand random(std::hash<std::string_view>{}(input));
  const int length =
      kShortestCode + static_cast<int>(random() % (kLongestCode - kShortestCode + 1));

  CodeValue value = 0;
  for (int i = 0; i < length; ++i)
    value = value * kCodeDigits.size() + random() % kCodeDigits.size();
  const std::string copy = " " + prefix + as_people_copy(print(value, length), random) + "\t";
  for (int asked = kShortestCode; asked <= kLongestCode; ++asked) {
    check(read_code(copy, asked, prefix) == (asked == length ? std::optional(value) : std::nullopt),
          "a copied code reads back, at its own length alone");
    const auto read = read_code(text, asked, prefix);
    check(!read || plain(prefix) + print(*read, asked) == plain(text),
          "a code prints as it was read");
  }
}

}  // namespace
}  // namespace idgen::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  idgen::fuzz::check_code(idgen::fuzz::as_text(data, size));
  return 0;
}
