// Character tests that no locale can change.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>
#include <string_view>

namespace idgen::ascii {

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c; }
constexpr bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }

// As substr, which throws if `start` is past the end; this is then empty.
constexpr std::string_view slice(std::string_view text, std::size_t start,
                                 std::size_t length = std::string_view::npos) {
  text.remove_prefix(std::min(start, text.size()));
  return {text.data(), std::min(length, text.size())};
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr bool starts_with_word(std::string_view text, std::string_view lower_word) {
  if (text.size() < lower_word.size()) return false;
  for (std::size_t i = 0; i < lower_word.size(); ++i) {
    if (lower(text[i]) != lower_word[i]) return false;
  }
  return true;
}

constexpr bool is_word(std::string_view text, std::string_view lower_word) {
  return text.size() == lower_word.size() && starts_with_word(text, lower_word);
}

// Empty unless the text is all digits, and they fit.
template <class Number>
std::optional<Number> read_digits(std::string_view text) {
  Number value = 0;
  if (!std::ranges::all_of(text, is_digit)) return std::nullopt;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc{}) return std::nullopt;
  return value;
}

// The 1-based place at which `part`, a view into `whole`, begins.
constexpr std::size_t position_in(std::string_view whole, std::string_view part) {
  return static_cast<std::size_t>(part.data() - whole.data()) + 1;
}

}  // namespace idgen::ascii
