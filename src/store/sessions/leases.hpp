// Sessions that applications hold.
#pragma once

#include "store/sessions/session_table.hpp"

extern "C" {
#include "utils/uuid.h"
}

namespace idgen {

struct Lease {
  std::uint64_t session;
  std::uint64_t next_counter;
  pg_uuid_t token;
  text* holder;
  TimestampTz since;
  Stamp stamp;
  ItemPointerData row;
};

Lease lease_session(text* holder);
bool release_session(const pg_uuid_t& token, std::int64_t next_counter);

// Every recorded lease, those that came from another database too.
PallocVector<Lease> list_leases();

void forget_leases_below(std::uint64_t session);

}  // namespace idgen
