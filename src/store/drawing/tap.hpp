// The one mechanism under every generator with stored state: hand out positions from shared
// memory, and keep a durable mark ahead of them. docs/internals.md argues why it holds.
#pragma once

#include "core/function_ref.hpp"
#include "store/catalog/catalog_version.hpp"
#include "store/drawing/slots.hpp"
#include "store/nodes/node.hpp"

extern "C" {
#include "access/xact.h"
}

namespace idgen {

inline constexpr Position kNoLimit = UINT64_MAX;

struct BlockPlan {
  Position limit;      // at least the end of the wanted span
  Position refill_at;  // from there up to the limit
};

// A generator's stored high-water mark, locked against other movers until release().
class Mark {
 public:
  virtual SlotKey key() const = 0;

  // Called, with a set of slots locked, for a generator of this kind that loses its slot.
  virtual void note_eviction(const SlotKey& /*key*/, Position /*cursor*/) const {}

  // Whether the block in memory may go on.
  virtual bool vouches_for(const SlotView& view) const = 0;

  // The first position of a new block: one that was never handed out.
  virtual Position restart(Reservation& block) = 0;

  // How far drawing may go at this moment, whatever is reserved.
  virtual Position allowance(Reservation& /*block*/, Span /*wanted*/) { return kNoLimit; }

  // Raises an error if the generator cannot give `wanted`.
  virtual BlockPlan plan(Reservation& block, Position cursor, Span wanted) = 0;

  virtual XLogRecPtr move_to(Position limit, Reservation& block) = 0;
  virtual void release() = 0;

 protected:
  ~Mark() = default;
};

// What a caller wants, given the next free position. It may be asked several times for one draw,
// and must not touch the database.
using SpanChooser = FunctionRef<Span(Position cursor)>;

inline constexpr auto kNextPosition = [](Position cursor) { return Span{cursor, cursor + 1}; };

// One connection's access to one generator. Its limit covers only what this connection has seen
// to be durable, so a caller with synchronous_commit off excuses nobody else.
class Tap {
 public:
  // The fast path: one compare-and-swap.
  template <class Choose>
  std::optional<Span> take(const Choose& choose) const {
    if (unlikely(version_ != catalog_version() || XactReadOnly ||
                 synchronous_commit > commit_level_)) {
      return std::nullopt;
    }
    return take_below(limit_, choose);
  }

  // The slow path. `open_mark(node)` returns the generator's Mark, checked and locked.
  template <class OpenMark, class Choose>
  pg_noinline Span draw(const char* caller, NodeNeed need, const OpenMark& open_mark,
                        const Choose& choose) {
    for (;;) {
      const std::uint64_t version = prepare(caller, need);
      auto mark = open_mark(node_);
      static_assert(std::is_trivially_destructible_v<decltype(mark)>);
      if (const auto span = draw_through(mark, SpanChooser(choose))) {
        version_ = version;
        return *span;
      }
    }
  }

  // As of the last draw.
  NodeNumber node() const { return node_; }

 private:
  template <class Choose>
  std::optional<Span> take_below(Position limit, const Choose& choose) const {
    return slot_->ticket.take(generation_, offset_, limit, [&](Position cursor) {
      const Span span = choose(cursor);
      Assert(span.first >= cursor && span.end >= span.first);  // invariant 3
      return span;
    });
  }

  std::uint64_t prepare(const char* caller, NodeNeed need);
  std::optional<Span> draw_through(Mark& mark, SpanChooser choose);

  std::uint64_t version_ = 0;  // 0 while the rest is not to be trusted
  Slot* slot_ = nullptr;
  std::uint64_t generation_ = 0;
  std::uint64_t offset_ = 0;
  Position limit_ = 0;
  int commit_level_ = 0;
  NodeNumber node_;
};

}  // namespace idgen
