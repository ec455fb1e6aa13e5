// The counter that all connections draw from, and that can be withdrawn from them without a lock.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace idgen {

// Every generator counts through positions; its mark says what they mean.
using Position = std::uint64_t;

// The positions from `first` up to `end`. An empty span only moves the generator forward.
struct Span {
  Position first;
  Position end;
};

// The next position is the ticket's number plus an offset that belongs to the generation. The
// number never returns to an earlier value, so a swap prepared for an earlier generation fails.
class Ticket {
 public:
  std::uint64_t number() const { return number_; }
  std::uint64_t generation() const { return generation_; }

  // Takes choose(cursor), unless it ends past `limit` or the generation is over.
  template <class Choose>
  std::optional<Span> take(std::uint64_t generation, std::uint64_t offset, Position limit,
                           const Choose& choose) {
    std::uint64_t number = number_.load(std::memory_order_acquire);
    while (generation_.load(std::memory_order_relaxed) == generation) [[likely]] {
        const Span span = choose(number + offset);
        if (span.end > limit) [[unlikely]] {
          break;
        }
        if (number_.compare_exchange_weak(number, span.end - offset)) [[likely]] {
          return span;
        }
      }
    return std::nullopt;
  }

  // Ends the generation, and returns the first number of the next. A drawer reads the number, then
  // the generation, then swaps: it swaps before this, or fails the swap, or sees the new
  // generation.
  std::uint64_t withdraw() {
    generation_.fetch_add(1);
    return number_.fetch_add(1) + 1;
  }

 private:
  std::atomic<std::uint64_t> number_{0};
  std::atomic<std::uint64_t> generation_{0};
};

}  // namespace idgen
