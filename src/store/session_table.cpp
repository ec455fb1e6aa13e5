#include "store/session_table.hpp"

#include "store/slots.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

using State = SessionRow::State;

// The old primary may have taken sessions whose WAL never arrived. So may the primary of each
// timeline in between, which began 100 further on.
std::uint64_t sessions_to_skip(const Stamp& written, const Stamp& here) {
  constexpr std::uint64_t kPerPromotion = 100;
  if (written.same_history(here)) return 0;
  const bool ancestor = written.system_id == here.system_id && written.timeline < here.timeline;
  return kPerPromotion * (ancestor ? here.timeline - written.timeline : 1);
}

}  // namespace

SessionTable::SessionTable(NodeNumber node, Access access)
    : table_("session", access), node_(node) {
  find_frontier();
  // Data came from elsewhere, and may hold ids of the session that the server is using.
  if (has_foreign_frontier_ && access == Access::kMove) drop_slots(SlotKind::kSession, oid());
}

bool SessionTable::limits_this_node(const SessionRow& row) const {
  return row.state == State::kFrontier &&
         (row.node == node_.number || row.node == NodeNumber::kStandalone);
}

// A restore brings a second row. The one made here shows that there was no promotion.
std::uint64_t SessionTable::stored_frontier(int node) const {
  std::uint64_t highest = 0;
  std::uint64_t skip = UINT64_MAX;
  for (const Entry& entry : entries()) {
    if (entry.row.state != State::kFrontier || entry.row.node != node) continue;
    highest = std::max(highest, entry.row.session);
    skip = std::min(skip, sessions_to_skip(entry.row.stamp, here_));
  }
  return highest == 0 ? 0 : std::min(highest + skip, kSessionCount);
}

void SessionTable::find_frontier() {
  for (const Entry& entry : entries()) {
    if (!limits_this_node(entry.row)) continue;
    since_ = std::max(since_, entry.row.since);
    retired_below_ = std::max(retired_below_, entry.row.retired_below);
    has_foreign_frontier_ |= !entry.row.stamp.is(here_);
  }
  const std::uint64_t own = stored_frontier(node_.number);
  has_own_frontier_ = own != 0;
  standalone_frontier_ = stored_frontier(NodeNumber::kStandalone);
  if (standalone_frontier_ == 0 && own == 0) table_.report_missing_mark();

  frontier_ = std::max({own, standalone_frontier_, node_.first_session()});
  if (!node_.is_numbered()) step_over_numbered_ranges();
  frontier_ = std::min(frontier_, node_.end_session());
}

// A transaction may have drawn under a number and then rolled the number back.
void SessionTable::step_over_numbered_ranges() {
  for (std::uint64_t before = 0; before != frontier_;) {
    before = frontier_;
    for (const Entry& entry : entries()) {
      if (entry.row.state == State::kFrontier &&
          NodeNumber{entry.row.node}.first_session() <= frontier_) {
        frontier_ = std::max(frontier_, entry.row.session);
      }
    }
  }
}

bool SessionTable::is_live(std::uint64_t session) const {
  return session >= std::max(retired_below_, node_.first_session()) && session < frontier_;
}

// A row from another timeline or database may have been claimed there.
bool SessionTable::is_parked(const SessionRow& row) const {
  return row.state == State::kParked && row.stamp.is(here_) && is_live(row.session);
}

std::uint64_t SessionTable::fresh_session() const {
  if (frontier_ < node_.end_session()) return frontier_;
  if (!node_.is_numbered()) {
    ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
            errmsg("all sessions of this database are used up"));
  }
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("all sessions of node %d are used up", node_.number),
          errhint("Give the database a higher, unused number with idgen_set_node."));
  pg_unreachable();
}

XLogRecPtr SessionTable::move_frontier(std::uint64_t session, std::uint64_t retired_below) {
  if (!has_own_frontier_) {
    if (!node_.is_numbered()) table_.report_missing_mark();
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("node %d has no frontier", node_.number),
            errhint("Run idgen_set_node(%d), then idgen_catch_up().", node_.number));
  }
  if (session > frontier_) since_ = GetCurrentTimestamp();
  frontier_ = std::max(frontier_, session);
  retired_below_ = std::max(retired_below_, retired_below);

  XLogRecPtr lsn = InvalidXLogRecPtr;
  for (Entry& entry : entries()) {
    if (!limits_this_node(entry.row)) continue;
    if (entry.row.node == node_.number) {
      entry.row = {frontier_, 0, retired_below_, since_, here_, node_.number};
    } else if (entry.row.stamp.is(here_)) {
      continue;
    } else {
      entry.row.session = standalone_frontier_;
      entry.row.stamp = here_;
    }
    lsn = table_.overwrite(entry);
  }
  return lsn;
}

XLogRecPtr SessionTable::claim(Entry& parked) {
  parked.row.state = State::kClaimed;
  return table_.overwrite(parked);
}

void SessionTable::ensure_frontier() {
  if (has_own_frontier_) return;
  table_.insert_permanently({frontier_, 0, 0, GetCurrentTimestamp(), here_, node_.number});
}

void SessionTable::park(std::uint64_t session, std::uint64_t next_counter) {
  table_.insert(
      {session, next_counter, 0, GetCurrentTimestamp(), here_, node_.number, State::kParked});
}

std::int64_t SessionTable::remove_dead_rows() {
  std::int64_t unclaimed = 0;
  for (const Entry& entry : entries()) {
    if (entry.row.state == State::kFrontier || is_parked(entry.row)) continue;
    table_.remove(entry.place);
    if (entry.row.state == State::kParked) ++unclaimed;
  }
  return unclaimed;
}

}  // namespace idgen
