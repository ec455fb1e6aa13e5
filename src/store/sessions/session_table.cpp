#include "store/sessions/session_table.hpp"

#include "store/drawing/slots.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

auto frontier_of(int node) {
  return [node](const SessionRow& row) { return row.is_frontier() && row.node == node; };
}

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
  if (access == Access::kMove) {
    absorb_arrivals();
    // A new database can have the OID of a dropped one, and so find its slot.
    if (has_foreign_frontier(node.number)) drop_slots(SlotKind::kSession, oid());
  }

  const SessionRow standalone = merged_frontier(NodeNumber::kStandalone);
  const SessionRow own = merged_frontier(node.number);
  has_own_frontier_ = own.session != 0;
  if (standalone.session == 0 && !has_own_frontier_) table_.report_missing_mark();

  frontier_ = std::max({own.session, standalone.session, node.first_session()});
  if (!node.is_numbered()) step_over_numbered_ranges();
  frontier_ = std::min(frontier_, node.end_session());
  retired_below_ = std::min(std::max(own.retired_below, standalone.retired_below), frontier_);
  restored_below_ = std::max(own.restored_below, standalone.restored_below);
  since_ = std::max(own.since, standalone.since);
}

SessionRow SessionTable::merged_frontier(int node) const {
  const auto belongs = frontier_of(node);
  SessionRow merged{.stamp = here_, .node = node};
  // This database's own row tells whether there was a promotion. A clone has only others' rows.
  std::uint64_t own_skip = UINT64_MAX;
  std::uint64_t other_skip = UINT64_MAX;
  for (const auto& [row, place] : table_.entries()) {
    if (!belongs(row)) continue;
    merged.session = std::max(merged.session, row.session);
    merged.restored_below = std::max(merged.restored_below, row.restored_below);
    merged.retired_below = std::max(merged.retired_below, row.retired_below);
    merged.since = std::max(merged.since, row.since);
    std::uint64_t& skip = row.stamp.same_database(here_) ? own_skip : other_skip;
    skip = std::min(skip, sessions_to_skip(row.stamp, here_));
  }
  if (merged.session == 0) return merged;
  const std::uint64_t skip = own_skip != UINT64_MAX ? own_skip : other_skip;
  merged.session = std::min(merged.session + skip, kSessionCount);

  // The rows that came with the second frontier may hold ids of any session in use here.
  // So may those that came with the only one, if this database's own was deleted for them.
  if (own_skip == UINT64_MAX) merged.retired_below = merged.session;
  if (table_.has_arrival(belongs)) {
    merged.retired_below = merged.session;
    merged.restored_below = std::min(merged.session, kCountersPerSession - 1);
  }
  return merged;
}

bool SessionTable::has_foreign_frontier(int node) const {
  return std::ranges::any_of(table_.entries(), [&](const Rows::Entry& entry) {
    return frontier_of(node)(entry.row) && entry.row.is_live() && !entry.row.stamp.is(here_);
  });
}

// For every node at once, since the database may yet take another's number.
void SessionTable::absorb_arrivals() {
  std::array<std::uint8_t, kNodeCount + 1> live_rows{};
  // By index, since storing may add an entry.
  for (std::size_t i = 0, count = table_.entries().size(); i < count; ++i) {
    const SessionRow row = table_.entries().begin()[i].row;
    if (!row.is_frontier() || !row.is_live()) continue;
    if (row.node < NodeNumber::kStandalone || row.node >= kNodeCount) continue;
    if (++live_rows[row.node + 1] != 2) continue;
    drop_slots(SlotKind::kSession, oid());
    table_.store(merged_frontier(row.node), frontier_of(row.node));
  }
}

// A transaction may have drawn under a number and then rolled the number back.
void SessionTable::step_over_numbered_ranges() {
  for (std::uint64_t before = 0; before != frontier_;) {
    before = frontier_;
    for (const auto& [row, place] : table_.entries()) {
      if (row.is_frontier() && NodeNumber{row.node}.first_session() <= frontier_) {
        frontier_ = std::max(frontier_, row.session);
      }
    }
  }
}

bool SessionTable::is_live(std::uint64_t session) const {
  return session >= std::max(retired_below_, node_.first_session()) && session < frontier_;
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
  Assert(frontier_ >=
         std::min(merged_frontier(node_.number).session, node_.end_session()));  // invariant 2
  session = std::min(session, node_.end_session());
  if (session > frontier_) since_ = GetCurrentTimestamp();
  frontier_ = std::max(frontier_, session);
  retired_below_ = std::clamp(retired_below, retired_below_, frontier_);

  // After a promotion its skip is stored too, or it would be taken anew from an old value.
  if (node_.is_numbered() && has_foreign_frontier(NodeNumber::kStandalone)) {
    table_.store(merged_frontier(NodeNumber::kStandalone), frontier_of(NodeNumber::kStandalone));
  }
  return table_.store({frontier_, restored_below_, retired_below_, since_, here_, node_.number},
                      frontier_of(node_.number));
}

void SessionTable::ensure_frontier() {
  if (has_own_frontier_) return;
  table_.store({frontier_, 0, 0, GetCurrentTimestamp(), here_, node_.number},
               frontier_of(node_.number));
}

}  // namespace idgen
