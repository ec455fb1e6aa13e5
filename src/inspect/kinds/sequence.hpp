// What the kinds that draw from a sequence share.
#pragma once

#include "inspect/generator.hpp"
#include "store/sequences/sequence_tap.hpp"

namespace idgen {

// Empty if the sequence is gone.
std::optional<GeneratorCall> call_on_sequence(const GeneratorKind& kind, Oid sequence);

void add_sequences_in_use(const GeneratorKind& kind, SequenceUse use, AddUse add);

bool may_draw_from(Oid sequence, Oid role);

// Options that make the sequence unfit for `use`.
std::optional<Defect> sequence_defect(const GeneratorCall& call, SequenceUse use);

// The value below the next one.
std::int64_t last_passed(const SequenceState& state);

Verdict judge_sequence(const std::optional<SequenceState>& state, std::int64_t value);

}  // namespace idgen
