// TypeIDs and ULIDs.
#include "core/uuid_text.hpp"
#include "pg/uuid_datum.hpp"
#include "store/drawing/uuid7_clock.hpp"

namespace idgen {
namespace {

[[noreturn]] void report_bad_prefix(std::string_view prefix) {
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("invalid TypeID prefix: \"%s\"", quotable(prefix)),
          errhint("A prefix has at most 63 of the characters a-z and \"_\", with a letter at each "
                  "end."));
  pg_unreachable();
}

std::string_view prefix_argument(FunctionCallInfo fcinfo, int index) {
  const std::string_view prefix = text_argument(fcinfo, index, "prefix");
  if (unlikely(!is_typeid_prefix(prefix))) report_bad_prefix(prefix);
  return prefix;
}

Datum typeid_datum(TypeId id) {
  text* result = new_text(id.length());
  id.print(VARDATA(result));
  return PointerGetDatum(result);
}

Datum ulid_datum(Uuid id) {
  text* result = new_text(kUuidDigits);
  print_uuid_digits(id, kUlidDigits, VARDATA(result));
  return PointerGetDatum(result);
}

}  // namespace

IDGEN_FUNCTION(idgen_typeid) { return typeid_datum({prefix_argument(fcinfo, 0), next_uuid7()}); }

IDGEN_FUNCTION(idgen_to_typeid) {
  return typeid_datum({prefix_argument(fcinfo, 1), uuid_of(PG_GETARG_DATUM(0))});
}

IDGEN_FUNCTION(idgen_from_typeid) {
  const std::string_view prefix = PG_ARGISNULL(1) ? "" : prefix_argument(fcinfo, 1);
  const auto found = PG_ARGISNULL(0) ? std::nullopt : TypeId::read(view_of(PG_GETARG_DATUM(0)));
  if (!found || (!PG_ARGISNULL(1) && found->prefix != prefix)) PG_RETURN_NULL();
  return uuid_datum(found->id);
}

IDGEN_FUNCTION(idgen_ulid) { return ulid_datum(next_uuid7()); }

IDGEN_FUNCTION(idgen_to_ulid) { return ulid_datum(uuid_of(PG_GETARG_DATUM(0))); }

IDGEN_FUNCTION(idgen_from_ulid) {
  const std::optional<Uuid> id = read_ulid(view_of(PG_GETARG_DATUM(0)));
  if (!id) PG_RETURN_NULL();
  return uuid_datum(*id);
}

}  // namespace idgen
