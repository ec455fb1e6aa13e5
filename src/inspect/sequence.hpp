// What counters and serial numbers share in the survey.
#pragma once

#include "inspect/survey.hpp"
#include "store/sequence_tap.hpp"

namespace idgen {

bool may_draw_from(Oid sequence, Oid role);

// SQL that makes the sequence fit for `use`, or null if it is.
const char* sequence_repair(Oid sequence, SequenceUse use);

// The value below the next one.
std::int64_t last_passed(const SequenceState& state);

Standing sequence_standing(const std::optional<SequenceState>& state, std::int64_t value);
Move move_sequence(Oid sequence, const SequenceRequest& request, std::int64_t value);

}  // namespace idgen
