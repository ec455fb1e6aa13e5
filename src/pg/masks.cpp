#include "pg/masks.hpp"

extern "C" {
#include "mb/pg_wchar.h"
}

namespace idgen {
namespace {

constexpr Ff1Domain kOrdinals(36, 12);
constexpr Ff1Domain kBigints(2, 63);
constexpr int kFewestDigits = 6;
constexpr int kMostDigits = 18;
constexpr auto kDecimals = []<int... More>(std::integer_sequence<int, More...>) {
  return std::array{Ff1Domain(10, kFewestDigits + More)...};
}
(std::make_integer_sequence<int, kMostDigits - kFewestDigits + 1>());

std::uint64_t apply(const Ff1& cipher, Ff1Direction direction, const Ff1Domain& domain,
                    std::string_view tweak, std::uint64_t value) {
  const auto result = cipher.apply(direction, domain, tweak, value);
  if (!result) elog(ERROR, "OpenSSL could not run AES");
  return *result;
}

std::string_view in_utf8(std::string_view text) {
  if (GetDatabaseEncoding() == PG_UTF8) return text;
  const char* converted = pg_server_to_any(text.data(), static_cast<int>(text.size()), PG_UTF8);
  return converted == text.data() ? text : converted;
}

}  // namespace

Id mask_id(Ff1Direction direction, const Ff1& cipher, Id id) {
  const auto suffix = print_class(id.class_number);
  return {apply(cipher, direction, kOrdinals, {suffix.data(), suffix.size()}, id.ordinal),
          id.class_number};
}

std::int64_t mask_bigint(Ff1Direction direction, const Ff1& cipher, std::int64_t id,
                         std::optional<int> digits, std::string_view tweak) {
  if (digits)
    require_range("digits", *digits, kFewestDigits, kMostDigits, ERRCODE_INVALID_PARAMETER_VALUE);
  const Ff1Domain& domain = digits ? kDecimals[*digits - kFewestDigits] : kBigints;
  require_range("id", id, 0, static_cast<std::int64_t>(domain.left_size * domain.right_size - 1));
  return static_cast<std::int64_t>(apply(cipher, direction, domain, in_utf8(tweak), id));
}

}  // namespace idgen
