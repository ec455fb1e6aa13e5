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

using State = SessionRow::State;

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

void ParkedTable::scan_from(
    std::uint64_t first,
    FunctionRef<bool(ParkedRow row, RowPlace place, bool is_copy)> visit) const {
  ScanKeyData key;
  ScanKeyInit(&key, 1, BTGreaterEqualStrategyNumber, F_INT8GE, UInt64GetDatum(first));
  Relation index = index_open(catalog_relation("parked_pkey"), AccessShareLock);
  SysScanDesc scan = systable_beginscan_ordered(relation(), index, SnapshotSelf, 1, &key);
  while (HeapTuple tuple = systable_getnext_ordered(scan, ForwardScanDirection)) {
    // Only one byte ever changes, so no lock is needed against a torn value.
    ParkedRow row;
    std::memcpy(static_cast<void*>(&row), row_in(tuple), ParkedRow::kLength);
    if (!visit(row, RowPlace::of(tuple),
               row.parked_by != HeapTupleHeaderGetRawXmin(tuple->t_data))) {
      break;
    }
  }
  systable_endscan_ordered(scan);
  index_close(index, AccessShareLock);
}

ParkedSessions::ParkedSessions(SessionTable& sessions, Access access) : sessions_(sessions) {
  if (catalog_is_updated()) table_.emplace(access);
}

void ParkedSessions::release() {
  if (table_) table_->release();
}

template <class Row>
ParkedSession ParkedSessions::describe(const Row& row, bool is_copy) const {
  return {row.session, row.next_counter, row.since,
          !is_copy && row.stamp.is(sessions_.here()) && sessions_.is_live(row.session)};
}

PallocVector<ParkedSession> ParkedSessions::list() const {
  PallocVector<ParkedSession> all;
  for (const auto& [row, place] : sessions_.rows().entries()) {
    if (row.state == State::kParked) all.push_back(describe(row));
  }
  if (table_) {
    table_->scan_from(0, [&](ParkedRow row, RowPlace, bool is_copy) {
      if (!row.claimed) all.push_back(describe(row, is_copy));
      return true;
    });
  }
  std::ranges::sort(all, {}, &ParkedSession::session);
  return all;
}

bool ParkedSessions::holds(Id id) const {
  bool found = false;
  const auto note = [&](const ParkedSession& parked) {
    found |=
        parked.is_usable && parked.session == id.session() && parked.next_counter <= id.counter();
  };
  for (const auto& [row, place] : sessions_.rows().entries()) {
    if (row.state == State::kParked) note(describe(row));
  }
  if (table_) {
    table_->scan_from(id.session(), [&](ParkedRow row, RowPlace, bool is_copy) {
      if (!row.claimed) note(describe(row, is_copy));
      return row.session == id.session();
    });
  }
  return found;
}

// Removes the session table's parked rows that are of no use, and returns the lowest to claim.
SessionTable::Rows::Entry* ParkedSessions::sweep_old_rows() {
  SessionTable::Rows::Entry* lowest = nullptr;
  for (SessionTable::Rows::Entry& entry : sessions_.rows().entries()) {
    if (entry.row.state == State::kFrontier) continue;
    if (entry.row.state == State::kClaimed || !describe(entry.row).is_usable) {
      sessions_.rows().remove(entry.place);
    } else if (entry.place.committed &&
               (lowest == nullptr || entry.row.session < lowest->row.session)) {
      lowest = &entry;
    }
  }
  return lowest;
}

// A parking that can still roll back would revive its token, so it must have committed.
std::optional<ParkedSessions::Claim> ParkedSessions::claim_lowest() {
  SessionTable::Rows::Entry* old = sweep_old_rows();
  std::optional<Claim> claim;
  if (table_) {
    const std::uint64_t parkings = shared().parkings_committed;
    if (last_search.parkings_committed != parkings || last_search.table != table_->oid()) {
      last_search = {parkings, table_->oid(), 0};
    }
    table_->scan_from(last_search.resume_at, [&](ParkedRow row, RowPlace place, bool is_copy) {
      last_search.resume_at = row.session;
      if (old != nullptr && old->row.session < row.session) return false;
      const ParkedSession parked = describe(row, is_copy);
      if (!row.claimed && parked.is_usable) {
        if (!place.committed) return true;
        row.claimed = true;
        claim = {parked, table_->overwrite(place, &row)};
      }
      table_->remove(place);
      return !claim;
    });
  }
  if (claim || old == nullptr) return claim;
  old->row.state = State::kClaimed;
  claim = {describe(old->row), sessions_.rows().overwrite(*old)};
  sessions_.rows().remove(old->place);
  return claim;
}

void ParkedSessions::park(std::uint64_t session, std::uint64_t next_counter,
                          const pg_uuid_t& token) {
  const TimestampTz now = GetCurrentTimestamp();
  if (!table_) {
    sessions_.rows().insert(
        {session, next_counter, 0, now, sessions_.here(), sessions_.node().number, State::kParked});
    return;
  }
  shared();  // attaching can fail, which it must not do after the commit
  has_parked = true;
  const ParkedRow row{session,          next_counter, now,
                      sessions_.here(), token,        GetCurrentTransactionId()};
  table_->insert(&row);
}

void ParkedSessions::remove_unusable() {
  sweep_old_rows();
  if (!table_) return;
  table_->scan_from(0, [&](ParkedRow row, RowPlace place, bool is_copy) {
    if (row.claimed || !describe(row, is_copy).is_usable) table_->remove(place);
    return true;
  });
}

}  // namespace idgen
