// Drawing snowflakes. Each layout has a slot.
#pragma once

#include "core/layout.hpp"
#include "store/drawing/clocks.hpp"
#include "store/drawing/tap.hpp"

namespace idgen {

class SnowflakeTap {
 public:
  explicit SnowflakeTap(const Layout& layout) : layout_(layout) {}

  const Layout& layout() const { return layout_; }

  std::int64_t next_id() {
    if (const std::int64_t now = wall_ms(); unlikely(now != clock_ms_)) {
      clock_ms_ = now;
      clock_position_ = layout_.position_at(now);
    }
    const auto span = tap_.take([this](Position cursor) { return next_at(cursor); });
    // First, since a slow draw may find another node.
    const Position position = likely(span.has_value()) ? span->first : draw_next();
    return layout_.make_id(position, tap_.node().number_or_zero());
  }

 private:
  Span next_at(Position cursor) const {
    return kNextPosition(layout_.next_position(cursor, clock_position_));
  }
  Position draw_next();

  Layout layout_;
  std::int64_t clock_ms_ = 0;
  Position clock_position_ = 0;
  Tap tap_;
};

// Moves the generator forward, never back, so that it gives only ids above `id`. Returns the
// highest of this node's ids that it has now passed.
std::int64_t advance_snowflakes(const char* caller, const Layout& layout, std::int64_t id);

// A layout's generator as an onlooker sees it.
struct SnowflakeState {
  Position next;  // the lowest position that the next call could get, the clock aside
  std::optional<SlotView> slot;
};

SnowflakeState inspect_snowflakes(const Layout& layout);

}  // namespace idgen
