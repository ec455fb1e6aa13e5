#include "pg/roles.hpp"

extern "C" {
#include "utils/guc.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

int become(Oid role, int added_restrictions, FunctionRef<void()> run) {
  Oid user = InvalidOid;
  int restrictions = 0;
  GetUserIdAndSecContext(&user, &restrictions);
  SetUserIdAndSecContext(role, restrictions | SECURITY_LOCAL_USERID_CHANGE | added_restrictions);
  const int level = NewGUCNestLevel();
  set_config_option("search_path", "pg_catalog, pg_temp", PGC_USERSET, PGC_S_SESSION,
                    GUC_ACTION_SAVE, true, 0, false);
  run();
  SetUserIdAndSecContext(user, restrictions);
  return level;
}

}  // namespace

Oid owner_of(Oid relation) {
  return GetSysCacheOid1(RELOID, Anum_pg_class_relowner, ObjectIdGetDatum(relation));
}

void run_as(Oid role, FunctionRef<void()> run) { AtEOXact_GUC(true, become(role, 0, run)); }

void run_as_table_owner(Oid owner, FunctionRef<void()> run) {
  AtEOXact_GUC(false, become(owner, SECURITY_RESTRICTED_OPERATION | SECURITY_NOFORCE_RLS, run));
}

}  // namespace idgen
