// Whether handling a type's values would run code that some other role controls.
#pragma once

#include "pg/server.hpp"

namespace idgen {

// Both look into arrays, rows and ranges too. Code is foreign to `role` unless its owner has all
// that role's privileges.
bool has_foreign_domain(Oid type, Oid role);
bool has_foreign_json_cast(Oid type, Oid role);

}  // namespace idgen
