#include "store/nodes/citus.hpp"

#include "pg/extension.hpp"
#include "store/catalog/catalog.hpp"

extern "C" {
#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

// Null without Citus.
Relation open_citus_table(const char* name) {
  const Oid oid = get_relname_relid(name, PG_CATALOG_NAMESPACE);
  return oid == InvalidOid ? nullptr : try_table_open(oid, AccessShareLock);
}

template <class Visit>
void scan_citus_table(const char* name, const Visit& visit) {
  Relation table = open_citus_table(name);
  if (table == nullptr) return;
  scan_latest(table, [&](HeapTuple row) { visit(table, row); });
  table_close(table, AccessShareLock);
}

// Whether a table of Citus's has a row that begins with these, as its index does.
bool is_listed(const char* table, const char* index_name, std::initializer_list<Oid> values) {
  Relation listing = open_citus_table(table);
  if (listing == nullptr) return false;
  std::array<ScanKeyData, 2> keys{};
  AttrNumber count = 0;
  for (const Oid value : values) {
    ScanKeyData& key = keys[count++];
    ScanKeyInit(&key, count, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(value));
  }
  const Oid index = get_relname_relid(index_name, PG_CATALOG_NAMESPACE);
  SysScanDesc scan =
      systable_beginscan(listing, index, index != InvalidOid, nullptr, count, keys.data());
  const bool has_row = systable_getnext(scan) != nullptr;
  systable_endscan(scan);
  table_close(listing, AccessShareLock);
  return has_row;
}

}  // namespace

bool is_citus_table(Oid table) {
  return is_listed("pg_dist_partition", "pg_dist_partition_logical_relid_index", {table});
}

bool is_citus_shard(Oid table) {
  const Oid type = REGCLASSOID;
  const Oid function = GetSysCacheOid3(
      PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("relation_is_a_known_shard"),
      PointerGetDatum(buildoidvector(&type, 1)), ObjectIdGetDatum(PG_CATALOG_NAMESPACE));
  return function != InvalidOid &&
         DatumGetBool(OidFunctionCall1(function, ObjectIdGetDatum(table)));
}

std::optional<std::int64_t> citus_range_end(Oid sequence) {
  constexpr std::int64_t kRangeSize = std::int64_t{1} << 48;
  if (!is_listed("pg_dist_object", "pg_dist_object_pkey", {RelationRelationId, sequence}))
    return std::nullopt;
  return (citus_group().value_or(0) + 1) * kRangeSize;
}

const char* key_copying_statement(std::string_view name) {
  return psprintf(
      "SELECT worker.* FROM idgen_catalog.key, run_command_on_workers(format("
      "'SELECT %%s(%%L::text, %%L::bytea)', %s, name, secret)) worker WHERE name = %s;",
      quote_literal_cstr(qualified("idgen_create_key")),
      quote_literal_cstr(pnstrdup(name.data(), name.size())));
}

std::optional<int> citus_group() {
  std::optional<int> group;
  scan_citus_table("pg_dist_local_group", [&](Relation table, HeapTuple row) {
    group = DatumGetInt32(column_of(table, row, 1));
  });
  return group;
}

bool is_citus_worker() {
  const std::optional<int> group = citus_group();
  if (!group) return false;
  if (*group != 0) return true;

  // A worker with no synced metadata knows of no nodes, yet the coordinator connects to it.
  bool knows_nodes = false;
  scan_citus_table("pg_dist_node", [&](Relation, HeapTuple) { knows_nodes = true; });
  const std::string_view client = application_name == nullptr ? "" : application_name;
  return !knows_nodes &&
         (client.starts_with("citus_internal") || client.starts_with("citus_run_command"));
}

}  // namespace idgen
