// The values of an ascending sequence, numbered from 0, so that drawing is plain counting.
#pragma once

#include <cstdint>

namespace idgen {

class Progression {
 public:
  Progression() = default;

  // The values from `min` to `max` that lie a whole number of steps from `member`.
  constexpr Progression(std::int64_t min, std::int64_t max, std::int64_t step, std::int64_t member)
      : step_(step) {
    origin_ = add(min, distance(min, member) % static_cast<std::uint64_t>(step));
    const std::uint64_t last = distance(origin_, max) / static_cast<std::uint64_t>(step);
    // 2^64 cannot be counted, so a sequence over the whole range ends a little early.
    size_ = last == UINT64_MAX ? last : last + 1;
  }

  constexpr std::int64_t step() const { return step_; }
  constexpr std::uint64_t size() const { return size_; }

  constexpr std::int64_t value_at(std::uint64_t index) const {
    return add(origin_, index * static_cast<std::uint64_t>(step_));
  }

  // The last value that a drawer at `index` has passed, or one below the first.
  constexpr std::int64_t value_before(std::uint64_t index) const {
    if (index > 0) return value_at(index - 1);
    return origin_ == INT64_MIN ? origin_ : origin_ - 1;
  }

  // The index of the first value above `value`; size() if there is none.
  constexpr std::uint64_t index_above(std::int64_t value) const {
    if (value < origin_) return 0;
    const std::uint64_t index = distance(origin_, value) / static_cast<std::uint64_t>(step_);
    return index >= size_ ? size_ : index + 1;
  }

 private:
  static constexpr std::uint64_t distance(std::int64_t from, std::int64_t to) {
    return static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
  }
  static constexpr std::int64_t add(std::int64_t value, std::uint64_t amount) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(value) + amount);
  }

  std::int64_t origin_ = 0;
  std::int64_t step_ = 1;
  std::uint64_t size_ = 0;
};

}  // namespace idgen
