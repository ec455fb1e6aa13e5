#include "pg/table_argument.hpp"

extern "C" {
#include "access/relation.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

void require_own_table(Oid table) {
  require_table(table);
  const Oid owner = GetSysCacheOid1(RELOID, Anum_pg_class_relowner, ObjectIdGetDatum(table));
  if (!has_privs_of_role(GetUserId(), owner)) {
    aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, get_rel_name(table));
  }
}

}  // namespace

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

Relation open_own_table(FunctionCallInfo fcinfo, int index, LOCKMODE lock) {
  const Oid table = DatumGetObjectId(required_argument(fcinfo, index, "tbl"));
  require_own_table(table);
  LockRelationOid(table, lock);
  require_own_table(table);
  return relation_open(table, NoLock);
}

AttrNumber column_named(Oid table, Datum name) {
  const AttrNumber column = get_attnum(table, NameStr(*DatumGetName(name)));
  if (column <= 0) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
            errmsg("column \"%s\" of table \"%s\" does not exist", NameStr(*DatumGetName(name)),
                   get_rel_name(table)));
  }
  return column;
}

}  // namespace idgen
