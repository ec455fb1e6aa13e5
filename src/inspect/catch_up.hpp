// What a catch-up must move. It is all planned before anything moves, since no rollback undoes a
// move, and so idgen_catch_up_plan says exactly what idgen_catch_up would.
#pragma once

#include "inspect/survey.hpp"

namespace idgen {

// Warns of what it leaves alone, and raises an error if a generator cannot be moved.
PallocVector<Step> plan_catch_up(const Survey& survey);

}  // namespace idgen
