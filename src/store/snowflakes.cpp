#include "store/snowflakes.hpp"

#include "store/mark_table.hpp"
#include "store/random.hpp"
#include "store/snowflake_slots.hpp"

namespace idgen {
namespace {

// After a quick restart ids are at most this far ahead of the clock, bursts aside.
constexpr std::int64_t kReservedMs = 1000;

struct ClockRow {
  std::int64_t reserved_until = 0;
  // reserved_until as it was at the server's start, which memory_id names. A layout's first use
  // begins here, so that it does not inherit the lead of another layout's burst.
  std::int64_t inherited_until = 0;
  std::uint64_t memory_id = 0;
  Stamp stamp;

  static constexpr std::size_t kLength = 40;
};
static_assert(sizeof(ClockRow) == ClockRow::kLength);

class ClockTable : public MarkTable<ClockRow> {
 public:
  explicit ClockTable(Access access) : MarkTable("clock", access) {
    if (entries().empty()) report_missing_mark();
  }

  bool has_foreign_row() const {
    return std::ranges::any_of(entries(),
                               [this](const Entry& e) { return !e.row.stamp.is(here_); });
  }

  // A restore or a subscription brings a second row; together they count as this one.
  ClockRow merged() const {
    ClockRow mark{0, 0, shared().memory_id, here_};
    bool kept_count = !has_foreign_row();
    for (const Entry& entry : entries()) {
      mark.reserved_until = std::max(mark.reserved_until, entry.row.reserved_until);
      mark.inherited_until = std::max(mark.inherited_until, entry.row.inherited_until);
      kept_count &= entry.row.memory_id == mark.memory_id;
    }
    if (!kept_count) mark.inherited_until = mark.reserved_until;
    return mark;
  }

  XLogRecPtr reserve_until(std::int64_t unix_ms) const {
    ClockRow mark = merged();
    mark.reserved_until = std::max(mark.reserved_until, unix_ms);
    XLogRecPtr lsn = InvalidXLogRecPtr;
    for (Entry& entry : entries()) {
      entry.row = mark;
      lsn = overwrite(entry);
    }
    return lsn;
  }

 private:
  Stamp here_ = Stamp::here();
};

// A layout with no slot has drawn nothing from this time on.
std::int64_t untouched_from(const ClockRow& mark, const SlotKey& key) {
  return std::clamp(evicted_until(key).load(), mark.inherited_until, mark.reserved_until);
}

Position first_position_from(const Layout& layout, std::int64_t unix_ms) {
  return layout.position_at(unix_ms + layout.tick_ms - 1);
}

ClockReading read_clocks() { return {wall_ms(), monotonic_micros() / 1000}; }

class ClockMark final : public Mark {
 public:
  ClockMark(const Layout& layout, NodeNumber node) : layout_(layout), clock_(Access::kMove) {
    if (static_cast<std::uint64_t>(node.number_or_zero()) > layout.node_mask()) {
      ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
              errmsg("node %d does not fit in the %d node bits of layout \"%s\"", node.number,
                     layout.node_bits, name()),
              errhint("Use a layout with more node bits, or a lower number."));
    }
    if (clock_.has_foreign_row()) drop_slots(SlotKind::kSnowflake, clock_.oid());
  }

  SlotKey key() const override { return key_of(clock_.oid(), layout_); }

  void note_eviction(const SlotKey& key, Position cursor) const override {
    remember_evicted(key, cursor);
  }

  bool vouches_for(const SlotView& view) const override {
    // One that has reserved nothing yet is still waiting for its first tick.
    return view.block.refills == 0 ||
           layout_.time_of(view.block.latest.limit) <= clock_.merged().reserved_until;
  }

  Position restart(Reservation& block) override {
    const ClockRow mark = clock_.merged();
    const std::int64_t start_ms =
        block.refills > 0 ? mark.reserved_until : untouched_from(mark, key());
    const ClockReading now = read_clocks();
    if (std::max(start_ms, now.wall_ms) < layout_.epoch_ms) {
      ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
              errmsg("the epoch of layout \"%s\" is in the future", name()));
    }
    // A random counter keeps frequent restarts from favouring shard 0. No id is 0.
    const Position start = std::max<Position>(
        first_position_from(layout_, start_ms) | (random_word() & layout_.counter_mask()), 1);
    // Each eviction skips the rest of a tick. Waiting for it keeps many from adding up to a lead.
    const std::int64_t skipped_ms = start_ms > mark.inherited_until ? layout_.tick_ms : 0;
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
              errmsg("the time of layout \"%s\" has run out", name()),
              errhint("Use a layout with a later epoch or more time bits."));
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
  const char* name() const {
    char text[Layout::kMaxLength];
    return pnstrdup(text, layout_.describe(text));
  }

  Layout layout_;
  ClockTable clock_;
};

}  // namespace

constinit std::array<SnowflakeTap, 8> SnowflakeTap::taps_;

SnowflakeTap& SnowflakeTap::replace_oldest(const Layout& layout) {
  static std::size_t replaced = 0;
  SnowflakeTap& tap = taps_[replaced++ % taps_.size()];
  tap = {};
  tap.layout_ = layout;
  return tap;
}

Span SnowflakeTap::draw(const char* caller, SpanChooser choose) {
  const auto open_mark = [this](NodeNumber node) { return ClockMark(layout_, node); };
  return tap_.draw(caller, NodeNeed::kDistinct, open_mark, choose);
}

void SnowflakeTap::advance_past(const char* caller, std::int64_t id) {
  const auto choose = [&](Position cursor) {
    const Position next = std::max(cursor, layout_.position_of(id) + 1);
    return Span{next, next};
  };
  draw(caller, SpanChooser(choose));
  tap_ = {};  // its limit was set with no regard for the pace
}

SnowflakeState inspect_snowflakes(const Layout& layout) {
  ClockTable clock(Access::kRead);
  const ClockRow mark = clock.merged();
  const SlotKey key = key_of(clock.oid(), layout);
  const auto slot = clock.has_foreign_row() ? std::nullopt : peek_slot(key);
  clock.release();
  return {mark.reserved_until,
          slot ? slot->cursor : first_position_from(layout, untouched_from(mark, key)), slot};
}

std::int64_t snowflake_mark_ms() {
  ClockTable clock(Access::kRead);
  const std::int64_t mark = clock.merged().reserved_until;
  clock.release();
  return mark;
}

PallocVector<Layout> layouts_in_use() {
  const Oid table = catalog_relation("clock");
  PallocVector<Layout> layouts;
  for (const SlotView& view : list_slots(SlotKind::kSnowflake)) {
    if (view.key.relation == table) layouts.push_back(layout_of(view.key));
  }
  return layouts;
}

}  // namespace idgen
