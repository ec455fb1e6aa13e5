// The server's own session, and the frontier's administration.
#pragma once

#include "store/drawing/tap.hpp"
#include "store/sessions/session_table.hpp"

namespace idgen {

extern Tap session_tap;
std::uint64_t draw_ordinal_slowly();

// A position is an id's ordinal.
inline std::uint64_t draw_ordinal() {
  const auto span = session_tap.take(kNextPosition);
  return likely(span.has_value()) ? span->first : draw_ordinal_slowly();
}

// The server's session, if it holds one that it may go on with.
std::optional<SlotView> server_session(const SessionTable& sessions);

// Retires every session below `session`, the server's and parked ones too. Returns the frontier.
std::uint64_t advance_frontier(const char* caller, std::uint64_t session);

void number_database(NodeNumber node);

}  // namespace idgen
