// Taking ids apart and putting them together.
#include "pg/id_datum.hpp"

namespace idgen {
namespace {

Id id_argument(FunctionCallInfo fcinfo) { return id_of(PG_GETARG_DATUM(0)); }

ClassNumber class_argument(FunctionCallInfo fcinfo) {
  return read_class(view_of(PG_GETARG_DATUM(0)));
}

Datum suffix_datum(ClassNumber number) {
  return text_datum({print_class(number).data(), kClassLength});
}

}  // namespace

IDGEN_FUNCTION(idgen_right) {
  const Id id = id_argument(fcinfo);
  if (PG_GETARG_INT32(1) == kClassLength) return suffix_datum(id.class_number);
  return DirectFunctionCall2(text_right, id_text_datum(id, Fill::kHash), PG_GETARG_DATUM(1));
}

IDGEN_FUNCTION(idgen_suffix) { return suffix_datum(class_argument(fcinfo)); }

IDGEN_FUNCTION(idgen_make) {
  const ClassNumber number = read_class(text_argument(fcinfo, 2, "class"));
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1)) PG_RETURN_NULL();
  const std::int64_t session = PG_GETARG_INT64(0);
  const std::int64_t counter = PG_GETARG_INT64(1);
  require_range("session", session, 0, kSessionCount - 1);
  require_range("counter", counter, 0, kCountersPerSession - 1);
  return id_datum(Id::from_parts(session, counter, number));
}

IDGEN_FUNCTION(idgen_session) { PG_RETURN_UINT64(id_argument(fcinfo).session()); }
IDGEN_FUNCTION(idgen_counter) { PG_RETURN_UINT64(id_argument(fcinfo).counter()); }
IDGEN_FUNCTION(idgen_node) { PG_RETURN_INT32(id_argument(fcinfo).node()); }
IDGEN_FUNCTION(idgen_class) { return text_datum(class_name(id_argument(fcinfo).class_number)); }
IDGEN_FUNCTION(idgen_class_number) { PG_RETURN_INT32(id_argument(fcinfo).class_number); }
IDGEN_FUNCTION(idgen_class_number_of_text) { PG_RETURN_INT32(class_argument(fcinfo)); }

IDGEN_FUNCTION(idgen_class_name) {
  require_range("class number", PG_GETARG_INT32(0), 0, kClassCount - 1);
  return text_datum(class_name(static_cast<ClassNumber>(PG_GETARG_INT32(0))));
}

IDGEN_FUNCTION(idgen_url) { return id_text_datum(id_argument(fcinfo), Fill::kZero); }

IDGEN_FUNCTION(idgen_is_valid) {
  PG_RETURN_BOOL(static_cast<bool>(parse_id(view_of(PG_GETARG_DATUM(0)))));
}

IDGEN_FUNCTION(idgen_try) {
  const Result<Id> id = parse_id(view_of(PG_GETARG_DATUM(0)));
  if (!id) PG_RETURN_NULL();
  return id_datum(*id);
}

}  // namespace idgen
