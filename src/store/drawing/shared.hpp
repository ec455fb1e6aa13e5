// The one segment of shared memory, made on first use. All of it may be lost at any time: that
// only skips ids.
#pragma once

#include "core/pace.hpp"
#include "core/ticket.hpp"
#include "pg/server.hpp"

extern "C" {
#include "datatype/timestamp.h"
#include "storage/lwlock.h"
}

namespace idgen {

enum class SlotKind : std::uint32_t { kFree, kSession, kSnowflake, kSequence };

struct SlotKey {
  SlotKind kind = SlotKind::kFree;
  Oid database = InvalidOid;
  Oid relation = InvalidOid;  // the sequence, or the table that holds the mark
  std::uint32_t shape = 0;    // with `variant`, tells apart the generators under one mark
  std::uint64_t variant = 0;

  friend bool operator==(const SlotKey&, const SlotKey&) = default;
};

// The positions below `limit` may be handed out once `lsn` is durable.
struct LoggedLimit {
  Position limit = 0;
  XLogRecPtr lsn = InvalidXLogRecPtr;
};

// A sequence's page as idgen left it. Any difference means that someone else has moved it.
struct SequenceWitness {
  XLogRecPtr lsn = InvalidXLogRecPtr;
  std::int64_t last_value = 0;
  Oid file = InvalidOid;
  bool is_called = false;

  friend bool operator==(const SequenceWitness&, const SequenceWitness&) = default;
};

// What a generator has reserved. Changed only by the holder of its mark's lock.
struct Reservation {
  LoggedLimit earlier;
  LoggedLimit latest;
  Position refill_at = 0;  // drawing past this reserves the next block
  std::uint64_t size = 0;
  std::uint64_t refills = 0;

  // Sessions only.
  TimestampTz since = 0;

  // Sequences only.
  SequenceWitness witness;
  Position drawn_from = 0;
  std::int64_t refilled_at_micros = 0;
  bool serial = false;

  // Snowflakes only.
  Pace pace;
};

struct Slot {
  alignas(PG_CACHE_LINE_SIZE) Ticket ticket;
  std::atomic<std::uint64_t> waits{0};

  // Under the set's lock.
  alignas(64) SlotKey key;
  std::uint64_t offset = 0;  // the next position, less the ticket's number
  std::uint64_t last_used = 0;
  bool filled = false;
  Reservation block;
};

// A key can live in one set only, where it evicts the slot that was used least recently.
struct SlotSet {
  LWLock lock;
  std::uint64_t uses = 0;
  std::array<Slot, 16> slots;
};

struct Shared {
  // Apart, so that no crowd of sequences or layouts can evict a session.
  std::array<SlotSet, 128> session_sets;
  std::array<SlotSet, 64> snowflake_sets;
  std::array<SlotSet, 512> sequence_sets;

  alignas(PG_CACHE_LINE_SIZE) std::atomic<std::uint64_t> last_uuid7_tick{0};
  alignas(PG_CACHE_LINE_SIZE) std::atomic<std::uint64_t> catalog_commits{0};

  alignas(
      PG_CACHE_LINE_SIZE) std::array<std::atomic<std::int64_t>, 1021> snowflakes_evicted_until{};
  std::uint64_t memory_id = 0;  // random: tells this start of the server from others
  int lock_tranche = 0;
  std::atomic<std::uint64_t> parkings_committed{0};

  std::span<SlotSet> sets_for(SlotKind kind) {
    if (kind == SlotKind::kSession) return session_sets;
    if (kind == SlotKind::kSnowflake) return snowflake_sets;
    return sequence_sets;
  }
};

// Until the server restarts, connections with an earlier library use the same segment. Nothing in
// it may move, and what is new must work from zero.
static_assert(PG_CACHE_LINE_SIZE != 128 || sizeof(Shared) == 2'982'144);

extern Shared* attached_memory;
Shared& attach_shared_memory();

inline Shared& shared() {
  return likely(attached_memory != nullptr) ? *attached_memory : attach_shared_memory();
}

// For shared_preload_libraries, which is optional.
void request_shared_memory();

}  // namespace idgen
