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

// idgen_catalog.parked, which is read through its index.
class ParkedTable : public InPlaceTable {
 public:
  explicit ParkedTable(Access access) : InPlaceTable("parked", access, ParkedRow::kLength) {}

  // In the order of sessions, from `first` on, while `visit` returns true. `is_copy` says that
  // something else than idgen inserted the row.
  void scan_from(std::uint64_t first,
                 FunctionRef<bool(ParkedRow row, RowPlace place, bool is_copy)> visit) const;

  using InPlaceTable::insert;
  using InPlaceTable::overwrite;
};

// Those of both tables. It is opened after `sessions` and released before it.
class ParkedSessions {
 public:
  ParkedSessions(SessionTable& sessions, Access access);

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

  void release();

 private:
  template <class Row>
  ParkedSession describe(const Row& row, bool is_copy = false) const;
  SessionTable::Rows::Entry* sweep_old_rows();

  SessionTable& sessions_;
  std::optional<ParkedTable> table_;  // a catalog of version 1.0 has none
};

void watch_parkings();

}  // namespace idgen
