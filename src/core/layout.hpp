// Snowflake layouts: where time, node and counter sit in a bigint.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/result.hpp"

namespace idgen {

// A generator counts through *positions*: an id without its node, tick << counter_bits | counter.
struct Layout {
  static constexpr std::size_t kMaxLength = 256;
  static constexpr std::int32_t kLongestTickMs = 1000;

  std::int64_t epoch_ms = 0;
  std::int32_t tick_ms = 1;
  std::uint8_t time_bits = 0;
  std::uint8_t node_bits = 0;
  std::uint8_t counter_bits = 0;
  bool node_lowest = false;

  // A name or a spec.
  static Result<Layout> parse(std::string_view text);

  // Its name if it has one, or else its spec. Returns the length.
  std::size_t describe(char (&out)[kMaxLength]) const;

  friend constexpr bool operator==(const Layout&, const Layout&) = default;

  // As milliseconds it is early in 1970, and as seconds from 1973 to 2286.
  constexpr bool has_epoch_like_seconds() const {
    return epoch_ms >= 100'000'000 && epoch_ms < 10'000'000'000;
  }

  // With all the time bits that fit. Its ids go on from this one's.
  constexpr Layout lengthened() const {
    Layout longer = *this;
    longer.time_bits = static_cast<std::uint8_t>(63 - node_bits - counter_bits);
    return longer;
  }

  constexpr std::uint64_t counter_mask() const { return (1ULL << counter_bits) - 1; }
  constexpr std::uint64_t node_mask() const { return (1ULL << node_bits) - 1; }
  constexpr int node_shift() const { return node_lowest ? 0 : counter_bits; }
  constexpr int counter_shift() const { return node_lowest ? node_bits : 0; }
  constexpr std::uint64_t tick_count() const { return 1ULL << time_bits; }
  constexpr std::uint64_t position_count() const { return tick_count() << counter_bits; }
  constexpr std::int64_t max_id() const {
    return static_cast<std::int64_t>((position_count() << node_bits) - 1);
  }

  // The first position of the tick that holds `unix_ms`, kept within 0 and position_count().
  constexpr std::uint64_t position_at(std::int64_t unix_ms) const {
    if (unix_ms <= epoch_ms) return 0;
    auto ticks = static_cast<std::uint64_t>(unix_ms - epoch_ms);
    if (tick_ms != 1) ticks /= static_cast<std::uint64_t>(tick_ms);
    return std::min(ticks, tick_count()) << counter_bits;
  }

  // When the position's tick begins. Saturates, since a wide time field outruns any calendar.
  constexpr std::int64_t time_of(std::uint64_t position) const {
    constexpr std::uint64_t kFarTicks = 1ULL << 52;
    return epoch_ms +
           static_cast<std::int64_t>(std::min(position >> counter_bits, kFarTicks)) * tick_ms;
  }

  constexpr std::int64_t make_id(std::uint64_t position, std::uint64_t node) const {
    return static_cast<std::int64_t>((position & ~counter_mask()) << node_bits |
                                     node << node_shift() |
                                     (position & counter_mask()) << counter_shift());
  }
  constexpr std::uint64_t node_of(std::int64_t id) const {
    return static_cast<std::uint64_t>(id) >> node_shift() & node_mask();
  }
  constexpr std::uint64_t position_of(std::int64_t id) const {
    const auto bits = static_cast<std::uint64_t>(id);
    return (bits >> node_bits & ~counter_mask()) | (bits >> counter_shift() & counter_mask());
  }

  // The counter runs on from tick to tick, so that `id % n` is even at any rate.
  constexpr std::uint64_t next_position(std::uint64_t cursor, std::uint64_t clock_position) const {
    return cursor >= clock_position ? cursor : clock_position | (cursor & counter_mask());
  }
};

}  // namespace idgen
