#include "inspect/id_column.hpp"

#include "pg/extension.hpp"
#include "pg/number_type.hpp"
#include "pg/spi.hpp"

extern "C" {
#include "access/relation.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

constexpr const char* kColumnQuery = R"(
  WITH RECURSIVE family (oid) AS (
    SELECT '%u'::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = oid
  ), id_type (oid) AS (
    SELECT '%u'::oid UNION SELECT t.oid FROM pg_type t JOIN id_type i ON t.typbasetype = i.oid
  )
  SELECT c.oid, c.relowner, c.oid::regclass, a.attname, a.atttypid, a.atttypmod,
         c.relkind = 'f', coalesce(d.adbin, t.typdefaultbin), parent.oid, parent.adbin,
         (SELECT kd.adbin FROM pg_constraint k JOIN pg_attrdef kd ON kd.adrelid = k.confrelid
           WHERE k.conrelid = c.oid AND kd.adnum = k.confkey[array_position(k.conkey, a.attnum)]
           LIMIT 1)
  FROM pg_class c
  JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
  JOIN pg_type t ON t.oid = a.atttypid
  LEFT JOIN pg_attrdef d ON (d.adrelid, d.adnum) = (c.oid, a.attnum) AND a.attgenerated = ''
  LEFT JOIN LATERAL (
    SELECT i.inhparent AS oid, coalesce(pd.adbin, t.typdefaultbin) AS adbin
    FROM pg_inherits i
    JOIN pg_attribute pa ON (pa.attrelid, pa.attname) = (i.inhparent, a.attname)
    LEFT JOIN pg_attrdef pd ON (pd.adrelid, pd.adnum) = (pa.attrelid, pa.attnum)
    WHERE i.inhrelid = c.oid LIMIT 1) parent ON true
  WHERE c.relkind IN ('r', 'p', 'f') AND c.relnamespace <> 'idgen_catalog'::regnamespace
    AND (c.relpersistence = 'p' OR c.relpersistence = 'u' AND NOT pg_is_in_recovery()
         OR c.relnamespace = pg_my_temp_schema() AND c.oid = '%u')
    AND (d.oid IS NOT NULL OR t.typdefaultbin IS NOT NULL OR t.oid IN (TABLE id_type))
    AND (%s OR c.oid IN (TABLE family))
  ORDER BY c.oid, a.attnum)";

enum QueryColumn : int {
  kTable = 1,
  kOwner,
  kTableName,
  kName,
  kType,
  kTypeModifier,
  kIsForeign,
  kDefault,
  kParent,
  kParentDefault,
  kReferencedDefault
};

Node* parse_tree(const char* text) {
  return text == nullptr ? nullptr : static_cast<Node*>(stringToNode(text));
}

bool is_number(Oid type) { return is_integer_type(type) || type == NUMERICOID; }

// A trigger that was made by hand may name columns of any type.
bool is_readable(const IdColumn& column) {
  return (column.is_text() || is_integer_type(column.type)) &&
         std::ranges::all_of(column.companions, can_name_series, &Companion::type);
}

// A partition's numbering is left to its parent.
void add_numbered_columns(Oid table, PallocVector<IdColumn>& columns) {
  PallocVector<NumberingTrigger> triggers;
  const auto note = [&](const NumberingTrigger& trigger) {
    if (!trigger.numbering) return;
    if (trigger.table == table || (trigger.parent == InvalidOid &&
                                   get_rel_persistence(trigger.table) != RELPERSISTENCE_TEMP)) {
      triggers.push_back(trigger);
    }
  };
  List* tables = table == InvalidOid ? lappend_oid(NIL, InvalidOid)
                                     : find_all_inheritors(table, NoLock, nullptr);
  for (int i = 0; i < list_length(tables); ++i) {
    for_each_numbering_trigger(list_nth_oid(tables, i), note);
  }

  for (const NumberingTrigger& trigger : triggers) {
    Relation locked = try_relation_open(trigger.table, AccessShareLock);
    if (locked == nullptr) continue;
    // It may have been stopped, and its columns dropped, while the lock was awaited.
    if (trigger.numbering && find_numbering(trigger.table, trigger.column)) {
      IdColumn column = numbered_id_column(trigger.table, *trigger.numbering);
      column.owner = numbering_owner(trigger);
      column.has_value_by_default = has_value_by_default(locked, trigger.column);
      if (is_readable(column)) columns.push_back(column);
    }
    relation_close(locked, AccessShareLock);
  }
}

}  // namespace

