#include "pg/json_row.hpp"

#include "pg/foreign_code.hpp"

extern "C" {
#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
}

namespace idgen {

Datum jsonb_of_row(const Row& row) {
  TupleDesc columns = CreateTemplateTupleDesc(static_cast<int>(row.size()));
  PallocVector<Datum> values;
  PallocVector<bool> nulls;
  for (Field field : row) {
    if (field.value && has_foreign_json_cast(field.type, GetUserId())) {
      Oid print = InvalidOid;
      bool is_varlena = false;
      getTypeOutputInfo(field.type, &print, &is_varlena);
      field = {field.name, TEXTOID,
               CStringGetTextDatum(OidOutputFunctionCall(print, *field.value))};
    }
    values.push_back(field.value.value_or(0));
    nulls.push_back(!field.value);
    TupleDescInitEntry(columns, static_cast<AttrNumber>(values.size()), field.name, field.type, -1,
                       0);
  }
  const Datum record =
      HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values.begin(), nulls.begin()));

  // to_jsonb learns its argument's type from the call's expression.
  FmgrInfo to_jsonb;
  fmgr_info(F_TO_JSONB, &to_jsonb);
  to_jsonb.fn_expr = reinterpret_cast<Node*>(
      makeFuncExpr(F_TO_JSONB, JSONBOID, lappend(NIL, makeNullConst(RECORDOID, -1, InvalidOid)),
                   InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL));
  return FunctionCall1(&to_jsonb, record);
}

}  // namespace idgen
