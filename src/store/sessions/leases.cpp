#include "store/sessions/leases.hpp"

#include "core/uuid.hpp"
#include "pg/call.hpp"
#include "store/catalog/durability.hpp"
#include "store/drawing/random.hpp"
#include "store/sessions/parked_sessions.hpp"

extern "C" {
#include "access/stratnum.h"
#include "utils/fmgroids.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

enum LeaseColumn : int {
  kToken = 1,
  kSession,
  kNextCounter,
  kSince,
  kSystemId,
  kDatabase,
  kTimeline,
  kHolder
};

Lease read_lease(Relation table, HeapTuple row) {
  const auto column = [&](LeaseColumn number) { return column_of(table, row, number); };
  return {DatumGetUInt64(column(kSession)),
          DatumGetUInt64(column(kNextCounter)),
          *DatumGetUUIDP(column(kToken)),
          DatumGetTextPCopy(column(kHolder)),
          DatumGetTimestampTz(column(kSince)),
          {DatumGetInt64(column(kSystemId)), DatumGetObjectId(column(kDatabase)),
           DatumGetObjectId(column(kTimeline))},
          row->t_self};
}

void record(const Lease& lease) {
  Relation table = open_catalog("lease", RowExclusiveLock);
  insert_row(
      table,
      std::array{PointerGetDatum(&lease.token), UInt64GetDatum(lease.session),
                 UInt64GetDatum(lease.next_counter), TimestampTzGetDatum(lease.since),
                 Int64GetDatum(lease.stamp.system_id), ObjectIdGetDatum(lease.stamp.database),
                 ObjectIdGetDatum(lease.stamp.timeline), PointerGetDatum(lease.holder)});
  table_close(table, NoLock);
}

std::optional<Lease> find_lease(Relation table, const pg_uuid_t& token) {
  ScanKeyData key;
  ScanKeyInit(&key, kToken, BTEqualStrategyNumber, F_UUID_EQ, PointerGetDatum(&token));
  SysScanDesc scan =
      systable_beginscan(table, catalog_relation("lease_pkey"), true, SnapshotSelf, 1, &key);
  std::optional<Lease> lease;
  if (HeapTuple row = systable_getnext(scan)) lease = read_lease(table, row);
  systable_endscan(scan);
  return lease;
}

}  // namespace

Lease lease_session(text* holder) {
  require_writable("idgen_lease()");
  Lease lease{0, 0, {}, holder, GetCurrentTimestamp(), Stamp::here(), {}};
  Uuid{random_word(), random_word()}.with_version(4).store(lease.token.data);

  SessionTable sessions(require_node("idgen_lease()", NodeNeed::kDistinct), Access::kMove);
  XLogRecPtr lsn = InvalidXLogRecPtr;
  ParkedSessions parked(sessions, Access::kMove);
  if (const auto claim = parked.claim_lowest()) {
    lease.session = claim->parked.session;
    lease.next_counter = claim->parked.next_counter;
    lsn = claim->lsn;
  } else {
    lease.session = sessions.fresh_session();
    lsn = sessions.move_frontier(lease.session + 1);
  }
  parked.release();
  sessions.release();

  record(lease);
  await_durable(lsn);
  return lease;
}

bool release_session(const pg_uuid_t& token, std::int64_t next_counter) {
  require_writable("idgen_release()");
  Relation table = open_catalog("lease", RowExclusiveLock);
  const std::optional<Lease> lease = find_lease(table, token);
  const auto counter = static_cast<std::uint64_t>(next_counter);
  if (lease && (counter < lease->next_counter || counter > kCountersPerSession)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("counter " INT64_FORMAT " is out of range for this lease", next_counter),
            errdetail("Session " UINT64_FORMAT " was leased at counter " UINT64_FORMAT
                      " and ends at " UINT64_FORMAT ".",
                      lease->session, lease->next_counter, kCountersPerSession));
  }
  // Of two releases at once, the second waits here and finds the row gone.
  const bool released = lease && delete_row(table, lease->row, true);
  table_close(table, NoLock);

  // On another timeline the same token may have been released, and its session leased again.
  if (released && counter < kCountersPerSession && lease->stamp.is(Stamp::here())) {
    SessionTable sessions(node_state().node, Access::kMove);
    ParkedSessions parked(sessions, Access::kMove);
    if (sessions.is_live(lease->session)) parked.park(lease->session, counter, token);
    parked.release();
    sessions.release();
  }
  return released;
}

PallocVector<Lease> list_leases() {
  PallocVector<Lease> leases;
  Relation table = open_catalog("lease", AccessShareLock);
  scan_latest(table, [&](HeapTuple row) { leases.push_back(read_lease(table, row)); });
  table_close(table, NoLock);
  return leases;
}

void forget_leases_below(std::uint64_t session) {
  Relation table = open_catalog("lease", RowExclusiveLock);
  for (const Lease& lease : list_leases()) {
    if (lease.session < session) delete_row(table, lease.row, false);
  }
  table_close(table, NoLock);
}

}  // namespace idgen
