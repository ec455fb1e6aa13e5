// idgen_catalog.session as one node sees it: its frontier and its parked sessions.
#pragma once

#include "store/mark_table.hpp"
#include "store/node.hpp"

extern "C" {
#include "datatype/timestamp.h"
}

namespace idgen {

struct SessionRow {
  enum class State : char { kFrontier = 'f', kParked = 'p', kClaimed = 'c' };

  std::uint64_t session = 0;
  std::uint64_t next_counter = 0;
  std::uint64_t retired_below = 0;
  TimestampTz since = 0;
  Stamp stamp;
  std::int32_t node = NodeNumber::kStandalone;
  State state = State::kFrontier;

  static constexpr std::size_t kLength = 53;
};
static_assert(offsetof(SessionRow, state) + 1 == SessionRow::kLength);

// Each number that the database has had keeps a frontier of its own. The standalone frontier
// bounds them all, since it has passed through every session below it.
class SessionTable {
 public:
  using Entry = MarkTable<SessionRow>::Entry;

  SessionTable(NodeNumber node, Access access);

  Oid oid() const { return table_.oid(); }
  NodeNumber node() const { return node_; }
  std::uint64_t frontier() const { return frontier_; }
  TimestampTz frontier_since() const { return since_; }
  const PallocVector<Entry>& entries() const { return table_.entries(); }

  // Whether a session that was given out here may still be used.
  bool is_live(std::uint64_t session) const;
  bool is_parked(const SessionRow& row) const;

  // The frontier, or an error if the node has no session left.
  std::uint64_t fresh_session() const;

  // These change rows in place. Nothing may rest on them before the LSN is durable.
  XLogRecPtr move_frontier(std::uint64_t session, std::uint64_t retired_below = 0);
  XLogRecPtr claim(Entry& parked);

  // Gives a node that has no frontier yet its own.
  void ensure_frontier();

  // These belong to the transaction: undoing them only loses ids.
  void park(std::uint64_t session, std::uint64_t next_counter);
  std::int64_t remove_dead_rows();

  void release() { table_.release(); }

 private:
  bool limits_this_node(const SessionRow& row) const;
  std::uint64_t stored_frontier(int node) const;  // 0 if it has none
  void find_frontier();
  void step_over_numbered_ranges();

  MarkTable<SessionRow> table_;
  NodeNumber node_;
  Stamp here_ = Stamp::here();
  std::uint64_t frontier_ = 0;
  std::uint64_t standalone_frontier_ = 0;
  std::uint64_t retired_below_ = 0;
  TimestampTz since_ = 0;
  bool has_own_frontier_ = false;
  bool has_foreign_frontier_ = false;
};

}  // namespace idgen