bool IdColumn::is_text() const { return is_string_type(type); }

bool IdColumn::is_traceable() const {
  if (!source.is_plain) return false;
  if (is_text()) return true;
  if (source.mask && source.mask->code_length > 0) return false;
  return source.calls.begin()->kind->values == Values::kIds ? is_idgen : is_number(type);
}

std::optional<int> IdColumn::longest_text() const {
  if (!is_text() || type_modifier < VARHDRSZ) return std::nullopt;
  return type_modifier - VARHDRSZ;
}

std::int64_t IdColumn::largest_number() const {
  if (type == INT2OID) return PG_INT16_MAX;
  if (type == INT4OID) return PG_INT32_MAX;
  if (source.mask && source.mask->code_length > 0) return PG_INT64_MAX;
  std::optional<int> digits = longest_text();
  if (type == NUMERICOID && type_modifier >= VARHDRSZ) {
    const std::int32_t packed = type_modifier - VARHDRSZ;
    const int scale = ((packed & 0x7ff) ^ 0x400) - 0x400;
    digits = (packed >> 16) - scale;
  }
  return digits ? largest_with_digits(*digits) : PG_INT64_MAX;
}

const char* IdColumn::widening_statement() const {
  const char* wider = type == NUMERICOID ? "numeric" : "bigint";
  const char* statement = psprintf("ALTER TABLE %s ALTER COLUMN %s TYPE %s; ", table_name,
                                   quote_identifier(name), is_text() ? "text" : wider);
  // PostgreSQL changes the type of no column that a trigger names.
  return numbering == nullptr ? statement
                              : without_numbering_triggers(table, numbering->series, statement);
}

// Without the cast, anyone's overload for text would be chosen.
const char* IdColumn::call_on_table(const char* function) const {
  return psprintf("SELECT * FROM %s(%s::regclass); ", qualified(function),
                  quote_literal_cstr(table_name));
}

IdColumn numbered_id_column(Oid table, const Numbering& numbering) {
  IdColumn column{.table = table,
                  .table_name = qualified_table(table),
                  .name = get_attname(table, numbering.column, false),
                  .numbering = &numbering};
  Oid collation = InvalidOid;
  get_atttypetypmodcoll(table, numbering.column, &column.type, &column.type_modifier, &collation);
  column.type = getBaseTypeAndTypmod(column.type, &column.type_modifier);
  for (const AttrNumber number : numbering.per()) {
    column.companions.push_back(
        {get_attname(table, number, false), getBaseType(get_atttype(table, number))});
  }
  return column;
}

PallocVector<IdColumn> list_id_columns(Oid table) {
  const Oid schema = extension_schema();
  const Oid id_type = idgen_type();
  PallocVector<IdColumn> columns;
  const char* query =
      psprintf(kColumnQuery, table, id_type, table, table == InvalidOid ? "true" : "false");
  for_each_row(query, [&](SpiRow row) {
    const bool is_named = DatumGetObjectId(row.datum(kTable)) == table;
    Node* expression = parse_tree(row.text(kDefault));
    if (!is_named && row.datum(kParent) != 0 &&
        (expression == nullptr || equal(expression, parse_tree(row.text(kParentDefault))))) {
      return;
    }
    IdColumn column{.table = DatumGetObjectId(row.datum(kTable)),
                    .owner = DatumGetObjectId(row.datum(kOwner)),
                    .table_name = row.text(kTableName),
                    .name = row.text(kName),
                    .type_modifier = DatumGetInt32(row.datum(kTypeModifier)),
                    .source = analyse_default(expression, schema)};
    column.type = getBaseTypeAndTypmod(DatumGetObjectId(row.datum(kType)), &column.type_modifier);
    column.is_idgen = column.type == id_type;
    // Copies of masked ids would be taken for plain ones, scattered over all sessions.
    column.source.masks_id |=
        analyse_default(parse_tree(row.text(kReferencedDefault)), schema).masks_id;

    // A foreign table with no default only looks at another database's ids.
    const bool holds_our_ids = column.is_idgen && (is_named || row.datum(kIsForeign) == 0);
    if (holds_our_ids || column.source.draws_stored_state || column.source.draws_uuid) {
      columns.push_back(column);
    }
  });
  add_numbered_columns(table, columns);
  return columns;
}

}  // namespace idgen
