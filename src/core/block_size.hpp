// How many values to reserve at once. Large blocks spare the disk; small ones skip less at a
// restart.
#pragma once

#include <algorithm>
#include <cstdint>

namespace idgen {

inline constexpr std::uint64_t kLargestBlock = 1U << 20;

// Half a block must outlast two rounds of the WAL writer, which flushes the next one meanwhile.
inline constexpr std::uint64_t kBlockLifeMicros = 4'000'000;

// Below two values a second, nothing is reserved ahead.
inline constexpr std::uint64_t kSlowGapMicros = 500'000;

// A restart skips at most this part of what a small sequence has left.
inline constexpr std::uint64_t kBlocksInRemainder = 64;

struct Demand {
  std::uint64_t last_size;  // 0 before the first block
  std::uint64_t drawn;      // values drawn since the last block was reserved
  std::int64_t elapsed_micros;
  std::uint64_t remaining;  // values that the generator has left
};

constexpr std::uint64_t next_block_size(const Demand& demand) {
  const auto elapsed = static_cast<std::uint64_t>(std::max<std::int64_t>(demand.elapsed_micros, 1));
  const std::uint64_t drawn = std::min<std::uint64_t>(demand.drawn, UINT32_MAX);
  if (elapsed >= drawn * kSlowGapMicros) return 1;
  const std::uint64_t size = std::min({drawn * kBlockLifeMicros / elapsed, 2 * demand.last_size,
                                       kLargestBlock, demand.remaining / kBlocksInRemainder});
  return std::max<std::uint64_t>(size, 1);
}

}  // namespace idgen
