#include "pg/masks.hpp"

#include "core/code.hpp"

extern "C" {
#include "mb/pg_wchar.h"
}

namespace idgen {
namespace {

constexpr Ff1Domain kOrdinals(36, 12);
constexpr Ff1Domain kBigints(2, 63);
constexpr Ff1Domain kUuidBits(2, 122);
constexpr int kFewestDigits = 6;
constexpr int kMostDigits = 18;

template <std::uint32_t Radix, int Shortest, int Longest>
constexpr auto domains() {
  return []<int... More>(std::integer_sequence<int, More...>) {
    return std::array{Ff1Domain(Radix, Shortest + More)...};
  }
  (std::make_integer_sequence<int, Longest - Shortest + 1>());
}
constexpr auto kDecimals = domains<10, kFewestDigits, kMostDigits>();
constexpr auto kCodes = domains<kCodeDigits.size(), kShortestCode, kLongestCode>();

template <class Value>
Value apply(const Ff1& cipher, Ff1Direction direction, const Ff1Domain& domain,
            std::string_view tweak, Value value) {
  const auto result = cipher.apply(direction, domain, tweak, value);
  if (!result) elog(ERROR, "OpenSSL could not run AES");
  return *result;
}

std::string_view in_utf8(std::string_view text) {
  if (GetDatabaseEncoding() == PG_UTF8) return text;
  const char* converted = pg_server_to_any(text.data(), static_cast<int>(text.size()), PG_UTF8);
  return converted == text.data() ? text : converted;
}

CodeValue apply_to_code(const Ff1& cipher, Ff1Direction direction, int length,
                        std::string_view prefix, CodeValue value) {
  const Ff1Domain& domain = kCodes[length - kShortestCode];
  const int right_bits = std::countr_zero(domain.right_size);
  const Ff1Halves halves =
      apply(cipher, direction, domain, in_utf8(prefix),
            Ff1Halves{static_cast<std::uint64_t>(value >> right_bits),
                      static_cast<std::uint64_t>(value) & (domain.right_size - 1)});
  return CodeValue{halves.left} << right_bits | halves.right;
}

void require_code_length(int length) {
  require_range("length", length, kShortestCode, kLongestCode, ERRCODE_INVALID_PARAMETER_VALUE);
}

}  // namespace

Id mask_id(Ff1Direction direction, const Ff1& cipher, Id id) {
  const auto suffix = print_class(id.class_number);
  return {apply(cipher, direction, kOrdinals, {suffix.data(), suffix.size()}, id.ordinal),
          id.class_number};
}

// The left half is the 60 free bits of the high word, and the first of the low word's 62.
Uuid mask_uuid(Ff1Direction direction, const Ff1& cipher, Uuid id) {
  const std::uint64_t high_bits = id.high >> 16 << 12 | (id.high & 0xfff);
  const auto [left, right] =
      apply(cipher, direction, kUuidBits, "",
            Ff1Halves{high_bits << 1 | (id.low >> 61 & 1), id.low & (kUuidBits.right_size - 1)});
  return Uuid{left >> 13 << 16 | (left >> 1 & 0xfff), (left & 1) << 61 | right}.with_version(
      direction == Ff1Direction::kEncrypt ? 4 : 7);
}

std::int64_t mask_bigint(Ff1Direction direction, const Ff1& cipher, std::int64_t id,
                         std::optional<int> digits, std::string_view tweak) {
  if (digits)
    require_range("digits", *digits, kFewestDigits, kMostDigits, ERRCODE_INVALID_PARAMETER_VALUE);
  const Ff1Domain& domain = digits ? kDecimals[*digits - kFewestDigits] : kBigints;
  require_range("id", id, 0, static_cast<std::int64_t>(domain.left_size * domain.right_size - 1));
  return static_cast<std::int64_t>(
      apply(cipher, direction, domain, in_utf8(tweak), static_cast<std::uint64_t>(id)));
}

Datum mask_code(const Ff1& cipher, std::int64_t id, int length, std::string_view prefix) {
  require_code_length(length);
  require_range("id", id, 0, largest_in_code(length));
  const CodeValue value = apply_to_code(cipher, Ff1Direction::kEncrypt, length, prefix, id);
  text* result = new_text(prefix.size() + length);
  print_code(value, length, std::ranges::copy(prefix, VARDATA(result)).out);
  return PointerGetDatum(result);
}

std::optional<std::int64_t> unmask_code(const Ff1& cipher, std::string_view code, int length,
                                        std::string_view prefix) {
  require_code_length(length);
  const std::optional<CodeValue> value = read_code(code, length, prefix);
  if (!value) return std::nullopt;
  const CodeValue id = apply_to_code(cipher, Ff1Direction::kDecrypt, length, prefix, *value);
  if (id > PG_INT64_MAX) return std::nullopt;
  return static_cast<std::int64_t>(id);
}

}  // namespace idgen
