// Drawing snowflakes. Each layout has a slot.
#pragma once

#include "core/layout.hpp"
#include "store/drawing/clocks.hpp"
#include "store/drawing/tap.hpp"

namespace idgen {

class SnowflakeTap {
 public:
  // The connection's tap for this layout. The reference holds until the next call.
  static SnowflakeTap& of(const Layout& layout) {
    for (SnowflakeTap& tap : taps_) {
      if (likely(tap.layout_ == layout)) return tap;
    }
    return replace_oldest(layout);
  }

  std::int64_t next_id() {
    const Position now = layout_.position_at(wall_ms());
    const auto choose = [&](Position cursor) {
      return kNextPosition(layout_.next_position(cursor, now));
    };
    const auto span = tap_.take(choose);
    const Position position =
        likely(span.has_value()) ? span->first : draw("idgen_snowflake()", choose).first;
    return layout_.make_id(position, tap_.node().number_or_zero());
  }

  // Moves the generator forward, never back, so that it gives only ids above `id`. Returns the
  // highest of this node's ids that it has now passed.
  std::int64_t advance_past(const char* caller, std::int64_t id);

 private:
  static SnowflakeTap& replace_oldest(const Layout& layout);
  Span draw(const char* caller, SpanChooser choose, bool moves_ahead = false);

  static std::array<SnowflakeTap, 8> taps_;

  Layout layout_;
  Tap tap_;
};

// A layout's generator as an onlooker sees it.
struct SnowflakeState {
  Position next;  // the lowest position that the next call could get, the clock aside
  std::optional<SlotView> slot;
};

SnowflakeState inspect_snowflakes(const Layout& layout);

}  // namespace idgen
