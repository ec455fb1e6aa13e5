// Reading numberings from the catalog.
#include "store/numbering/numbering.hpp"

#include "pg/call.hpp"
#include "pg/extension.hpp"
#include "pg/number_type.hpp"

extern "C" {
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "utils/fmgroids.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

constexpr unsigned kAllRoles = 0b1111;

unsigned role_of(int16 type) {
  const unsigned first = TRIGGER_FOR_BEFORE(type) ? 0b0001 : 0b0100;
  return (TRIGGER_FOR_INSERT(type) ? first : 0) | (TRIGGER_FOR_UPDATE(type) ? first << 1 : 0);
}

AttrNumber var_column(void* argument) {
  const auto* column = static_cast<const Var*>(argument);
  return IsA(column, Var) && column->varattno > 0 ? column->varattno : InvalidAttrNumber;
}

// Of the call with which a trigger's condition begins.
List* first_arguments(const char* condition) {
  auto* node = static_cast<Node*>(stringToNode(condition));
  if (IsA(node, BoolExpr)) node = static_cast<Node*>(linitial(castNode(BoolExpr, node)->args));
  return IsA(node, FuncExpr) ? castNode(FuncExpr, node)->args : NIL;
}

std::optional<Numbering> with_columns(Numbering numbering, List* arguments) {
  const int count = list_length(arguments);
  if (count < 2 || std::cmp_greater(count - 2, kMaxPerColumns)) return std::nullopt;

  numbering.column = var_column(linitial(arguments));
  numbering.dated_by = var_column(lsecond(arguments));
  for (int i = 2; i < count; ++i) {
    numbering.per_columns[numbering.per_count++] = var_column(list_nth(arguments, i));
  }
  if (numbering.column == InvalidAttrNumber || std::ranges::count(numbering.per(), 0) != 0) {
    return std::nullopt;
  }
  return numbering;
}

// By the column's index, unless `value` is InvalidOid.
void scan_triggers(AttrNumber column, Oid index, Oid value,
                   FunctionRef<void(Relation, HeapTuple)> visit) {
  Relation catalog = table_open(TriggerRelationId, AccessShareLock);
  ScanKeyData key;
  ScanKeyInit(&key, column, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(value));
  const bool is_keyed = value != InvalidOid;
  SysScanDesc scan = systable_beginscan(catalog, index, is_keyed, nullptr, is_keyed ? 1 : 0, &key);
  while (HeapTuple row = systable_getnext(scan)) visit(catalog, row);
  systable_endscan(scan);
  table_close(catalog, AccessShareLock);
}

Form_pg_trigger facts_in(HeapTuple row) {
  return reinterpret_cast<Form_pg_trigger>(GETSTRUCT(row));
}

}  // namespace

bool Numbering::has_series(std::string_view name) const {
  if (!name.starts_with(series)) return false;
  name.remove_prefix(std::strlen(series));
  return count_appended(name) == per_count;
}

void for_each_numbering_trigger(Oid table, FunctionRef<void(const NumberingTrigger&)> visit) {
  const Oid function = own_function("idgen_number_row", {});
  const auto read_row = [&](Relation catalog, HeapTuple row) {
    const Form_pg_trigger facts = facts_in(row);
    if (facts->tgfoid != function || facts->tgnargs != 3 || !TRIGGER_FOR_ROW(facts->tgtype)) return;
    bool is_null = false;
    const Datum condition = heap_getattr(row, Anum_pg_trigger_tgqual, catalog->rd_att, &is_null);
    if (is_null) return;

    // Each argument ends in a zero byte.
    const Datum arguments = heap_getattr(row, Anum_pg_trigger_tgargs, catalog->rd_att, &is_null);
    Numbering named{.series = VARDATA(DatumGetByteaPCopy(arguments))};
    named.format = named.series + std::strlen(named.series) + 1;
    named.zone = named.format + std::strlen(named.format) + 1;
    const unsigned role = role_of(facts->tgtype);
    List* columns = first_arguments(TextDatumGetCString(condition));
    const int place = TRIGGER_FOR_BEFORE(facts->tgtype) ? 0 : 2;
    visit({facts->oid, facts->tgrelid, facts->tgparentid, pstrdup(NameStr(facts->tgname)),
           named.series,
           place < list_length(columns) ? var_column(list_nth(columns, place)) : AttrNumber{0},
           facts->tgenabled, role == 1 ? with_columns(named, columns) : std::nullopt, role});
  };
  scan_triggers(Anum_pg_trigger_tgrelid, TriggerRelidNameIndexId, table, read_row);
}

std::optional<NumberingTrigger> find_numbering(Oid table, AttrNumber column) {
  std::optional<NumberingTrigger> found;
  for_each_numbering_trigger(table, [&](const NumberingTrigger& trigger) {
    if (trigger.numbering && trigger.numbering->column == column) found = trigger;
  });
  return found;
}

bool has_working_triggers(Oid table, std::string_view series) {
  unsigned on_origin = 0;
  unsigned on_replica = 0;
  for_each_numbering_trigger(table, [&](const NumberingTrigger& trigger) {
    if (trigger.series != series || trigger.enabled == TRIGGER_DISABLED) return;
    if (trigger.enabled != TRIGGER_FIRES_ON_REPLICA) on_origin |= trigger.role;
    if (trigger.enabled != TRIGGER_FIRES_ON_ORIGIN) on_replica |= trigger.role;
  });
  return on_origin == kAllRoles && (on_replica == 0 || on_replica == kAllRoles);
}

Oid numbering_owner(const NumberingTrigger& trigger) {
  Oid table = trigger.table;
  for (Oid parent = trigger.parent; parent != InvalidOid;) {
    scan_triggers(Anum_pg_trigger_oid, TriggerOidIndexId, std::exchange(parent, InvalidOid),
                  [&](Relation, HeapTuple row) {
                    table = facts_in(row)->tgrelid;
                    parent = facts_in(row)->tgparentid;
                  });
  }
  return GetSysCacheOid1(RELOID, Anum_pg_class_relowner, ObjectIdGetDatum(table));
}

Oid gapless_function() {
  return own_function("idgen_gapless",
                      std::array<Oid, 4>{TEXTOID, TEXTOID, TEXTOID, TIMESTAMPTZOID});
}

bool may_draw_gapless(Oid role, Oid function) { return may_execute(role, function); }

}  // namespace idgen
