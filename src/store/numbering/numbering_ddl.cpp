// Making and dropping the triggers of a numbering.
#include "pg/condition.hpp"
#include "pg/extension.hpp"
#include "pg/spi.hpp"
#include "store/numbering/numbering.hpp"

extern "C" {
#include "commands/trigger.h"
#include "mb/pg_wchar.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

// What is deparsed inside names its schemas, and loses no digit of a constant.
void run_generated(FunctionRef<const char*()> generate) {
  const int level = NewGUCNestLevel();
  for (const auto& [name, value] : {std::pair("search_path", "pg_catalog, pg_temp"),
                                    {"DateStyle", "ISO"},
                                    {"extra_float_digits", "3"}}) {
    set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  }
  SPI_connect();
  if (SPI_execute(generate(), false, 0) < 0) elog(ERROR, "SPI_execute failed");
  SPI_finish();
  AtEOXact_GUC(true, level);
}

const char* column_of_row(const char* row, Oid table, AttrNumber column) {
  return psprintf("%s.%s", row, quote_identifier(get_attname(table, column, false)));
}

const char* per_columns_of_row(const char* row, Oid table, const Numbering& numbering) {
  StringInfo list = makeStringInfo();
  for (const AttrNumber column : numbering.per()) {
    appendStringInfo(list, ", %s", column_of_row(row, table, column));
  }
  return list->data;
}

// Triggers fire by name, and the tilde puts these after those that may change or skip the row.
const char* choose_stem(Oid table, AttrNumber column) {
  constexpr int kRoomForColumn = 32;
  const char* name = get_attname(table, column, false);
  const int length = pg_mbcliplen(name, static_cast<int>(std::strlen(name)), kRoomForColumn);
  const char* stem = psprintf("~idgen_%.*s", length, name);
  for (int n = 2; get_trigger_oid(table, psprintf("%s_before_insert", stem), true) != InvalidOid;) {
    stem = psprintf("~idgen_%.*s_%d", length, name, n++);
  }
  return stem;
}

const char* create_statements(Relation relation, const Numbering& numbering, Node* condition) {
  const Oid table = RelationGetRelid(relation);
  const char* series = quote_literal_cstr(numbering.series);
  const char* new_number = column_of_row("NEW", table, numbering.column);
  const char* old_number = column_of_row("OLD", table, numbering.column);
  const char* new_per = per_columns_of_row("NEW", table, numbering);
  const char* has_number = qualified("idgen_has_number");
  const char* concerns_row = psprintf(
      "%s(%s, %s%s) OR (%s)", has_number, new_number,
      numbering.dated_by == InvalidAttrNumber ? "now()"
                                              : column_of_row("NEW", table, numbering.dated_by),
      new_per, condition == nullptr ? "true" : condition_on_new_row(relation, condition));
  const char* take = psprintf("%s(NEW.tableoid, %s::text, %s%s", qualified("idgen_take_number"),
                              series, new_number, new_per);

  StringInfo statements = makeStringInfo();
  const char* stem = choose_stem(table, numbering.column);
  const auto add = [&](const char* timing, const char* event, const char* when) {
    appendStringInfo(
        statements,
        "CREATE TRIGGER %s %s %s ON %s FOR EACH ROW WHEN (%s) EXECUTE FUNCTION %s(%s, %s, %s);",
        quote_identifier(psprintf("%s_%s_%s", stem, timing, event)), timing, event,
        qualified_table(table), when, qualified("idgen_number_row"), series,
        quote_literal_cstr(numbering.format), quote_literal_cstr(numbering.zone));
  };
  add("before", "insert", concerns_row);
  add("before", "update", psprintf("%s OR %s(%s)", concerns_row, has_number, old_number));
  add("after", "insert", psprintf("%s)", take));
  add("after", "update",
      psprintf("%s, %s%s)", take, old_number, per_columns_of_row("OLD", table, numbering)));
  return statements->data;
}

const char* drop_statements(Oid table, std::string_view series) {
  StringInfo statements = makeStringInfo();
  for_each_numbering_trigger(table, [&](const NumberingTrigger& trigger) {
    if (trigger.series != series) return;
    appendStringInfo(statements, "DROP TRIGGER %s ON %s; ", quote_identifier(trigger.name),
                     qualified_table(table));
  });
  return statements->data;
}

}  // namespace

void create_numbering_triggers(Relation table, const Numbering& numbering, Node* condition) {
  run_generated([&] { return create_statements(table, numbering, condition); });
}

void drop_numbering_triggers(Oid table, std::string_view series) {
  run_generated([&] { return drop_statements(table, series); });
}

const char* without_numbering_triggers(Oid table, std::string_view series, const char* statements) {
  StringInfo all = makeStringInfo();
  appendStringInfo(all, "BEGIN; %s%s", drop_statements(table, series), statements);
  for_each_numbering_trigger(table, [&](const NumberingTrigger& trigger) {
    if (trigger.series != series) return;
    const Datum definition = DirectFunctionCall1(pg_get_triggerdef, ObjectIdGetDatum(trigger.oid));
    appendStringInfo(all, "%s; ", TextDatumGetCString(definition));
  });
  appendStringInfoString(all, "COMMIT; ");
  return all->data;
}

}  // namespace idgen
