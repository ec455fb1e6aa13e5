#include "store/sessions/parked_sessions.hpp"

#include "store/drawing/shared.hpp"

extern "C" {
#include "access/stratnum.h"
#include "access/xact.h"
#include "utils/fmgroids.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

// Where this transaction's last search ended. Its own claims and parkings stay in the index until
// it ends, and passing them again for each lease would take quadratic time.
struct Search {
  std::uint64_t parkings_committed = 0;
  Oid table = InvalidOid;
  std::uint64_t resume_at = 0;
};
Search last_search;
bool has_parked = false;

void on_transaction_event(XactEvent event, void* /*argument*/) {
  if (event != XACT_EVENT_COMMIT && event != XACT_EVENT_ABORT && event != XACT_EVENT_PREPARE)
    return;
  if (event == XACT_EVENT_COMMIT && has_parked) shared().parkings_committed.fetch_add(1);
  has_parked = false;
  last_search = {};
}

}  // namespace

void watch_parkings() { RegisterXactCallback(on_transaction_event, nullptr); }

void ParkedSessions::scan_from(std::uint64_t first, FunctionRef<bool(Entry)> visit) const {
  ScanKeyData key;
  ScanKeyInit(&key, 1, BTGreaterEqualStrategyNumber, F_INT8GE, UInt64GetDatum(first));
  Relation index = index_open(catalog_relation("parked_pkey"), AccessShareLock);
  SysScanDesc scan = systable_beginscan_ordered(relation(), index, SnapshotSelf, 1, &key);
  while (HeapTuple tuple = systable_getnext_ordered(scan, ForwardScanDirection)) {
    // Only one byte ever changes, so no lock is needed against a torn value.
    ParkedRow row;
    std::memcpy(static_cast<void*>(&row), row_in(tuple), ParkedRow::kLength);
    // Something else than idgen inserted it.
    const bool is_copy = row.parked_by != HeapTupleHeaderGetRawXmin(tuple->t_data);
    const bool is_usable =
        !is_copy && row.stamp.is(sessions_.here()) && sessions_.is_live(row.session);
    if (!visit({row, RowPlace::of(tuple), {row.session, row.next_counter, row.since, is_usable}})) {
      break;
    }
  }
  systable_endscan_ordered(scan);
  index_close(index, AccessShareLock);
}

PallocVector<ParkedSession> ParkedSessions::list() const {
  PallocVector<ParkedSession> all;
  scan_from(0, [&](Entry entry) {
    if (!entry.row.claimed) all.push_back(entry.parked);
    return true;
  });
  return all;
}

bool ParkedSessions::holds(Id id) const {
  bool found = false;
  scan_from(id.session(), [&](Entry entry) {
    if (entry.row.session != id.session()) return false;
    found |= !entry.row.claimed && entry.parked.is_usable && entry.row.next_counter <= id.counter();
    return true;
  });
  return found;
}

// A parking that can still roll back would revive its token, so it must have committed.
std::optional<ParkedSessions::Claim> ParkedSessions::claim_lowest() {
  const std::uint64_t parkings = shared().parkings_committed;
  if (last_search.parkings_committed != parkings || last_search.table != oid()) {
    last_search = {parkings, oid(), 0};
  }
  std::optional<Claim> claim;
  scan_from(last_search.resume_at, [&](Entry entry) {
    last_search.resume_at = entry.row.session;
    if (!entry.row.claimed && entry.parked.is_usable) {
      if (!entry.place.committed) return true;
      entry.row.claimed = true;
      claim = {entry.parked, overwrite(entry.place, &entry.row)};
    }
    remove(entry.place);
    return !claim;
  });
  return claim;
}

void ParkedSessions::park(std::uint64_t session, std::uint64_t next_counter,
                          const pg_uuid_t& token) {
  shared();  // attaching can fail, which it must not do after the commit
  has_parked = true;
  const ParkedRow row{session,          next_counter, GetCurrentTimestamp(),
                      sessions_.here(), token,        GetCurrentTransactionId()};
  insert(&row);
}

void ParkedSessions::remove_unusable() {
  scan_from(0, [&](Entry entry) {
    if (entry.row.claimed || !entry.parked.is_usable) remove(entry.place);
    return true;
  });
}

}  // namespace idgen
