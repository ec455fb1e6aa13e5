// The one check that the database's stored state is what this library can use.
#pragma once

#include "pg/server.hpp"

namespace idgen {

// The oldest version whose tables the generators understand.
inline constexpr const char* kOldestUsableVersion = "1.1";
inline constexpr const char* kLibraryVersion = IDGEN_VERSION;

// Raises an error unless the database has the extension, in a version from `oldest` to the
// library's.
void require_stored_version(const char* oldest);

// The extension's owner.
Oid installer();

}  // namespace idgen
