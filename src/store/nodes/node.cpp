#include "store/nodes/node.hpp"

#include "store/catalog/catalog_version.hpp"
#include "store/catalog/stamp.hpp"
#include "store/nodes/citus.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

enum NodeColumn : int { kNumber = 1, kSince, kSystemId, kDatabase };

bool is_ours(Relation table, HeapTuple row) {
  const Stamp stamp{DatumGetInt64(column_of(table, row, kSystemId)),
                    DatumGetObjectId(column_of(table, row, kDatabase))};
  return stamp.same_database(Stamp::here());
}

NodeState read_node_state() {
  NodeState state;
  TimestampTz latest_own = DT_NOBEGIN;
  TimestampTz latest_other = DT_NOBEGIN;
  Relation table = open_catalog("node", AccessShareLock);
  scan_latest(table, [&](HeapTuple row) {
    const int number = DatumGetInt32(column_of(table, row, kNumber));
    const TimestampTz since = DatumGetTimestampTz(column_of(table, row, kSince));
    if (is_ours(table, row)) {
      if (since >= latest_own) state.node.number = number;
      latest_own = std::max(latest_own, since);
    } else if (since >= latest_other) {
      state.copied_from = number;
      latest_other = since;
    }
  });
  table_close(table, AccessShareLock);
  if (state.node.is_numbered()) state.copied_from.reset();
  state.citus_worker = is_citus_worker();
  return state;
}

}  // namespace

NodeState node_state() {
  static NodeState cached;
  static std::uint64_t cached_version = 0;
  const std::uint64_t version = catalog_version();
  if (version != cached_version) {
    cached = read_node_state();
    cached_version = version;
  }
  return cached;
}

NodeNumber require_node(const char* caller, NodeNeed need) {
  const NodeState state = node_state();
  if (state.copied_from) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("cannot execute %s in a copy of node %d until idgen_set_node numbers it", caller,
                   *state.copied_from),
            errhint("Run SELECT idgen_set_node(%d) if this database replaces that node, or give it "
                    "an unused number.",
                    *state.copied_from));
  }
  if (state.citus_worker && need == NodeNeed::kCoordinator) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot execute %s on a Citus worker", caller),
            errdetail("Each worker would count on its own."),
            errhint("Draw the number on the coordinator."));
  }
  if (state.citus_worker && need == NodeNeed::kDistinct && !state.node.is_numbered()) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("cannot execute %s on a Citus worker until idgen_set_node numbers it", caller),
            errhint("Give the coordinator and each worker a number of its own."));
  }
  return state.node;
}

void store_node(NodeNumber node) {
  Relation table = open_catalog("node", ShareRowExclusiveLock);
  // Other databases' rows stay: deleting them could replicate back to their owners.
  PallocVector<ItemPointerData> ours;
  TimestampTz since = GetCurrentTimestamp();
  scan_latest(table, [&](HeapTuple row) {
    if (is_ours(table, row)) ours.push_back(row->t_self);
    // A dump can bring this row back, and it must then lose whatever the clock has done.
    since = std::max(since, DatumGetTimestampTz(column_of(table, row, kSince)) + 1);
  });
  for (const ItemPointerData row : ours) delete_row(table, row, true);

  announce_change(table);
  const Stamp here = Stamp::here();
  insert_row(table, std::array{Int32GetDatum(node.number), TimestampTzGetDatum(since),
                               Int64GetDatum(here.system_id), ObjectIdGetDatum(here.database)});
  table_close(table, NoLock);
}

}  // namespace idgen
