// What versions.hpp declares.
#include "pg/server.hpp"

extern "C" {
#include "access/heapam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_extension.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteHandler.h"
#include "tcop/tcopprot.h"
#include "utils/fmgroids.h"
#include "utils/tuplestore.h"
}

namespace idgen {

std::optional<Datum> column_in([[maybe_unused]] Relation table, TupleTableSlot* row,
                               AttrNumber column) {
  bool is_null = false;
  Datum value = slot_getattr(row, column, &is_null);
#if PG_VERSION_NUM >= 180000
  if (TupleDescAttr(RelationGetDescr(table), column - 1)->attgenerated ==
      ATTRIBUTE_GENERATED_VIRTUAL) {
    ExprState* expression = ExecInitExpr(
        expression_planner(reinterpret_cast<Expr*>(build_generation_expression(table, column))),
        nullptr);
    ExprContext* context = CreateStandaloneExprContext();
    context->ecxt_scantuple = row;
    value = ExecEvalExpr(expression, context, &is_null);
  }
#endif
  return is_null ? std::nullopt : std::optional(value);
}

TM_Result delete_heap_tuple(Relation table, ItemPointerData row, bool wait) {
  TM_FailureData failure;
  const CommandId command = GetCurrentCommandId(true);
#if PG_VERSION_NUM >= 190000
  return heap_delete(table, &row, command, 0, InvalidSnapshot, wait, &failure);
#else
  return heap_delete(table, &row, command, InvalidSnapshot, wait, &failure, false);
#endif
}

PlannedStmt* plan_query(Query* query, const char* text, int cursor_options) {
#if PG_VERSION_NUM >= 190000
  return pg_plan_query(query, text, cursor_options, nullptr, nullptr);
#else
  return pg_plan_query(query, text, cursor_options, nullptr);
#endif
}

#if PG_VERSION_NUM < 160000
Oid get_extension_schema(Oid extension) {
  Relation catalog = table_open(ExtensionRelationId, AccessShareLock);
  ScanKeyData key;
  ScanKeyInit(&key, Anum_pg_extension_oid, BTEqualStrategyNumber, F_OIDEQ,
              ObjectIdGetDatum(extension));
  SysScanDesc scan = systable_beginscan(catalog, ExtensionOidIndexId, true, nullptr, 1, &key);
  HeapTuple row = systable_getnext(scan);
  const Oid schema = row == nullptr
                         ? InvalidOid
                         : reinterpret_cast<Form_pg_extension>(GETSTRUCT(row))->extnamespace;
  systable_endscan(scan);
  table_close(catalog, AccessShareLock);
  return schema;
}
#endif

#if PG_VERSION_NUM < 150000
void InitMaterializedSRF(FunctionCallInfo fcinfo, bits32 /*flags*/) {
  auto* result = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
  if (result == nullptr || !IsA(result, ReturnSetInfo) ||
      (result->allowedModes & SFRM_Materialize) == 0) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("set-valued function called in context that cannot accept a set"));
  }
  MemoryContext caller = MemoryContextSwitchTo(result->econtext->ecxt_per_query_memory);
  if (get_call_result_type(fcinfo, nullptr, &result->setDesc) != TYPEFUNC_COMPOSITE) {
    elog(ERROR, "return type must be a row type");
  }
  BlessTupleDesc(result->setDesc);
  result->returnMode = SFRM_Materialize;
  result->setResult =
      tuplestore_begin_heap((result->allowedModes & SFRM_Materialize_Random) != 0, false, work_mem);
  MemoryContextSwitchTo(caller);
}
#endif

}  // namespace idgen
