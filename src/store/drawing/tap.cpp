#include "store/drawing/tap.hpp"

#include "pg/call.hpp"
#include "store/catalog/durability.hpp"

extern "C" {
#include "pgstat.h"
}

namespace idgen {
namespace {

void reserve(Mark& mark, SlotView& view, Span wanted) {
  Reservation& block = view.block;
  const BlockPlan plan = mark.plan(block, view.cursor, wanted);
  if (plan.limit > block.latest.limit) {
    block.earlier = block.latest;
    block.latest = {plan.limit, mark.move_to(plan.limit, block)};
    ++block.refills;
    if (wanted.end <= block.earlier.limit) flush_in_background(block.latest.lsn);
  }
  block.refill_at = plan.refill_at;
}

}  // namespace

std::uint64_t Tap::prepare(const char* caller, NodeNeed need) {
  version_ = 0;
  CHECK_FOR_INTERRUPTS();
  require_writable_leader(caller);
  const std::uint64_t version = catalog_version();
  node_ = require_node(caller, need);
  return version;
}

std::optional<Span> Tap::draw_through(Mark& mark, SpanChooser choose) {
  SlotView view = open_slot(mark.key(), [&mark](const SlotKey& key, Position cursor) {
    mark.note_eviction(key, cursor);
  });
  Reservation& block = view.block;
  const bool restart = !view.filled || !mark.vouches_for(view);
  if (restart) {
    [[maybe_unused]] const Position last_cursor = view.cursor;
    view.cursor = mark.restart(block);
    // Invariant 4. Only a sequence can be moved back from outside.
    Assert(!view.filled || view.key.kind == SlotKind::kSequence || view.cursor >= last_cursor);
    block.earlier = block.latest = {view.cursor, InvalidXLogRecPtr};
    block.refill_at = view.cursor;
  }

  const Span wanted = choose(view.cursor);
  const Position allowance = mark.allowance(block, wanted);
  const bool too_early = wanted.end > allowance;
  // A move must be stored even if a new block happens to start beyond its target.
  const bool only_moves = wanted.first == wanted.end;
  if (!too_early && (only_moves || wanted.end > block.refill_at)) reserve(mark, view, wanted);

  // The span is taken before the wait, so that callers share one flush and none starves.
  std::optional<Span> span;
  if (publish_slot(view, restart)) {
    slot_ = view.slot;
    generation_ = view.generation;
    offset_ = view.offset;
    span = take_below(std::min(block.latest.limit, allowance), choose);
  }
  mark.release();
  if (too_early && !span) nap(1, PG_WAIT_EXTENSION);
  if (!span) return std::nullopt;

  const LoggedLimit& logged =
      !only_moves && span->end <= block.earlier.limit ? block.earlier : block.latest;
  if (await_durable(logged.lsn) && slot_->ticket.generation() == generation_) ++slot_->waits;
  Assert(span->end <= logged.limit && !XLogNeedsFlush(logged.lsn));  // invariant 1
  limit_ = std::min({logged.limit, block.refill_at, allowance});
  commit_level_ = std::max<int>(synchronous_commit, SYNCHRONOUS_COMMIT_LOCAL_FLUSH);
  return span;
}

}  // namespace idgen
