// Masks and their keys.
#include "pg/masks.hpp"

#include "pg/id_datum.hpp"
#include "store/keys.hpp"

namespace idgen {
namespace {

std::string_view key_name(FunctionCallInfo fcinfo, int index) {
  const Datum name = required_argument(fcinfo, index, "key");
  require_length("key name", length_in_bytes(name), kMaxKeyName);
  return view_of(name);
}

Datum call_mask_bigint(FunctionCallInfo fcinfo, Ff1Direction direction) {
  const std::string_view tweak = text_argument(fcinfo, 3, "tweak");
  const Ff1& cipher = cipher_named(key_name(fcinfo, 1));
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const auto digits = PG_ARGISNULL(2) ? std::nullopt : std::optional(PG_GETARG_INT32(2));
  PG_RETURN_INT64(mask_bigint(direction, cipher, PG_GETARG_INT64(0), digits, tweak));
}

}  // namespace

IDGEN_FUNCTION(idgen_create_key) {
  const std::string_view name = key_name(fcinfo, 0);
  if (!PG_ARGISNULL(1) && !Ff1::is_key_length(length_in_bytes(PG_GETARG_DATUM(1)))) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a secret must be 16, 24 or 32 bytes long, not %zu",
                   length_in_bytes(PG_GETARG_DATUM(1))));
  }
  const auto secret = PG_ARGISNULL(1) ? std::nullopt : std::optional(view_of(PG_GETARG_DATUM(1)));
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
