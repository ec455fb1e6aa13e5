#include "inspect/sequence.hpp"

#include "pg/spi.hpp"

namespace idgen {

const char* sequence_repair(Oid sequence, SequenceUse use) {
  constexpr const char* kQuery = R"(
    SELECT string_agg(format('ALTER SEQUENCE %%s %%s;', seqrelid::regclass, change), ' ')
    FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid, unnest(ARRAY[
      CASE WHEN relpersistence = 'u' THEN 'SET LOGGED' END,
      CASE WHEN seqcycle THEN 'NO CYCLE' END,
      CASE WHEN seqincrement < 0
        OR %s AND (seqstart, seqincrement, seqmin, seqmax) <> (1, 1, 1, 9223372036854775807)
        THEN 'AS bigint INCREMENT 1 MINVALUE 1 NO MAXVALUE START 1'
          || CASE WHEN seqmin < 1 THEN ' RESTART' ELSE '' END END]) change
    WHERE seqrelid = '%u'::oid AND change IS NOT NULL)";
  // Asking the store first saves a query for each sound counter.
  if (use == SequenceUse::kCounter && inspect_sequence(sequence)) return nullptr;
  const char* statements = nullptr;
  for_each_row(psprintf(kQuery, use == SequenceUse::kSerial ? "true" : "false", sequence),
               [&](SpiRow row) { statements = row.text(1); });
  return statements;
}

bool may_draw_from(Oid sequence, Oid role) {
  bool is_missing = false;
  return pg_class_aclcheck_ext(sequence, role, ACL_USAGE | ACL_UPDATE, &is_missing) == ACLCHECK_OK;
}

std::int64_t last_passed(const SequenceState& state) {
  if (state.next > 0) return state.values.value_at(state.next - 1);
  return std::max(state.values.value_at(0), PG_INT64_MIN + 1) - 1;
}

Standing sequence_standing(const std::optional<SequenceState>& state, std::int64_t value) {
  if (!state || state->values.index_above(value) <= state->next) return Standing::kPassed;
  return state->values.index_above(value) < state->values.size() ? Standing::kBehind
                                                                 : Standing::kWouldExhaust;
}

Move move_sequence(Oid sequence, const SequenceRequest& request, std::int64_t value) {
  const std::optional<SequenceState> before = inspect_sequence(sequence);
  advance_sequence(sequence, request, value);
  return {before ? last_passed(*before) : value, value};
}

}  // namespace idgen
