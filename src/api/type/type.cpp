// The type's input, output, casts and class modifier.
#include "pg/id_datum.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "libpq/pqformat.h"
#include "utils/array.h"
}

namespace idgen {
namespace {

// With a soft-error context, this returns instead of raising.
void require_class(Id id, int32 modifier, Node* context) {
  if (modifier < 0 || modifier == id.class_number) return;
  errsave(context, errcode(ERRCODE_CHECK_VIOLATION),
          errmsg("id \"%.15s\" has class \"%s\", but type idgen('%s') admits only its own",
                 print_id(id).data(), class_name(id.class_number),
                 class_name(static_cast<ClassNumber>(modifier))));
}

Datum read_input(FunctionCallInfo fcinfo, std::string_view text) {
  const Result<Id> id = parse_id(text);
  if (!id) {
    report_malformed(text, id.problem(), fcinfo->context);
    return 0;
  }
  require_class(*id, PG_NARGS() > 2 ? PG_GETARG_INT32(2) : -1, fcinfo->context);
  return id_datum(*id);
}

}  // namespace

IDGEN_FUNCTION(idgen_in) { return read_input(fcinfo, PG_GETARG_CSTRING(0)); }

IDGEN_FUNCTION(idgen_out) {
  auto* result = static_cast<char*>(palloc(kIdLength + 1));
  new (result) IdText(print_id(id_of(PG_GETARG_DATUM(0))));
  result[kIdLength] = '\0';
  PG_RETURN_CSTRING(result);
}

IDGEN_FUNCTION(idgen_recv) {
  auto* message = reinterpret_cast<StringInfo>(PG_GETARG_POINTER(0));
  int length = 0;
  // Checks the encoding, since an error would quote these bytes.
  const char* text = pq_getmsgtext(message, message->len - message->cursor, &length);
  return read_input(fcinfo, {text, static_cast<std::size_t>(length)});
}

// Also the send function: a bytea is laid out like text.
IDGEN_FUNCTION(idgen_to_text) { return id_text_datum(id_of(PG_GETARG_DATUM(0)), Fill::kHash); }

IDGEN_FUNCTION(idgen_from_text) { return id_datum(read_id(view_of(PG_GETARG_DATUM(0)))); }

IDGEN_FUNCTION(idgen_typmod_in) {
  Datum* modifiers = nullptr;
  int count = 0;
  deconstruct_array(PG_GETARG_ARRAYTYPE_P(0), CSTRINGOID, -2, false, TYPALIGN_CHAR, &modifiers,
                    nullptr, &count);
  if (count != 1) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("type idgen takes one modifier, a class"));
  }
  PG_RETURN_INT32(read_class(DatumGetCString(modifiers[0])));
}

IDGEN_FUNCTION(idgen_typmod_out) {
  const int32 modifier = PG_GETARG_INT32(0);
  require_range("class number", modifier, 0, kClassCount - 1);
  PG_RETURN_CSTRING(psprintf("('%s')", class_name(static_cast<ClassNumber>(modifier))));
}

IDGEN_FUNCTION(idgen_enforce_class) {
  require_class(id_of(PG_GETARG_DATUM(0)), PG_GETARG_INT32(1), nullptr);
  return PG_GETARG_DATUM(0);
}

}  // namespace idgen
