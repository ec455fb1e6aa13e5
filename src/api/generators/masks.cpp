// Masks and their keys.
#include "pg/masks.hpp"

#include "core/ascii.hpp"
#include "pg/id_datum.hpp"
#include "pg/spi.hpp"
#include "pg/uuid_datum.hpp"
#include "store/masks/keys.hpp"
#include "store/nodes/citus.hpp"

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

int code_length(FunctionCallInfo fcinfo) {
  return DatumGetInt32(required_argument(fcinfo, 2, "length"));
}

// The statement stays out of the log, since it holds the secret.
void warn_if_hexadecimal(std::string_view secret) {
  const auto is_hexadecimal = [](char c) {
    return ascii::is_digit(c) || (ascii::lower(c) >= 'a' && ascii::lower(c) <= 'f');
  };
  if (!std::ranges::all_of(secret, is_hexadecimal)) return;
  ereport(WARNING, errmsg("the secret looks like hexadecimal text"),
          errdetail("Its characters are the key, not the bytes that they spell."),
          errhint("If you meant the bytes and nothing has been masked yet, drop the key and write "
                  "\\x before the digits."),
          errhidestmt(true), errhidecontext(true));
}

void require_key_off_workers(std::string_view name) {
  SPI_connect();
  for_each_row(psprintf("SELECT idgen_catalog.require_key_off_workers(%s::pg_catalog.text)",
                        quote_literal_cstr(pnstrdup(name.data(), name.size()))),
               [](SpiRow) {});
  SPI_finish();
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
  if (!secret && is_citus_worker()) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot make a random secret for key \"%s\" on a Citus worker",
                   pnstrdup(name.data(), name.size())),
            errdetail("Each worker would mask the same id differently."),
            errhint("Create the key on the coordinator, and then run there: %s",
                    key_copying_statement(name)));
  }
  create_key(name, secret);
  if (secret) warn_if_hexadecimal(*secret);
  PG_RETURN_VOID();
}

IDGEN_FUNCTION(idgen_drop_key) {
  require_writable("idgen_drop_key()");
  const std::string_view name = key_name(fcinfo, 0);
  drop_key(name);
  if (citus_group()) require_key_off_workers(name);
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

IDGEN_FUNCTION(idgen_mask_uuid) {
  const Ff1& cipher = cipher_named(key_name(fcinfo, 1));
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const Uuid id = uuid_of(PG_GETARG_DATUM(0));
  if (!id.has_version(7)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("UUID \"%s\" is not of version 7",
                   DatumGetCString(DirectFunctionCall1(uuid_out, PG_GETARG_DATUM(0)))));
  }
  return uuid_datum(mask_uuid(Ff1Direction::kEncrypt, cipher, id));
}

IDGEN_FUNCTION(idgen_unmask_uuid) {
  const Ff1& cipher = cipher_named(key_name(fcinfo, 1));
  if (PG_ARGISNULL(0) || !uuid_of(PG_GETARG_DATUM(0)).has_version(4)) PG_RETURN_NULL();
  return uuid_datum(mask_uuid(Ff1Direction::kDecrypt, cipher, uuid_of(PG_GETARG_DATUM(0))));
}

IDGEN_FUNCTION(idgen_mask_bigint) { return call_mask_bigint(fcinfo, Ff1Direction::kEncrypt); }
IDGEN_FUNCTION(idgen_unmask_bigint) { return call_mask_bigint(fcinfo, Ff1Direction::kDecrypt); }

IDGEN_FUNCTION(idgen_mask_code) {
  const std::string_view prefix = text_argument(fcinfo, 3, "prefix");
  const int length = code_length(fcinfo);
  const Ff1& cipher = cipher_named(key_name(fcinfo, 1));
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  return mask_code(cipher, PG_GETARG_INT64(0), length, prefix);
}

IDGEN_FUNCTION(idgen_unmask_code) {
  constexpr std::size_t kRoomForHyphens = 256;
  const std::string_view prefix = text_argument(fcinfo, 3, "prefix");
  const int length = code_length(fcinfo);
  const bool is_short =
      !PG_ARGISNULL(0) && length_in_bytes(PG_GETARG_DATUM(0)) <= prefix.size() + kRoomForHyphens;
  const std::string_view code = is_short ? view_of(PG_GETARG_DATUM(0)) : "";
  const auto id = unmask_code(cipher_named(key_name(fcinfo, 1)), code, length, prefix);
  if (!id) PG_RETURN_NULL();
  PG_RETURN_INT64(*id);
}

}  // namespace idgen
