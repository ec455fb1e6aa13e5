// Counters and segments.
#include "pg/call.hpp"
#include "pg/extension.hpp"
#include "store/nodes/citus.hpp"
#include "store/sequences/last_key.hpp"
#include "store/sequences/sequence_tap.hpp"

namespace idgen {
namespace {

constexpr SequenceRequest kIncr{"idgen_incr()", SequenceUse::kCounter, ACL_USAGE | ACL_UPDATE};
constexpr SequenceRequest kSegment{"idgen_segment()", SequenceUse::kCounter,
                                   ACL_USAGE | ACL_UPDATE};
constexpr SequenceRequest kSet{"idgen_incr_set()", SequenceUse::kCounter, ACL_UPDATE};
constexpr std::int64_t kLargestSegment = 1'000'000'000;

SequenceTap& tap_argument(FunctionCallInfo fcinfo) {
  return SequenceTap::of(DatumGetObjectId(required_argument(fcinfo, 0, "sequence")));
}

void require_own_range(Oid sequence, std::int64_t last) {
  const std::optional<std::int64_t> end = citus_range_end(sequence);
  if (!end || last < *end) return;
  const std::optional<SequenceState> state = inspect_sequence(sequence);
  if (!state || state->values.value_before(state->next) >= *end) return;
  ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
          errmsg("value " INT64_FORMAT " of sequence %s is in the range of another Citus node",
                 last, qualified_table(sequence)),
          errhint("Give the highest value in use that is below " INT64_FORMAT ".", *end));
}

}  // namespace

IDGEN_FUNCTION(idgen_incr) {
  SequenceTap& tap = tap_argument(fcinfo);
  const Span span = tap.draw(kIncr, kNextPosition);
  const std::int64_t value = tap.values().value_at(span.first);
  if (tap.keyed_table() != InvalidOid) note_key(tap.keyed_table(), value);
  PG_RETURN_INT64(value);
}

IDGEN_FUNCTION(idgen_incr_set) {
  const Oid sequence = DatumGetObjectId(required_argument(fcinfo, 0, "sequence"));
  const std::int64_t last = DatumGetInt64(required_argument(fcinfo, 1, "value"));
  require_own_range(sequence, last);
  PG_RETURN_INT64(advance_sequence(sequence, kSet, last));
}

IDGEN_FUNCTION(idgen_segment) {
  const std::int64_t size = DatumGetInt64(required_argument(fcinfo, 1, "size"));
  require_range("segment size", size, 1, kLargestSegment, ERRCODE_INVALID_PARAMETER_VALUE);
  SequenceTap& tap = tap_argument(fcinfo);
  const Span span = tap.draw(kSegment, [size](Position cursor) {
    return Span{cursor, cursor + std::min<Position>(size, kNoLimit - cursor)};
  });
  const Progression& values = tap.values();
  // Not a dynamic initializer: an error would leave its guard set.
  static TupleDesc columns = nullptr;
  if (unlikely(columns == nullptr)) columns = lasting_result_columns(fcinfo);
  return record_datum(columns, std::array{Int64GetDatum(values.value_at(span.first)),
                                          Int64GetDatum(values.value_at(span.end - 1)),
                                          Int64GetDatum(values.step())});
}

}  // namespace idgen
