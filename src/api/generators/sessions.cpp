// The high-low protocol.
#include "pg/id_datum.hpp"
#include "store/high_low.hpp"
#include "store/leases.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {

IDGEN_FUNCTION(idgen_next) {
  const ClassNumber number =
      call_site<Parsed<ClassNumber>>(fcinfo).get(fcinfo, 0, "class", read_class);
  return id_datum({draw_ordinal(), number});
}

IDGEN_FUNCTION(idgen_lease) {
  constexpr std::size_t kMaxHolder = 1024;
  const std::string_view holder = PG_ARGISNULL(0) ? "" : view_of(PG_GETARG_DATUM(0));
  require_length("holder", holder, kMaxHolder);
  const Lease lease = lease_session(DatumGetTextPP(text_datum(holder)));
  return record_datum(fcinfo,
                      std::array{UInt64GetDatum(lease.session), UInt64GetDatum(lease.next_counter),
                                 PointerGetDatum(&lease.token)});
}

IDGEN_FUNCTION(idgen_release) {
  const std::int64_t counter = DatumGetInt64(required_argument(fcinfo, 1, "next_counter"));
  PG_RETURN_BOOL(!PG_ARGISNULL(0) && release_session(*PG_GETARG_UUID_P(0), counter));
}

IDGEN_FUNCTION(idgen_advance) {
  const std::int64_t session = DatumGetInt64(required_argument(fcinfo, 0, "session"));
  require_range("session", session, 0, kSessionCount - 1);
  PG_RETURN_UINT64(advance_frontier("idgen_advance()", session));
}

IDGEN_FUNCTION(idgen_list_sessions) {
  const RowSet rows(fcinfo);
  const auto add = [&rows](std::uint64_t session, std::uint64_t counter, const char* state,
                           std::optional<Datum> holder, TimestampTz since) {
    rows.add({UInt64GetDatum(session), UInt64GetDatum(counter), text_datum(state), holder,
              TimestampTzGetDatum(since)});
  };

  const NodeState state = node_state();
  SessionTable sessions(NodeNumber{state.copied_from.value_or(state.node.number)}, Access::kRead);
  if (const auto server = server_session(sessions)) {
    const Id next{server->cursor};
    add(next.session(), next.counter(), "server", std::nullopt, server->block.since);
  }
  for (const Lease& lease : list_leases()) {
    if (!lease.stamp.same_database(Stamp::here())) continue;
    add(lease.session, lease.next_counter, "leased", PointerGetDatum(lease.holder), lease.since);
  }
  for (const auto& [row, place] : sessions.entries()) {
    if (sessions.is_parked(row))
      add(row.session, row.next_counter, "parked", std::nullopt, row.since);
  }
  add(sessions.frontier(), 0, "frontier", std::nullopt, sessions.frontier_since());
  sessions.release();
  return 0;
}

}  // namespace idgen
