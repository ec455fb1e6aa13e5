#include "store/nodes/citus.hpp"

#include "store/catalog/catalog.hpp"

extern "C" {
#include "catalog/pg_namespace.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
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

}  // namespace

bool is_citus_table(Oid table) {
  Relation listing = open_citus_table("pg_dist_partition");
  if (listing == nullptr) return false;
  ScanKeyData key;
  ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(table));
  const Oid index =
      get_relname_relid("pg_dist_partition_logical_relid_index", PG_CATALOG_NAMESPACE);
  SysScanDesc scan = systable_beginscan(listing, index, index != InvalidOid, nullptr, 1, &key);
  const bool is_listed = systable_getnext(scan) != nullptr;
  systable_endscan(scan);
  table_close(listing, AccessShareLock);
  return is_listed;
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
  return !knows_nodes && application_name != nullptr &&
         std::string_view(application_name).starts_with("citus_internal");
}

}  // namespace idgen
