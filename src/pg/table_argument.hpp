// Tables as arguments. These raise an error for bad input.
#pragma once

#include "pg/call.hpp"

namespace idgen {

// An ordinary, partitioned or foreign table.
void require_table(Oid table);
void require_own_table(Oid table);

}  // namespace idgen
