// An ordinary sequence as a mark. A position is an index into its Progression.
#pragma once

#include "core/page_watch.hpp"
#include "core/progression.hpp"
#include "store/drawing/tap.hpp"

extern "C" {
#include "catalog/pg_sequence.h"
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

  NodeNeed node_need() const {
    return use == SequenceUse::kSerial ? NodeNeed::kCoordinator : NodeNeed::kAny;
  }
};

// A shared buffer, for a PageWatch.
struct BufferFrame {
  using Tag = BufferTag;
  using Lsn = PageXLogRecPtr;

  bool is_valid() const { return (read_atomic(&header->state) & BM_VALID) != 0; }
  const Tag& tag() const { return header->tag; }
  const Lsn& lsn() const { return page->pd_lsn; }

  BufferDesc* header;
  PageHeader page;
};

// What a connection keeps of a sequence between draws.
struct SequenceFacts {
  Progression values;
  std::int64_t max_value;
  // setval sends no invalidation, but it writes WAL, as does the first nextval after a reservation.
  PageWatch<BufferFrame> page;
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
  SequenceUse use_;
  SequenceFacts* facts_;
};

bool has_default_options(const FormData_pg_sequence& options);

// Any sequence, as it was declared.
struct SequenceDefinition {
  FormData_pg_sequence options;
  bool is_unlogged;
  std::int64_t last_value;  // the start, where it cannot be read
  bool is_called = false;
};

// Empty if the relation is gone, or is no sequence.
std::optional<SequenceDefinition> read_definition(Oid oid);

// A sequence as an onlooker sees it.
struct SequenceState {
  Progression values;
  Position next;  // the position that the next call would get
  std::optional<SlotView> slot;
};

// Empty if the relation is gone, or is no sequence that idgen can draw from.
std::optional<SequenceState> inspect_sequence(Oid oid);

}  // namespace idgen
