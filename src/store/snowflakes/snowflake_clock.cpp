#include "store/snowflakes/snowflake_clock.hpp"

namespace idgen {
namespace {

constexpr std::uint32_t kOwnMarkBit = 1U << 31;

// The key holds the whole layout: equal layouts share a generator, and no others do.
SlotKey key_of(Oid table, const Layout& layout) {
  return {SlotKind::kSnowflake, MyDatabaseId, table,
          static_cast<std::uint32_t>(layout.tick_ms << 19 | int{layout.node_lowest} << 18 |
                                     layout.time_bits << 12 | layout.node_bits << 6 |
                                     layout.counter_bits),
          static_cast<std::uint64_t>(layout.epoch_ms)};
}

Layout layout_of(const SlotKey& key) {
  const auto width = [&key](int shift) {
    return static_cast<std::uint8_t>(key.shape >> shift & 63);
  };
  return {static_cast<std::int64_t>(key.variant),
          static_cast<std::int32_t>((key.shape & ~kOwnMarkBit) >> 19),
          width(12),
          width(6),
          width(0),
          (key.shape >> 18 & 1) != 0};
}

// No layout under this key's shared mark that has lost its slot drew a tick beginning at or after
// this. Marks may share an entry, which only makes it later than it need be.
std::atomic<std::int64_t>& evicted_until(const SlotKey& key) {
  auto& entries = shared().snowflakes_evicted_until;
  return entries[(std::uint64_t{key.database} << 32 | key.relation) % entries.size()];
}

constexpr auto kEveryRow = [](const ClockRow&) { return true; };

auto rows_of(const Layout& layout) {
  return [layout](const LayoutClockRow& row) {
    return row.epoch_ms == layout.epoch_ms && row.tick_ms == layout.tick_ms &&
           row.time_bits == layout.time_bits && row.node_bits == layout.node_bits &&
           row.counter_bits == layout.counter_bits && row.node_lowest == layout.node_lowest;
  };
}

}  // namespace

SnowflakeClock::SnowflakeClock(const Layout& layout, Access access)
    : layout_(layout),
      clock_("clock", access),
      layout_clock_("layout_clock", access),
      shared_{0, 0, shared().memory_id, Stamp::here()} {
  if (clock_.entries().empty()) clock_.report_missing_mark();
  bool shared_arrived = clock_.has_arrival(kEveryRow);
  bool is_this_run = true;
  for (const auto& [row, place] : clock_.entries()) {
    shared_.reserved_until = std::max(shared_.reserved_until, row.reserved_until);
    shared_.inherited_until = std::max(shared_.inherited_until, row.inherited_until);
    if (!row.is_live()) continue;
    shared_arrived |= !row.stamp.is(shared_.stamp);
    is_this_run &= row.memory_id == shared_.memory_id;
  }
  if (shared_arrived || !is_this_run) shared_.inherited_until = shared_.reserved_until;

  const auto belongs = rows_of(layout);
  for (const auto& [row, place] : layout_clock_.entries()) {
    if (belongs(row)) own_until_ = std::max(own_until_.value_or(0), row.reserved_until);
  }
  const bool own_arrived = layout_clock_.has_arrival(belongs);

  if (access == Access::kRead) {
    has_arrival_ = shared_arrived || own_arrived;
    return;
  }
  if (shared_arrived) {
    drop_slots(SlotKind::kSnowflake, clock_.oid());
    clock_.store(shared_, kEveryRow);
  }
  if (own_arrived) {
    drop_slot(key(), &note_eviction);
    store_own_mark(reserved_until());
  }
}

SlotKey SnowflakeClock::key() const {
  SlotKey key = key_of(clock_.oid(), layout_);
  if (has_own_mark()) key.shape |= kOwnMarkBit;
  return key;
}

// An own mark may have come in a dump, while the layout drew under the shared one here.
std::int64_t SnowflakeClock::reserved_until() const {
  return std::max(shared_.reserved_until, own_until_.value_or(0));
}

std::int64_t SnowflakeClock::untouched_from() const {
  if (has_own_mark()) return reserved_until();
  return std::clamp(evicted_until(key()).load(), shared_.inherited_until, shared_.reserved_until);
}

bool SnowflakeClock::follows_an_eviction() const {
  return untouched_from() > shared_.inherited_until;
}

XLogRecPtr SnowflakeClock::reserve_until(std::int64_t time) {
  if (own_until_) return store_own_mark(std::max(*own_until_, time));
  shared_.reserved_until = std::max(shared_.reserved_until, time);
  return clock_.store(shared_, kEveryRow);
}

void SnowflakeClock::take_own_mark() {
  if (!own_until_) store_own_mark(shared_.reserved_until);
}

XLogRecPtr SnowflakeClock::store_own_mark(std::int64_t time) {
  Assert(time >= own_until_.value_or(0));  // invariant 2
  own_until_ = time;
  return layout_clock_.store(
      {time, layout_.epoch_ms, static_cast<std::int16_t>(layout_.tick_ms), layout_.time_bits,
       layout_.node_bits, layout_.counter_bits, layout_.node_lowest},
      rows_of(layout_));
}

void SnowflakeClock::drop_shared_slot() const {
  drop_slot(key_of(clock_.oid(), layout_), &note_eviction);
}

void SnowflakeClock::release() {
  layout_clock_.release();
  clock_.release();
}

void SnowflakeClock::note_eviction(const SlotKey& key, Position cursor) {
  if ((key.shape & kOwnMarkBit) != 0) return;
  const std::int64_t until = layout_of(key).time_of(cursor) + 1;
  std::atomic<std::int64_t>& entry = evicted_until(key);
  for (std::int64_t seen = entry; seen < until && !entry.compare_exchange_weak(seen, until);) {
  }
}

std::int64_t shared_clock_ms() {
  MarkTable<ClockRow> clock("clock", Access::kRead);
  std::int64_t until = 0;
  for (const auto& [row, place] : clock.entries()) until = std::max(until, row.reserved_until);
  clock.release();
  return until;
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
