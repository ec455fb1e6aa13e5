#include "pg/table_argument.hpp"

#include "pg/roles.hpp"

extern "C" {
#include "utils/acl.h"
#include "utils/lsyscache.h"
}

namespace idgen {

void require_table(Oid table) {
  const char* name = get_rel_name(table);
  if (name == nullptr) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
            errmsg("table with OID %u does not exist", table));
  }
  const char kind = get_rel_relkind(table);
  if (kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE &&
      kind != RELKIND_FOREIGN_TABLE) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("\"%s\" is not a table", name));
  }
}

void require_own_table(Oid table) {
  require_table(table);
  if (!has_privs_of_role(GetUserId(), owner_of(table))) {
    aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, get_rel_name(table));
  }
}

}  // namespace idgen
