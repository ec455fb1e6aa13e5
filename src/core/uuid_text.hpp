// TypeIDs (specification 0.3) and ULIDs, which both spell 128 bits as 26 digits of base 32.
#pragma once

#include "core/code.hpp"
#include "core/uuid.hpp"

namespace idgen {

inline constexpr std::size_t kUuidDigits = 26;
inline constexpr std::size_t kLongestPrefix = 63;
inline constexpr std::string_view kUlidDigits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

constexpr void print_uuid_digits(Uuid id, std::string_view digits, char* out) {
  print_code(CodeValue{id.high} << 64 | id.low, kUuidDigits, out, digits);
}

// In lower case only. The first digit has just three bits.
constexpr std::optional<Uuid> read_uuid_digits(std::string_view text) {
  if (text.size() != kUuidDigits || text.front() > '7') return std::nullopt;
  CodeValue value = 0;
  for (const char c : text) {
    const std::size_t digit = kCodeDigits.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    value = value << kBitsPerCodeDigit | digit;
  }
  return Uuid{static_cast<std::uint64_t>(value >> 64), static_cast<std::uint64_t>(value)};
}

constexpr bool is_typeid_prefix(std::string_view text) {
  return text.size() <= kLongestPrefix && !text.starts_with('_') && !text.ends_with('_') &&
         std::ranges::all_of(text, [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; });
}

struct TypeId {
  std::string_view prefix;
  Uuid id;

  constexpr std::size_t length() const {
    return prefix.empty() ? kUuidDigits : prefix.size() + 1 + kUuidDigits;
  }

  constexpr void print(char* out) const {
    out = std::ranges::copy(prefix, out).out;
    if (!prefix.empty()) *out++ = '_';
    print_uuid_digits(id, kCodeDigits, out);
  }

  static constexpr std::optional<TypeId> read(std::string_view text) {
    if (text.size() < kUuidDigits) return std::nullopt;
    std::string_view prefix = ascii::slice(text, 0, text.size() - kUuidDigits);
    const std::optional<Uuid> id = read_uuid_digits(ascii::slice(text, prefix.size()));
    if (prefix.size() == 1 || (!prefix.empty() && prefix.back() != '_')) return std::nullopt;
    if (!prefix.empty()) prefix.remove_suffix(1);
    if (!id || !is_typeid_prefix(prefix)) return std::nullopt;
    return TypeId{prefix, *id};
  }
};

// In either case, with any white space around it.
constexpr std::optional<Uuid> read_ulid(std::string_view text) {
  text = ascii::trim(text);
  if (text.size() != kUuidDigits) return std::nullopt;
  char lowered[kUuidDigits];
  std::ranges::transform(text, lowered, ascii::lower);
  return read_uuid_digits({lowered, kUuidDigits});
}

}  // namespace idgen
