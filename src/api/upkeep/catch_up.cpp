// idgen_catch_up and its plan.
#include "inspect/catch_up.hpp"

#include "pg/call.hpp"
#include "pg/spi.hpp"
#include "pg/table_argument.hpp"

extern "C" {
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

void require_lasting_table(Oid table) {
  require_table(table);
  if (get_rel_persistence(table) == RELPERSISTENCE_TEMP) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot catch up with temporary table \"%s\"", get_rel_name(table)));
  }
}

Datum catch_up(FunctionCallInfo fcinfo, const char* caller, bool moves) {
  const RowSet rows(fcinfo);
  require_node(caller, NodeNeed::kDistinct);
  const Oid table = PG_ARGISNULL(0) ? InvalidOid : PG_GETARG_OID(0);
  if (!PG_ARGISNULL(0)) require_lasting_table(table);

  begin_inspecting();
  const Survey survey(Locked::kAwaited, table);
  if (table != InvalidOid && survey.columns().empty()) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("table \"%s\" has no idgen column and no default that calls a generator",
                   get_rel_name(table)),
            errhint("Set the column's default first, or make it own its sequence."));
  }
  for (const Step& step : plan_catch_up(survey)) {
    if (moves) step.generator->carry_out(step);
    const char* name = step.target.part != nullptr ? step.target.part : step.generator->name();
    rows.add({text_datum(step.generator->kind_name()), text_datum(name), Int64GetDatum(step.from),
              Int64GetDatum(step.to), text_datum(step.cause)});
  }
  SPI_finish();
  return 0;
}

}  // namespace

IDGEN_FUNCTION(idgen_catch_up) {
  require_writable(kCatchUp);
  return catch_up(fcinfo, kCatchUp, true);
}

IDGEN_FUNCTION(idgen_catch_up_plan) { return catch_up(fcinfo, "idgen_catch_up_plan()", false); }

}  // namespace idgen
