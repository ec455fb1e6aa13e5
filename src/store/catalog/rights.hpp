// Who may do what. sql/common/setup/rights.sql has the rules, and gives the same answers to SQL.
#pragma once

#include "pg/server.hpp"

namespace idgen {

// Whether the role has the preset, or EXECUTE on the function where that stands in for it.
bool may_call(Oid role, const char* preset, Oid function);

// For the current user. `view` is that which shows the function's rows, if any.
void require_right(const char* preset, Oid function, const char* view = nullptr);

}  // namespace idgen
