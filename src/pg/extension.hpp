// The extension's own objects, whose schema anyone may have chosen and renamed.
#pragma once

#include "pg/server.hpp"

namespace idgen {

Oid extension_schema();
Oid idgen_type();

// The quoted name of one of them. SQL that holds it never runs with more than the caller's rights.
const char* qualified(const char* name);

// The same for any table.
const char* qualified_table(Oid table);

Oid own_function(const char* name, std::span<const Oid> argument_types);

}  // namespace idgen
