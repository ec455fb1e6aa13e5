#include "pg/minor_release.hpp"

#include "pg/server.hpp"

extern "C" {
#include "utils/guc.h"
}

namespace idgen {

void require_safe_release() {
  constexpr int kMinors = 10000;
  const int running = pg_strtoint32(GetConfigOption("server_version_num", false, false));
  for (const int oldest : kOldestReleases) {
    if (running / kMinors != oldest / kMinors || running >= oldest) continue;
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("idgen needs PostgreSQL %d.%d or later, and this is %d.%d", oldest / kMinors,
                   oldest % kMinors, running / kMinors, running % kMinors),
            errdetail("It could not wait for a synchronous standby here, so a failover could "
                      "repeat ids."),
            errhint("Install the latest minor release of PostgreSQL %d.", oldest / kMinors));
  }
}

}  // namespace idgen
