// The digits of public codes: Crockford's base 32.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/ascii.hpp"

namespace idgen {

inline constexpr int kShortestCode = 4;
inline constexpr int kLongestCode = 13;
inline constexpr int kBitsPerCodeDigit = 5;
inline constexpr std::string_view kCodeDigits = "0123456789abcdefghjkmnpqrstvwxyz";

// The longest code has 65 bits.
using CodeValue = __uint128_t;

constexpr std::int64_t largest_in_code(int length) {
  return length == kLongestCode ? INT64_MAX : (std::int64_t{1} << kBitsPerCodeDigit * length) - 1;
}

constexpr void print_code(CodeValue value, int length, char* out,
                          std::string_view digits = kCodeDigits) {
#pragma GCC unroll 26
  for (int i = length; i-- > 0; value >>= kBitsPerCodeDigit) {
    out[i] = digits[static_cast<std::size_t>(value % kCodeDigits.size())];
  }
}

// Forgives what people do when they copy a code: case, hyphens, outer white space, I, L and O.
constexpr std::optional<CodeValue> read_code(std::string_view text, int length,
                                             std::string_view prefix) {
  while (!prefix.empty() && ascii::is_space(prefix.front())) prefix.remove_prefix(1);
  text = ascii::trim(text);
  if (!std::ranges::equal(ascii::slice(text, 0, prefix.size()), prefix, {}, ascii::lower,
                          ascii::lower)) {
    return std::nullopt;
  }
  CodeValue value = 0;
  for (const char written : ascii::slice(text, prefix.size())) {
    char c = ascii::lower(written);
    if (c == '-') continue;
    if (c == 'i' || c == 'l') c = '1';
    const std::size_t digit = kCodeDigits.find(c == 'o' ? '0' : c);
    if (digit == std::string_view::npos || length-- == 0) return std::nullopt;
    value = value << kBitsPerCodeDigit | digit;
  }
  return length == 0 ? std::optional(value) : std::nullopt;
}

}  // namespace idgen
