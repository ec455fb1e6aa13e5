// What idgen_skip_ahead has left for a serial to find as it begins a period.
#pragma once

#include "core/function_ref.hpp"
#include "pg/server.hpp"

namespace idgen {

struct SerialSkip {
  std::int64_t count = 0;   // the period begins above it
  bool was_unused = false;  // so a value with no period is only the skip's
};

SerialSkip skip_of(Oid sequence, FunctionRef<bool(TimestampTz at)> is_in_period);

}  // namespace idgen
