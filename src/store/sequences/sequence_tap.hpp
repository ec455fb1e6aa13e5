// Drawing from a sequence.
#pragma once

#include "store/sequences/sequence_mark.hpp"

namespace idgen {

class SequenceTap {
 public:
  constexpr SequenceTap() = default;
  explicit SequenceTap(Oid sequence) : sequence_(sequence) {}

  // A connection keeps a fixed number of taps, however many sequences it uses.
  static SequenceTap& of(Oid sequence) {
    static std::array<SequenceTap, 251> taps;
    SequenceTap& tap = taps[sequence % taps.size()];
    if (unlikely(tap.sequence_ != sequence)) tap = SequenceTap(sequence);
    return tap;
  }

  // `request` must be a constant: the tap knows it again by its address.
  template <class Choose>
  Span draw(const SequenceRequest& request, const Choose& choose) {
    if (unlikely(transaction_ != current_local_transaction())) lock();
    if (likely(request_ == &request && user_ == GetUserId() && facts_.page.unchanged())) {
      if (const auto span = tap_.take(choose)) return *span;
    }
    request_ = nullptr;
    if (unlikely(keyed_as_of_ != invalidations_seen)) find_keyed_table();
    const auto open_mark = [&](NodeNumber) { return SequenceMark(sequence_, request, facts_); };
    const Span span = tap_.draw(request.caller, request.node_need(), open_mark, choose);
    request_ = &request;
    user_ = GetUserId();
    return span;
  }

  Oid sequence() const { return sequence_; }

  // Valid inside `choose`, and after a draw.
  const Progression& values() const { return facts_.values; }
  const char* name() const { return NameStr(facts_.name); }
  NodeNumber node() const { return tap_.node(); }
  Oid keyed_table() const { return keyed_table_; }

 private:
  void lock();
  void find_keyed_table();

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
