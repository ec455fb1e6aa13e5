#include "store/sequences/sequence_tap.hpp"

#include "pg/call.hpp"
#include "store/sequences/last_key.hpp"

extern "C" {
#include "storage/lmgr.h"
#include "utils/resowner.h"
}

namespace idgen {

SequenceTap& SequenceTap::turn_to(Oid sequence) {
  *this = {};
  sequence_ = sequence;
  return *this;
}

// As with nextval, the lock lasts until the top transaction ends. It keeps ALTER SEQUENCE out, and
// taking it reads the invalidations of one that has just committed.
void SequenceTap::lock() {
  // A standby would refuse the lock with a message of its own.
  if (XactReadOnly) return;
  ResourceOwner owner = CurrentResourceOwner;
  CurrentResourceOwner = TopTransactionResourceOwner;
  LockRelationOid(sequence_, RowExclusiveLock);
  CurrentResourceOwner = owner;
  transaction_ = current_local_transaction();
}

Span SequenceTap::draw_slowly(const SequenceRequest& request, SpanChooser choose) {
  request_ = nullptr;
  const std::uint64_t seen = invalidations_seen;
  if (request.use == SequenceUse::kCounter && keyed_as_of_ != seen) {
    keyed_table_ = table_keyed_by(sequence_);
    keyed_as_of_ = seen;
  }
  const auto open_mark = [&](NodeNumber) { return SequenceMark(sequence_, request, facts_); };
  const Span span = tap_.draw(request.caller, request.node_need(), open_mark, choose);
  request_ = &request;
  user_ = GetUserId();
  return span;
}

// Unlike a draw, it keeps no lock: one transaction may move more sequences than the lock table
// holds.
std::int64_t advance_sequence(Oid sequence, const SequenceRequest& request, std::int64_t value) {
  SequenceFacts facts{};
  const auto open_mark = [&](NodeNumber) { return SequenceMark(sequence, request, facts); };
  const auto choose = [&](Position cursor) {
    require_range("value", value, PG_INT64_MIN, facts.max_value);
    const Position next = std::max(cursor, facts.values.index_above(value));
    return Span{next, next};
  };
  require_writable(request.caller);
  LockRelationOid(sequence, RowExclusiveLock);
  const Span span = Tap().draw(request.caller, request.node_need(), open_mark, choose);
  UnlockRelationOid(sequence, RowExclusiveLock);
  return facts.values.value_before(span.end);
}

}  // namespace idgen
