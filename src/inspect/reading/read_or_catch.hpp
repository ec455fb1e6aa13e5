// Keeps the trouble of one table from ending a call that reads many.
#pragma once

#include "core/function_ref.hpp"
#include "pg/server.hpp"

namespace idgen {

// Runs `read` read-only, and then releases its locks. Returns the error, if there was one.
ErrorData* read_or_catch(FunctionRef<void()> read);

}  // namespace idgen
