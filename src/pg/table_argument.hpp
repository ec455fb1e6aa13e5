// Tables and columns as arguments. These raise an error for bad input.
#pragma once

#include "pg/call.hpp"

namespace idgen {

// An ordinary, partitioned or foreign table.
void require_table(Oid table);

// Takes the lock only for the table's owner.
Relation open_own_table(FunctionCallInfo fcinfo, int index, LOCKMODE lock);

// `name` has the type name.
AttrNumber column_named(Oid table, Datum name);

}  // namespace idgen
