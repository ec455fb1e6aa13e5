#include "inspect/kinds/sequence.hpp"

extern "C" {
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

// It restarts only above all that the sequence has given.
const char* ascending_options(const SequenceDefinition& sequence) {
  const FormData_pg_sequence& options = sequence.options;
  const char* restart = "";
  if (options.seqincrement < 0 || sequence.last_value < 1) {
    const std::int64_t highest = options.seqincrement < 0 ? options.seqmax : 0;
    if (highest == PG_INT64_MAX) return nullptr;
    restart = psprintf(" RESTART " INT64_FORMAT, std::max<std::int64_t>(highest, 0) + 1);
  }
  return psprintf("AS bigint INCREMENT 1 MINVALUE 1 NO MAXVALUE START 1%s", restart);
}

}  // namespace

std::optional<GeneratorCall> call_on_sequence(const GeneratorKind& kind, Oid sequence) {
  const char* schema = get_namespace_name(get_rel_namespace(sequence));
  const char* name = get_rel_name(sequence);
  if (schema == nullptr || name == nullptr) return std::nullopt;
  return GeneratorCall{&kind, quote_qualified_identifier(schema, name), sequence};
}

void add_sequences_in_use(const GeneratorKind& kind, SequenceUse use, AddUse add) {
  const std::span<SlotView> slots = list_slots(SlotKind::kSequence);
  for (const SlotView& view : slots) {
    if (view.block.serial != (use == SequenceUse::kSerial)) continue;
    if (const auto call = call_on_sequence(kind, view.key.relation)) add({*call});
  }
  pfree(slots.data());
}

bool may_draw_from(Oid sequence, Oid role) {
  bool is_missing = false;
  return pg_class_aclcheck_ext(sequence, role, ACL_USAGE | ACL_UPDATE, &is_missing) == ACLCHECK_OK;
}

std::optional<Defect> sequence_defect(const GeneratorCall& call, SequenceUse use) {
  const std::optional<SequenceDefinition> sequence = read_definition(call.sequence);
  if (!sequence) return std::nullopt;
  const char* fix = "";
  const auto change = [&](const char* clause) {
    fix = psprintf("%sALTER SEQUENCE %s %s; ", fix, call.name, clause);
  };
  if (sequence->is_unlogged) change("SET LOGGED");
  if (sequence->options.seqcycle) change("NO CYCLE");
  if (sequence->options.seqincrement < 0 ||
      (use == SequenceUse::kSerial && !has_default_options(sequence->options))) {
    const char* options = ascending_options(*sequence);
    if (options == nullptr) return Defect{"with its options", "-- Use another sequence."};
    change(options);
  }
  if (*fix == '\0') return std::nullopt;
  return Defect{"with its options", fix};
}

std::int64_t last_passed(const SequenceState& state) {
  return state.values.value_before(state.next);
}

Verdict judge_sequence(const std::optional<SequenceState>& state, std::int64_t value) {
  if (!state || state->values.index_above(value) <= state->next) return Verdict::kPassed;
  return state->values.index_above(value) < state->values.size() ? Verdict::kBehind
                                                                 : Verdict::kWouldExhaust;
}

}  // namespace idgen
