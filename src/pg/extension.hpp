// The extension's own objects, whose schema anyone may have chosen and renamed.
#pragma once

#include "pg/server.hpp"

namespace idgen {

Oid extension_schema();
Oid idgen_type();

// The quoted name of one of them, for advice. idgen itself never runs SQL that holds it.
const char* qualified(const char* name);

bool may_execute(Oid role, const char* function, std::span<const Oid> argument_types);

}  // namespace idgen
