// Drawing from a sequence.
#pragma once

#include "store/sequences/sequence_mark.hpp"

namespace idgen {

class SequenceTap {
 public:
  // A connection keeps a fixed number of taps, however many sequences it uses.
  static SequenceTap& of(Oid sequence) {
    constexpr Oid kTaps = 251;
    static std::array<SequenceTap, kTaps> taps;
    SequenceTap& tap = taps[sequence % kTaps];
    return likely(tap.sequence_ == sequence) ? tap : tap.turn_to(sequence);
  }

  // The fast path. `request` must be a constant: the tap knows it again by its address.
  template <class Choose>
  std::optional<Span> take(const SequenceRequest& request, const Choose& choose) {
    if (unlikely(transaction_ != current_local_transaction())) lock();
    if (unlikely(request_ != &request || user_ != GetUserId() || !facts_.page.unchanged())) {
      return std::nullopt;
    }
    return tap_.take(choose);
  }

  template <class Choose>
  Span draw(const SequenceRequest& request, const Choose& choose) {
    if (const auto span = take(request, choose); likely(span.has_value())) return *span;
    return draw_slowly(request, choose);
  }

  Oid sequence() const { return sequence_; }

  // Valid inside `choose`, and after a draw.
  const Progression& values() const { return facts_.values; }
  const char* name() const { return NameStr(facts_.name); }
  NodeNumber node() const { return tap_.node(); }
  Oid keyed_table() const { return keyed_table_; }

 private:
  SequenceTap& turn_to(Oid sequence);
  void lock();
  Span draw_slowly(const SequenceRequest& request, SpanChooser choose);

  Oid sequence_ = InvalidOid;
  LocalTransactionId transaction_ = InvalidLocalTransactionId;
  const SequenceRequest* request_ = nullptr;
  Oid user_ = InvalidOid;
  Oid keyed_table_ = InvalidOid;
  std::uint64_t keyed_as_of_ = 0;
  Tap tap_;
  SequenceFacts facts_{};
};

// Moves the sequence forward, never back, so that it gives only values above `value`. Returns its
// position.
std::int64_t advance_sequence(Oid sequence, const SequenceRequest& request, std::int64_t value);

}  // namespace idgen
