#include "store/sequences/sequence_tap.hpp"

extern "C" {
#include "storage/lmgr.h"
#include "utils/resowner.h"
}

namespace idgen {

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

// Unlike a draw, it keeps no lock: one transaction may move more sequences than the lock table
// holds.
void advance_sequence(Oid sequence, const SequenceRequest& request, std::int64_t value) {
  SequenceFacts facts{};
  const auto open_mark = [&](NodeNumber) { return SequenceMark(sequence, request, facts); };
  const auto choose = [&](Position cursor) {
    const Position next = std::max(cursor, facts.values.index_above(value));
    return Span{next, next};
  };
  LockRelationOid(sequence, RowExclusiveLock);
  Tap().draw(request.caller, request.node_need(), open_mark, choose);
  UnlockRelationOid(sequence, RowExclusiveLock);
}

}  // namespace idgen
