// The stored time of one layout. Layouts share the mark in idgen_catalog.clock, until one is moved
// ahead of the real time: from then on it has its own, in idgen_catalog.layout_clock.
#pragma once

#include "core/layout.hpp"
#include "store/catalog/mark_table.hpp"
#include "store/catalog/stamp.hpp"
#include "store/drawing/slots.hpp"

namespace idgen {

struct ClockRow {
  std::int64_t reserved_until = 0;
  // reserved_until as it was at the server's start, which memory_id names. A layout's first use
  // begins here, so that it does not inherit the lead of another layout's burst.
  std::int64_t inherited_until = 0;
  std::uint64_t memory_id = 0;
  Stamp stamp;

  static constexpr std::size_t kLength = 40;

  bool is_live() const { return stamp.system_id != 0; }
  ClockRow as_absorbed() const { return {reserved_until, inherited_until, memory_id, {}}; }
};
static_assert(sizeof(ClockRow) == ClockRow::kLength);

struct LayoutClockRow {
  std::int64_t reserved_until = 0;
  std::int64_t epoch_ms = 0;
  std::int16_t tick_ms = 0;
  std::int16_t time_bits = 0;
  std::int16_t node_bits = 0;
  std::int16_t counter_bits = 0;
  bool node_lowest = false;
  bool absorbed = false;

  static constexpr std::size_t kLength = 26;

  bool is_live() const { return !absorbed; }
  LayoutClockRow as_absorbed() const {
    LayoutClockRow row = *this;
    row.absorbed = true;
    return row;
  }
};
static_assert(offsetof(LayoutClockRow, absorbed) + 1 == LayoutClockRow::kLength);

// Times are Unix milliseconds.
class SnowflakeClock {
 public:
  SnowflakeClock(const Layout& layout, Access access);

  SlotKey key() const;
  bool has_own_mark() const { return own_until_.has_value(); }

  // No id of the layout bears this time or a later one.
  std::int64_t reserved_until() const;

  // If the layout has no slot, it has drawn nothing from this time on.
  std::int64_t untouched_from() const;

  // Whether that is so late only because some layout lost its slot.
  bool follows_an_eviction() const;

  // Whether rows from elsewhere have outdated what is in memory. Never with Access::kMove.
  bool has_arrival() const { return has_arrival_; }

  // These change rows in place.
  XLogRecPtr reserve_until(std::int64_t time);
  void take_own_mark();

  // Ends what the layout had in memory under the shared mark.
  void drop_shared_slot() const;

  // For any layout that loses its slot.
  static void note_eviction(const SlotKey& key, Position cursor);

  void release();

 private:
  XLogRecPtr store_own_mark(std::int64_t time);

  Layout layout_;
  MarkTable<ClockRow> clock_;
  MarkTable<LayoutClockRow> layout_clock_;
  ClockRow shared_;
  std::optional<std::int64_t> own_until_;
  bool has_arrival_ = false;
};

std::int64_t shared_clock_ms();

PallocVector<Layout> layouts_in_use();

}  // namespace idgen
