#include "inspect/id_column.hpp"

#include "pg/extension.hpp"
#include "pg/number_type.hpp"
#include "pg/spi.hpp"

extern "C" {
#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "utils/array.h"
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
         (c.oid, a.attnum) IN (SELECT * FROM idgen_catalog.masked_copies()), owned.seq,
         a.attcollation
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
  LEFT JOIN idgen_catalog.owned_counters() owned ON (owned.tbl, owned.num) = (c.oid, a.attnum)
  WHERE c.relkind IN ('r', 'p', 'f') AND c.relnamespace <> 'idgen_catalog'::regnamespace
    AND (c.relpersistence = 'p' OR c.relpersistence = 'u' AND NOT pg_is_in_recovery()
         OR c.relnamespace = pg_my_temp_schema() AND c.oid = '%u')
    AND (d.oid IS NOT NULL OR t.typdefaultbin IS NOT NULL OR t.oid IN (TABLE id_type)
         OR owned.seq IS NOT NULL)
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
  kIsMaskedCopy,
  kOwnedSequence,
  kCollation
};

Node* parse_tree(const char* text) {
  return text == nullptr ? nullptr : static_cast<Node*>(stringToNode(text));
}

bool is_number(Oid type) { return is_integer_type(type) || type == NUMERICOID; }

// A trigger that was made by hand may name columns of any type.
bool is_readable(const IdColumn& column) {
  return (column.is_text() || is_integer_type(column.type)) &&
         column.numbering->per_count <= kMaxPerColumns &&
         column.companions.size() - column.numbering->per_count <= kMaxPrintedColumns &&
         std::ranges::all_of(column.companions, can_name_series, &Companion::type);
}

// A partition's numbering is left to its parent, and so is that of a table that inherits.
constexpr const char* kNumberingQuery = R"(
  SELECT s.tbl, owner, s.tbl::regclass, col, atttypid, atttypmod, s.series, format, zone,
         cardinality(per), idgen_catalog.setup_call(setup), per || printed, NOT printed <@ per
  FROM idgen_catalog.%2$s s, idgen_catalog.setup_of(s.tbl, s.series) setup
  JOIN pg_attribute ON (attrelid, attname) = (setup.tbl, col)
  JOIN pg_class c ON c.oid = attrelid
  WHERE format IS NOT NULL AND (s.tbl = '%1$u' OR relpersistence <> 't' AND NOT is_inherited
    AND ('%1$u'::oid = 0 OR s.tbl IN (SELECT tbl FROM idgen_catalog.family_of('%1$u'::oid)))
    AND NOT EXISTS (SELECT FROM pg_inherits JOIN idgen_catalog.numbering_part p ON p.tbl = inhparent
                    WHERE inhrelid = s.tbl AND p.series = s.series AND is_record))
  ORDER BY s.tbl, attnum)";

// Both queries begin with these.
IdColumn plain_column_in(SpiRow row) {
  IdColumn column{.table = DatumGetObjectId(row.datum(kTable)),
                  .owner = DatumGetObjectId(row.datum(kOwner)),
                  .table_name = row.text(kTableName),
                  .name = row.text(kName),
                  .type_modifier = DatumGetInt32(row.datum(kTypeModifier))};
  column.type = getBaseTypeAndTypmod(DatumGetObjectId(row.datum(kType)), &column.type_modifier);
  return column;
}

IdColumn numbered_column_in(SpiRow row) {
  enum : int {
    kSeries = kTypeModifier + 1,
    kFormat,
    kZone,
    kPerCount,
    kSetupCall,
    kCompanions,
    kMayDiffer
  };
  IdColumn column = plain_column_in(row);
  column.numbering = new (palloc(sizeof(Numbering)))
      Numbering{row.text(kSeries),    row.text(kFormat),
                row.text(kZone),      static_cast<std::size_t>(DatumGetInt32(row.datum(kPerCount))),
                row.text(kSetupCall), DatumGetBool(row.datum(kMayDiffer))};
  ArrayIterator names =
      array_create_iterator(DatumGetArrayTypeP(row.datum(kCompanions)), 0, nullptr);
  Datum name = 0;
  for (bool is_null = false; array_iterate(names, &name, &is_null);) {
    const char* text = is_null ? "" : pstrdup(NameStr(*DatumGetName(name)));
    const Oid type = get_atttype(column.table, get_attnum(column.table, text));
    column.companions.push_back({text, type == InvalidOid ? type : getBaseType(type)});
  }
  return column;
}

}  // namespace

