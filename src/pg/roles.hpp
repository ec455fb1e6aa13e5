// Running as another role.
#pragma once

#include "core/function_ref.hpp"
#include "pg/server.hpp"

namespace idgen {

Oid owner_of(Oid relation);

// As SECURITY DEFINER and SET search_path would. An abort undoes both.
void run_as(Oid role, FunctionRef<void()> run);

// Also under the restrictions that ANALYZE uses, without forced row security, and keeping no
// setting.
void run_as_table_owner(Oid owner, FunctionRef<void()> run);

}  // namespace idgen
