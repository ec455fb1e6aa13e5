#include "store/sessions/high_low.hpp"

#include "pg/call.hpp"
#include "store/catalog/durability.hpp"
#include "store/sessions/parked_sessions.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {

Tap session_tap;

namespace {

// Standalone and node 0 draw the same sessions, so they share a slot.
SlotKey key_of(const SessionTable& sessions) {
  return {SlotKind::kSession, MyDatabaseId, sessions.oid(),
          static_cast<std::uint32_t>(sessions.node().number_or_zero())};
}

bool may_go_on(const SessionTable& sessions, const SlotView& view) {
  return view.cursor < view.block.latest.limit && sessions.is_live(Id{view.cursor}.session());
}

// A block is one whole session.
class FrontierMark final : public Mark {
 public:
  explicit FrontierMark(NodeNumber node) : sessions_(node, Access::kMove) {}

  SlotKey key() const override { return key_of(sessions_); }
  bool vouches_for(const SlotView& view) const override { return may_go_on(sessions_, view); }

  Position restart(Reservation& block) override {
    block.size = kCountersPerSession;
    block.since = GetCurrentTimestamp();
    return sessions_.fresh_session() * kCountersPerSession;
  }

  BlockPlan plan(Reservation& /*block*/, Position cursor, Span /*wanted*/) override {
    const Position end = (Id{cursor}.session() + 1) * kCountersPerSession;
    return {end, end};
  }

  XLogRecPtr move_to(Position limit, Reservation& /*block*/) override {
    return sessions_.move_frontier(Id{limit}.session());
  }

  void release() override { sessions_.release(); }

 private:
  SessionTable sessions_;
};

}  // namespace

std::uint64_t draw_ordinal_slowly() {
  const auto open_mark = [](NodeNumber node) { return FrontierMark(node); };
  return session_tap.draw("idgen_next()", NodeNeed::kDistinct, open_mark, kNextPosition).first;
}

std::optional<SlotView> server_session(const SessionTable& sessions) {
  const auto view = peek_slot(key_of(sessions));
  return view && may_go_on(sessions, *view) ? view : std::nullopt;
}

std::uint64_t advance_frontier(const char* caller, std::uint64_t session) {
  require_writable(caller);
  SessionTable sessions(require_node(caller, NodeNeed::kDistinct), Access::kMove);
  const XLogRecPtr lsn = sessions.move_frontier(session, session);
  if (!server_session(sessions)) drop_slots(SlotKind::kSession, sessions.oid());
  ParkedSessions parked(sessions, Access::kMove);
  parked.remove_unusable();
  parked.release();
  const std::uint64_t frontier = sessions.frontier();
  sessions.release();
  await_durable(lsn);
  return frontier;
}

void number_database(NodeNumber node) {
  // The frontier goes first, so that no standby knows the number without it.
  SessionTable sessions(node, Access::kMove);
  sessions.fresh_session();
  sessions.ensure_frontier();
  sessions.release();
  store_node(node);
}

}  // namespace idgen