bool Numbering::has_series(std::string_view name) const {
  if (!name.starts_with(series)) return false;
  name.remove_prefix(std::strlen(series));
  return count_appended(name) == per_count;
}

bool IdColumn::is_text() const { return is_string_type(type); }

bool IdColumn::is_traceable() const {
  if (!source.is_plain) return false;
  if (is_text()) return true;
  if (source.is_code()) return false;
  return source.calls.begin()->kind->values == Values::kIds ? is_idgen : is_number(type);
}

std::optional<int> IdColumn::longest_text() const {
  if (!is_text() || type_modifier < VARHDRSZ) return std::nullopt;
  return type_modifier - VARHDRSZ;
}

std::int64_t IdColumn::largest_number() const {
  if (is_integer_type(type)) return highest_integer(type);
  if (source.is_code()) return PG_INT64_MAX;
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
  if (numbering == nullptr) return statement;
  return psprintf("BEGIN; SELECT %s(%s::regclass, %s::name); %s%s COMMIT; ",
                  qualified("idgen_stop_numbering"), quote_literal_cstr(table_name),
                  quote_literal_cstr(name), statement, numbering->setup_call);
}

// Without the cast, anyone's overload for text would be chosen.
const char* IdColumn::call_on_table(const char* function) const {
  return psprintf("SELECT * FROM %s(%s::regclass); ", qualified(function),
                  quote_literal_cstr(table_name));
}

PallocVector<IdColumn> list_numbered_columns(Oid table, Locked locked) {
  PallocVector<IdColumn> columns;
  const char* source = locked == Locked::kAwaited ? "numbering_state" : "readable_numbering";
  for_each_row(psprintf(kNumberingQuery, table, source), [&](SpiRow row) {
    if (const IdColumn column = numbered_column_in(row); is_readable(column))
      columns.push_back(column);
  });
  return columns;
}

PallocVector<IdColumn> list_id_columns(Oid table, Locked locked) {
  const Oid schema = extension_schema();
  const Oid id_type = idgen_type();
  PallocVector<IdColumn> columns;
  const char* query =
      psprintf(kColumnQuery, table, id_type, table, table == InvalidOid ? "true" : "false");
  for_each_row(query, [&](SpiRow row) {
    const bool is_named = DatumGetObjectId(row.datum(kTable)) == table;
    Node* expression = parse_tree(row.text(kDefault));
    const Oid owned = DatumGetObjectId(row.datum(kOwnedSequence));
    if (!is_named && owned == InvalidOid && row.datum(kParent) != 0 &&
        (expression == nullptr || equal(expression, parse_tree(row.text(kParentDefault))))) {
      return;
    }
    IdColumn column = plain_column_in(row);
    column.source = analyse_default(expression, schema);
    column.is_idgen = column.type == id_type;
    column.sorts_by_bytes =
        column.type != BPCHAROID && DatumGetObjectId(row.datum(kCollation)) == C_COLLATION_OID;
    if (owned != InvalidOid && is_number(column.type)) column.source = drawn_from(owned);
    column.source.masks_id |= DatumGetBool(row.datum(kIsMaskedCopy));

    // A foreign table with no default only looks at another database's ids.
    const bool holds_our_ids = column.is_idgen && (is_named || row.datum(kIsForeign) == 0);
    if (holds_our_ids || column.source.draws_stored_state || column.source.draws_stateless) {
      columns.push_back(column);
    }
  });
  for (const IdColumn& column : list_numbered_columns(table, locked)) columns.push_back(column);
  return columns;
}

}  // namespace idgen
