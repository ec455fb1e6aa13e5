// An ordinary sequence as a mark. A position is an index into its Progression.
#pragma once

#include "core/progression.hpp"
#include "store/tap.hpp"

extern "C" {
#include "storage/buf_internals.h"
#include "storage/bufmgr.h"
#include "utils/acl.h"
}

namespace idgen {

enum class SequenceUse : std::uint8_t { kCounter, kSerial };

struct SequenceRequest {
  const char* caller;
  SequenceUse use;
  AclMode privileges;  // any one of them; none if the caller has checked
};

// Notices, with no lock or pin, that a sequence's page has changed. setval sends no invalidation,
// but it writes WAL, and so does the first nextval after a reservation.
class PageWatch {
 public:
  void remember(Buffer buffer);

  // While the buffer bears the page's tag, it holds the page's latest state. If it loses the page
  // after that test, what it holds instead has another LSN.
  bool unchanged() const {
    if ((pg_atomic_read_u32(&header_->state) & BM_VALID) == 0) return false;
    pg_read_barrier();
    if (std::memcmp(&header_->tag, &tag_, sizeof tag_) != 0) return false;
    pg_read_barrier();
    return std::memcmp(page_, &lsn_, sizeof lsn_) == 0;
  }

 private:
  BufferDesc* header_ = nullptr;
  const char* page_ = nullptr;
  BufferTag tag_{};
  PageXLogRecPtr lsn_{};
};

// What a connection keeps of a sequence between draws.
struct SequenceFacts {
  Progression values;
  PageWatch page;
  NameData name;
};

class SequenceMark final : public Mark {
 public:
  // The caller holds RowExclusiveLock. Brings `facts` up to date.
  SequenceMark(Oid sequence, const SequenceRequest& request, SequenceFacts& facts);

  SlotKey key() const override;
  bool vouches_for(const SlotView& view) const override;
  Position restart(Reservation& block) override;
  BlockPlan plan(Reservation& block, Position cursor, Span wanted) override;
  XLogRecPtr move_to(Position limit, Reservation& block) override;
  void release() override;

 private:
  Position ceiling_for(Span wanted) const;

  Relation sequence_;
  Buffer buffer_ = InvalidBuffer;
  std::int64_t max_value_ = 0;
  SequenceUse use_;
  SequenceFacts* facts_;
};

// A sequence as an onlooker sees it.
struct SequenceState {
  Progression values;
  Position mark;  // the first position that is not reserved
  Position next;  // the position that the next call would get
  std::optional<SlotView> slot;
};

// Empty if the relation is gone, or is no sequence that idgen can draw from.
std::optional<SequenceState> inspect_sequence(Oid oid);

}  // namespace idgen
