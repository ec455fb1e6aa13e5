// Sessions that were released with counters to spare, for the next lease.
#pragma once

#include "store/sessions/session_table.hpp"

extern "C" {
#include "utils/uuid.h"
}

namespace idgen {

struct ParkedSession {
  std::uint64_t session;
  std::uint64_t next_counter;
  TimestampTz since;
  // False if it is retired, or was parked on another timeline or in another database, where it may
  // have been claimed.
  bool is_usable;
};

struct ParkedRow {
  std::uint64_t session = 0;
  std::uint64_t next_counter = 0;
  TimestampTz since = 0;
  Stamp stamp;
  pg_uuid_t token{};
  TransactionId parked_by = InvalidTransactionId;
  bool claimed = false;

  static constexpr std::size_t kLength = 61;
};
static_assert(offsetof(ParkedRow, claimed) + 1 == ParkedRow::kLength);

// idgen_catalog.parked, which is read through its index. It is opened after `sessions` and released
// before it.
class ParkedSessions : private InPlaceTable {
 public:
  ParkedSessions(const SessionTable& sessions, Access access)
      : InPlaceTable("parked", access, ParkedRow::kLength), sessions_(sessions) {}

  // All that are not claimed, by session.
  PallocVector<ParkedSession> list() const;

  // Whether a lease could yet be given this id's place in its session.
  bool holds(Id id) const;

  // In place. Nothing may rest on the claim before the LSN is durable.
  struct Claim {
    ParkedSession parked;
    XLogRecPtr lsn;
  };
  std::optional<Claim> claim_lowest();

  // These belong to the transaction: undoing them only loses ids.
  void park(std::uint64_t session, std::uint64_t next_counter, const pg_uuid_t& token);
  void remove_unusable();

  using InPlaceTable::release;

 private:
  struct Entry {
    ParkedRow row;
    RowPlace place;
    ParkedSession parked;
  };

  // In the order of sessions, from `first` on, while `visit` returns true.
  void scan_from(std::uint64_t first, FunctionRef<bool(Entry)> visit) const;

  const SessionTable& sessions_;
};

void watch_parkings();

}  // namespace idgen
