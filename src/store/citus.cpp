#include "store/citus.hpp"

#include "store/catalog.hpp"

extern "C" {
#include "catalog/pg_namespace.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

template <class Visit>
void scan_citus_table(const char* name, const Visit& visit) {
  const Oid oid = get_relname_relid(name, PG_CATALOG_NAMESPACE);
  Relation table = oid == InvalidOid ? nullptr : try_table_open(oid, AccessShareLock);
  if (table == nullptr) return;
  scan_latest(table, [&](HeapTuple row) { visit(table, row); });
  table_close(table, AccessShareLock);
}

}  // namespace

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
