#include "store/catalog/catalog.hpp"

#include "store/catalog/stored_version.hpp"

extern "C" {
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/indexing.h"
#include "catalog/namespace.h"
#include "catalog/pg_namespace.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace idgen {

Oid find_catalog_relation(const char* name) {
  return get_relname_relid(name, get_namespace_oid("idgen_catalog", true));
}

Oid catalog_relation(const char* name) {
  const Oid relation = get_relname_relid(name, get_namespace_oid("idgen_catalog", false));
  if (relation == InvalidOid) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
            errmsg("relation \"idgen_catalog.%s\" does not exist", name));
  }
  return relation;
}

Relation open_catalog(const char* name, LOCKMODE lock) {
  Relation table = table_open(catalog_relation(name), lock);
  // A statement can outlive the extension. Only while it is there is the schema sure to be its own.
  require_stored_version(kOldestUsableVersion);
  return table;
}

Oid pin_catalog(const char* table, LOCKMODE lock) {
  // The caller need not be allowed to name the schema.
  Oid relation = InvalidOid;
  for (Oid named = catalog_relation(table); named != relation; named = catalog_relation(table)) {
    relation = named;
    LockRelationOid(relation, lock);
  }
  require_stored_version(kOldestUsableVersion);
  const Oid schema = get_rel_namespace(relation);
  const Oid owner =
      GetSysCacheOid1(NAMESPACEOID, Anum_pg_namespace_nspowner, ObjectIdGetDatum(schema));
  if (has_privs_of_role(owner, GetUserId())) return relation;
  // A superuser may have handed the real one over.
  if (getExtensionOfObject(NamespaceRelationId, schema) != get_extension_oid("idgen", false) ||
      get_namespace_oid("idgen_catalog", false) != schema) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("schema \"idgen_catalog\" is no longer the extension's own"));
  }
  return relation;
}

void report_altered(Relation table) {
  ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
          errmsg("table \"idgen_catalog.%s\" has been altered", RelationGetRelationName(table)));
  pg_unreachable();
}

Datum column_of(Relation table, HeapTuple tuple, int column) {
  bool is_null = false;
  const Datum value = heap_getattr(tuple, column, RelationGetDescr(table), &is_null);
  if (is_null) {
    ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
            errmsg("unexpected null in table \"%s\"", RelationGetRelationName(table)));
  }
  return value;
}

void insert_row(Relation table, std::span<const Datum> values) {
  std::array<bool, 16> nulls{};
  if (values.size() != static_cast<std::size_t>(RelationGetNumberOfAttributes(table))) {
    report_altered(table);
  }
  CatalogTupleInsert(table, heap_form_tuple(RelationGetDescr(table),
                                            const_cast<Datum*>(values.data()), nulls.data()));
  CommandCounterIncrement();
}

bool delete_row(Relation table, ItemPointerData row, bool wait) {
  const bool deleted = delete_heap_tuple(table, row, wait) == TM_Ok;
  CommandCounterIncrement();
  return deleted;
}

}  // namespace idgen
