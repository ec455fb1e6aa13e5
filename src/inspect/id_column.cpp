#include "inspect/id_column.hpp"

#include "pg/spi.hpp"

extern "C" {
#include "access/xact.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/resowner.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

constexpr const char* kColumnQuery = R"(
  WITH RECURSIVE family (oid) AS (
    SELECT '%u'::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = oid
  ), id_type (oid) AS (
    SELECT '%u'::oid UNION SELECT t.oid FROM pg_type t JOIN id_type i ON t.typbasetype = i.oid
  )
  SELECT c.oid, c.relowner, c.oid::regclass, quote_ident(a.attname), a.atttypid, a.atttypmod,
         c.relkind = 'f', coalesce(d.adbin, t.typdefaultbin), parent.oid, parent.adbin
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
    AND (c.relpersistence = 'p' OR c.relpersistence = 'u' AND NOT pg_is_in_recovery())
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
  kParentDefault
};

Node* parse_tree(const char* text) {
  return text == nullptr ? nullptr : static_cast<Node*>(stringToNode(text));
}

bool is_number(Oid type) {
  return type == INT8OID || type == INT4OID || type == INT2OID || type == NUMERICOID;
}

}  // namespace

Oid extension_schema() { return get_extension_schema(get_extension_oid("idgen", false)); }

const char* qualified(const char* name) {
  return quote_qualified_identifier(get_namespace_name(extension_schema()), name);
}

Oid own_function(const char* name, std::span<const Oid> argument_types) {
  const oidvector* types =
      buildoidvector(argument_types.data(), static_cast<int>(argument_types.size()));
  return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(name),
                         PointerGetDatum(types), ObjectIdGetDatum(extension_schema()));
}

bool IdColumn::is_text() const {
  return type == TEXTOID || type == VARCHAROID || type == BPCHAROID;
}

bool IdColumn::is_traceable() const {
  if (!source.is_plain) return false;
  if (is_text()) return true;
  return source.calls.begin()->kind == GeneratorKind::kHighLow ? is_idgen : is_number(type);
}

const char* IdColumn::id_expression() const {
  const bool masked = source.is_plain && source.mask_arguments != nullptr;
  // Exact types keep anyone's overload for a domain from being chosen.
  if (is_idgen && !masked) return psprintf("%s::%s", name, qualified("idgen"));
  const char* id =
      masked ? psprintf("%s(%s::text%s)", qualified("idgen_unmask"), name, source.mask_arguments)
             : psprintf("%s::text::%s", name, qualified("idgen"));
  return psprintf("CASE WHEN %s(%s::text) THEN %s END", qualified("idgen_is_valid"), name, id);
}

const char* IdColumn::number_expression() const {
  const char* number = name;
  if (is_text()) {
    number =
        psprintf("CASE WHEN %s::text COLLATE \"C\" ~ '^-?[0-9]{1,19}$' THEN %s::text::numeric END",
                 name, name);
  }
  if (source.mask_arguments == nullptr) return number;
  return psprintf("CASE WHEN %s BETWEEN 0 AND %s THEN %s(%s::bigint%s) END", number,
                  sql_number(source.mask_maximum), qualified("idgen_unmask_bigint"), number,
                  source.mask_arguments);
}

std::optional<int> IdColumn::longest_text() const {
  if (!is_text() || type_modifier < VARHDRSZ) return std::nullopt;
  return type_modifier - VARHDRSZ;
}

std::int64_t IdColumn::largest_number() const {
  if (type == INT2OID) return PG_INT16_MAX;
  if (type == INT4OID) return PG_INT32_MAX;
  std::optional<int> digits = longest_text();
  if (type == NUMERICOID && type_modifier >= VARHDRSZ) {
    const std::int32_t packed = type_modifier - VARHDRSZ;
    const int scale = ((packed & 0x7ff) ^ 0x400) - 0x400;
    digits = (packed >> 16) - scale;
  }
  return digits ? largest_with_digits(*digits) : PG_INT64_MAX;
}

const char* IdColumn::widening_statement() const {
  return psprintf("ALTER TABLE %s ALTER COLUMN %s TYPE %s; ", table, name,
                  is_text() ? "text" : "bigint");
}

PallocVector<IdColumn> list_id_columns(Oid table) {
  const Oid schema = extension_schema();
  const Oid id_type = GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("idgen"),
                                      ObjectIdGetDatum(schema));
  PallocVector<IdColumn> columns;
  const char* query =
      psprintf(kColumnQuery, table, id_type, table == InvalidOid ? "true" : "false");
  for_each_row(query, [&](SpiRow row) {
    const bool is_named = DatumGetObjectId(row.datum(kTable)) == table;
    Node* expression = parse_tree(row.text(kDefault));
    if (!is_named && row.datum(kParent) != 0 &&
        (expression == nullptr || equal(expression, parse_tree(row.text(kParentDefault))))) {
      return;
    }
    IdColumn column{.owner = DatumGetObjectId(row.datum(kOwner)),
                    .table = row.text(kTableName),
                    .name = row.text(kName),
                    .type_modifier = DatumGetInt32(row.datum(kTypeModifier)),
                    .source = analyse_default(expression, schema)};
    column.type = getBaseTypeAndTypmod(DatumGetObjectId(row.datum(kType)), &column.type_modifier);
    column.is_idgen = column.type == id_type;

    // A foreign table with no default only looks at another database's ids.
    const bool holds_our_ids = column.is_idgen && (is_named || row.datum(kIsForeign) == 0);
    if (holds_our_ids || column.source.draws_stored_state || column.source.draws_uuid) {
      columns.push_back(column);
    }
  });
  return columns;
}

ErrorData* read_as_owner(const IdColumn& column, void (*read)(const void*), const void* context) {
  MemoryContext memory = CurrentMemoryContext;
  ResourceOwner resources = CurrentResourceOwner;
  ErrorData* volatile error = nullptr;

  // The rollback restores the user and the settings.
  BeginInternalSubTransaction(nullptr);
  MemoryContextSwitchTo(memory);
  PG_TRY();
  {
    SetUserIdAndSecContext(column.owner, SECURITY_LOCAL_USERID_CHANGE |
                                             SECURITY_RESTRICTED_OPERATION | SECURITY_NOFORCE_RLS);
    set_config_option("transaction_read_only", "on", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL,
                      true, 0, false);
    read(context);
  }
  PG_CATCH();
  {
    MemoryContextSwitchTo(memory);
    error = CopyErrorData();
    FlushErrorState();
  }
  PG_END_TRY();
  RollbackAndReleaseCurrentSubTransaction();
  MemoryContextSwitchTo(memory);
  CurrentResourceOwner = resources;

  // Cancels and conflicts with recovery are meant for the whole statement.
  if (error != nullptr &&
      (error->sqlerrcode == ERRCODE_QUERY_CANCELED ||
       ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_TRANSACTION_ROLLBACK)) {
    ReThrowError(error);
  }
  return error;
}

}  // namespace idgen
