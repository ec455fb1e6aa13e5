#include "api/masks.hpp"

#include "api/id_datum.hpp"
#include "store/catalog.hpp"
#include "store/keys.hpp"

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

std::string_view key_name(FunctionCallInfo fcinfo, int index) {
  const std::string_view name = text_argument(fcinfo, index, "key");
  require_length("key name", name, kMaxKeyName);
  return name;
}

Datum call_mask_bigint(FunctionCallInfo fcinfo, Ff1Direction direction) {
  const std::string_view tweak = text_argument(fcinfo, 3, "tweak");
  const Ff1& cipher = cipher_named(key_name(fcinfo, 1));
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const auto digits = PG_ARGISNULL(2) ? std::nullopt : std::optional(PG_GETARG_INT32(2));
  PG_RETURN_INT64(mask_bigint(direction, cipher, PG_GETARG_INT64(0), digits, tweak));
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

IDGEN_FUNCTION(idgen_create_key) {
  const std::string_view name = key_name(fcinfo, 0);
  const auto secret = PG_ARGISNULL(1) ? std::nullopt : std::optional(view_of(PG_GETARG_DATUM(1)));
  if (secret && !Ff1::is_key_length(secret->size())) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a secret must be 16, 24 or 32 bytes long, not %zu", secret->size()));
  }
  require_writable("idgen_create_key()");
  create_key(name, secret);
  PG_RETURN_VOID();
}

IDGEN_FUNCTION(idgen_drop_key) {
  require_writable("idgen_drop_key()");
  drop_key(key_name(fcinfo, 0));
  PG_RETURN_VOID();
}

IDGEN_FUNCTION(idgen_mask) {
  const Ff1& cipher = cipher_named(key_name(fcinfo, 1));
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  return id_text_datum(mask_id(Ff1Direction::kEncrypt, cipher, id_of(PG_GETARG_DATUM(0))),
                       Fill::kZero);
}

IDGEN_FUNCTION(idgen_unmask) {
  const Ff1& cipher = cipher_named(key_name(fcinfo, 1));
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  return id_datum(mask_id(Ff1Direction::kDecrypt, cipher, read_id(view_of(PG_GETARG_DATUM(0)))));
}

IDGEN_FUNCTION(idgen_mask_bigint) { return call_mask_bigint(fcinfo, Ff1Direction::kEncrypt); }
IDGEN_FUNCTION(idgen_unmask_bigint) { return call_mask_bigint(fcinfo, Ff1Direction::kDecrypt); }

}  // namespace idgen
