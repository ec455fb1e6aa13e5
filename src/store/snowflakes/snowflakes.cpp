#include "store/snowflakes/snowflakes.hpp"

#include "pg/formats.hpp"
#include "store/drawing/random.hpp"
#include "store/snowflakes/snowflake_clock.hpp"

namespace idgen {
namespace {

// After a quick restart ids are at most this far ahead of the clock, bursts aside.
constexpr std::int64_t kReservedMs = 1000;

Position first_position_from(const Layout& layout, std::int64_t unix_ms) {
  return layout.position_at(unix_ms + layout.tick_ms - 1);
}

ClockReading read_clocks() { return {wall_ms(), monotonic_micros() / 1000}; }

class ClockMark final : public Mark {
 public:
  ClockMark(const Layout& layout, NodeNumber node, bool moves_ahead)
      : layout_(layout), clock_(layout, Access::kMove) {
    if (static_cast<std::uint64_t>(node.number_or_zero()) > layout.node_mask()) {
      ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
              errmsg("node %d does not fit in the %d node bits of layout \"%s\"", node.number,
                     layout.node_bits, name()),
              errhint("Use a layout with more node bits, or a lower number."));
    }
    if (moves_ahead) clock_.take_own_mark();
  }

  SlotKey key() const override { return clock_.key(); }

  void note_eviction(const SlotKey& key, Position cursor) const override {
    SnowflakeClock::note_eviction(key, cursor);
  }

  bool vouches_for(const SlotView& view) const override {
    // One that has reserved nothing yet is still waiting for its first tick.
    return view.block.refills == 0 ||
           layout_.time_of(view.block.latest.limit) <= clock_.reserved_until();
  }

  Position restart(Reservation& block) override {
    if (clock_.has_own_mark()) clock_.drop_shared_slot();
    // The mark has gone back, as with a rolled-back update. The old block is not to come again.
    const bool from_mark = block.refills > 0;
    const std::int64_t start_ms =
        from_mark ? std::max(clock_.reserved_until(), layout_.time_of(block.latest.limit))
                  : clock_.untouched_from();
    const ClockReading now = read_clocks();
    if (std::max(start_ms, now.wall_ms) < layout_.epoch_ms) {
      ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
              errmsg("the epoch of layout \"%s\" is in the future", name()));
    }
    // A random counter keeps frequent restarts from favouring shard 0. No id is 0.
    const Position start = std::max<Position>(
        first_position_from(layout_, start_ms) | (random_word() & layout_.counter_mask()), 1);
    // Each eviction skips the rest of a tick. Waiting for it keeps many from adding up to a lead.
    const std::int64_t skipped_ms = from_mark || clock_.follows_an_eviction() ? layout_.tick_ms : 0;
    block.pace.start(layout_.time_of(start) - skipped_ms, now);
    return start;
  }

  Position allowance(Reservation& block, Span wanted) override {
    if (wanted.first == wanted.end || wanted.end > layout_.position_count()) return kNoLimit;
    const std::int64_t latest =
        block.pace.latest_allowed(layout_.time_of(wanted.first), layout_.tick_ms, read_clocks());
    return layout_.position_at(latest + layout_.tick_ms);
  }

  BlockPlan plan(Reservation& block, Position /*cursor*/, Span wanted) override {
    if (wanted.end > layout_.position_count()) {
      ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
              errmsg("the time of layout \"%s\" has run out", name()), errhint("%s", way_on()));
    }
    const std::int64_t time = layout_.time_of(wanted.end - 1);
    const Position limit = layout_.position_at(time + kReservedMs);
    if (limit < wanted.end) {
      ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
              errmsg("the time of layout \"%s\" is out of range", name()));
    }
    block.size = limit - ((wanted.end - 1) & ~layout_.counter_mask());
    return {limit, std::min(limit, first_position_from(layout_, time + kReservedMs / 2))};
  }

  XLogRecPtr move_to(Position limit, Reservation& /*block*/) override {
    return clock_.reserve_until(layout_.time_of(limit));
  }

  void release() override { clock_.release(); }

 private:
  const char* name() const { return layout_name(layout_); }

  // A later epoch would give ids below the old ones. A longer layout's own clock may be behind
  // them.
  const char* way_on() const {
    const Layout longer = layout_.lengthened();
    if (longer == layout_) {
      return "No bigint is above its ids. Give new rows ids of another type, such as idgen or "
             "uuid.";
    }
    const char* spec = quote_literal_cstr(layout_name(longer));
    return psprintf(
        "Draw from layout %s instead. To start it above these ids, first run: SELECT "
        "idgen_snowflake_advance(" INT64_FORMAT "::bigint, %s);",
        spec, layout_.max_id(), spec);
  }

  Layout layout_;
  SnowflakeClock clock_;
};

}  // namespace

Position SnowflakeTap::draw_next() {
  const auto open_mark = [this](NodeNumber node) { return ClockMark(layout_, node, false); };
  const auto choose = [this](Position cursor) { return next_at(cursor); };
  return tap_.draw("idgen_snowflake()", NodeNeed::kDistinct, open_mark, choose).first;
}

std::int64_t advance_snowflakes(const char* caller, const Layout& layout, std::int64_t id) {
  Tap tap;  // not one that draws: a move sets its limit with no regard for the pace
  const Position position = layout.position_of(id);
  const bool moves_ahead = position >= layout.position_at(wall_ms());
  const auto open_mark = [&](NodeNumber node) { return ClockMark(layout, node, moves_ahead); };
  const auto own_node = [&tap] { return static_cast<std::uint64_t>(tap.node().number_or_zero()); };
  const auto choose = [&](Position cursor) {
    // A higher node's id is above all of this node's in its tick.
    const bool outranks = !layout.node_lowest && layout.node_of(id) > own_node();
    const Position next =
        std::max(cursor, (outranks ? position | layout.counter_mask() : position) + 1);
    return Span{next, next};
  };
  const Span moved = tap.draw(caller, NodeNeed::kDistinct, open_mark, choose);
  return layout.make_id(moved.end - 1, own_node());
}

SnowflakeState inspect_snowflakes(const Layout& layout) {
  SnowflakeClock clock(layout, Access::kRead);
  const auto slot = clock.has_arrival() ? std::nullopt : peek_slot(clock.key());
  const SnowflakeState state{
      slot ? slot->cursor : first_position_from(layout, clock.untouched_from()), slot};
  clock.release();
  return state;
}

}  // namespace idgen
