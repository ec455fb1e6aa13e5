// idgen_catalog.session as one node sees it: its frontier, and which sessions below it are live.
#pragma once

#include "store/catalog/mark_table.hpp"
#include "store/catalog/stamp.hpp"
#include "store/nodes/node.hpp"

extern "C" {
#include "datatype/timestamp.h"
}

namespace idgen {

struct SessionRow {
  std::uint64_t session = 0;
  // The sessions below this may have ids that a restore brought. Its column is next_counter.
  std::uint64_t restored_below = 0;
  std::uint64_t retired_below = 0;
  TimestampTz since = 0;
  Stamp stamp;
  std::int32_t node = NodeNumber::kStandalone;
  char state = 'f';

  static constexpr std::size_t kLength = 53;

  bool is_frontier() const { return state == 'f'; }
  bool is_live() const { return stamp.system_id != 0; }
  SessionRow as_absorbed() const {
    return {session, restored_below, retired_below, since, {}, node, state};
  }
};
static_assert(offsetof(SessionRow, state) + 1 == SessionRow::kLength);

// Each number that the database has had keeps a frontier of its own. The standalone frontier
// bounds them all, since it has passed through every session below it.
class SessionTable {
 public:
  SessionTable(NodeNumber node, Access access);

  Oid oid() const { return table_.oid(); }
  NodeNumber node() const { return node_; }
  const Stamp& here() const { return here_; }
  std::uint64_t frontier() const { return frontier_; }
  TimestampTz frontier_since() const { return since_; }

  // Whether a session that was given out here may still be used.
  bool is_live(std::uint64_t session) const;

  // Whether a restore may have brought ids of a session that had been given out here.
  bool was_restored_over(std::uint64_t session) const { return session < restored_below_; }

  // The frontier, or an error if the node has no session left.
  std::uint64_t fresh_session() const;

  // In place. Nothing may rest on it before the LSN is durable.
  XLogRecPtr move_frontier(std::uint64_t session, std::uint64_t retired_below = 0);

  // Gives a node that has no frontier yet its own.
  void ensure_frontier();

  void release() { table_.release(); }

 private:
  using Rows = MarkTable<SessionRow>;

  // All frontier rows of one node as one, stamped here. Its session is 0 if there are none.
  SessionRow merged_frontier(int node) const;
  bool has_foreign_frontier(int node) const;
  void absorb_arrivals();
  void step_over_numbered_ranges();

  Rows table_;
  NodeNumber node_;
  Stamp here_ = Stamp::here();
  std::uint64_t frontier_ = 0;
  std::uint64_t retired_below_ = 0;
  std::uint64_t restored_below_ = 0;
  TimestampTz since_ = 0;
  bool has_own_frontier_ = false;
};

}  // namespace idgen
