// The high-low protocol.
#include "pg/id_datum.hpp"
#include "pg/parsed.hpp"
#include "store/sessions/high_low.hpp"
#include "store/sessions/leases.hpp"
#include "store/sessions/parked_sessions.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

// The class, plus one.
pg_noinline std::uintptr_t note_class(FunctionCallInfo fcinfo) {
  const std::uintptr_t note = read_class(text_argument(fcinfo, 0, "class")) + 1;
  note_literals(fcinfo, 0, 1, note);
  return note;
}

}  // namespace

IDGEN_FUNCTION(idgen_next) {
  const std::uintptr_t note = likely(note_of(fcinfo) != 0) ? note_of(fcinfo) : note_class(fcinfo);
  return id_datum({draw_ordinal(), static_cast<ClassNumber>(note - 1)});
}

IDGEN_FUNCTION(idgen_lease) {
  constexpr std::size_t kMaxHolder = 1024;
  const std::string_view holder =
      PG_ARGISNULL(0) ? "" : text_argument(fcinfo, 0, "holder", kMaxHolder);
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
  require_writable("idgen_advance()");
  const std::uint64_t end = require_node("idgen_advance()", NodeNeed::kDistinct).end_session();
  if (static_cast<std::uint64_t>(session) >= end) {
    ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
            errmsg("session " INT64_FORMAT " is beyond this node's last, " UINT64_FORMAT, session,
                   end - 1));
  }
  PG_RETURN_UINT64(advance_frontier("idgen_advance()", session));
}

IDGEN_FUNCTION(idgen_list_sessions) {
  const RowSet rows(fcinfo);
  const auto add = [&rows](std::uint64_t session, std::uint64_t counter, const char* state,
                           std::optional<Datum> holder, TimestampTz since) {
    rows.add({UInt64GetDatum(session), UInt64GetDatum(counter), text_datum(state), holder,
              TimestampTzGetDatum(since)});
  };

  SessionTable sessions(node_state().own_or_original(), Access::kRead);
  if (const auto server = server_session(sessions)) {
    const Id next{server->cursor};
    add(next.session(), next.counter(), "server", std::nullopt, server->block.since);
  }
  for (const Lease& lease : list_leases()) {
    if (!lease.stamp.same_database(Stamp::here())) continue;
    add(lease.session, lease.next_counter, "leased", PointerGetDatum(lease.holder), lease.since);
  }
  ParkedSessions parked(sessions, Access::kRead);
  for (const ParkedSession& one : parked.list()) {
    if (one.is_usable) add(one.session, one.next_counter, "parked", std::nullopt, one.since);
  }
  parked.release();
  add(sessions.frontier(), 0, "frontier", std::nullopt, sessions.frontier_since());
  sessions.release();
  return 0;
}

}  // namespace idgen
