#include "store/catalog.hpp"

extern "C" {
#include "access/heapam.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "catalog/namespace.h"
#include "utils/lsyscache.h"
}

namespace idgen {

Oid catalog_relation(const char* name) {
  const Oid relation = get_relname_relid(name, get_namespace_oid("idgen_catalog", false));
  if (relation == InvalidOid) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
            errmsg("relation \"idgen_catalog.%s\" does not exist", name));
  }
  return relation;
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
    ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
            errmsg("table \"idgen_catalog.%s\" has been altered", RelationGetRelationName(table)));
  }
  CatalogTupleInsert(table, heap_form_tuple(RelationGetDescr(table),
                                            const_cast<Datum*>(values.data()), nulls.data()));
  CommandCounterIncrement();
}

bool delete_row(Relation table, ItemPointerData row, bool wait) {
  TM_FailureData failure;
  const bool deleted = heap_delete(table, &row, GetCurrentCommandId(true), InvalidSnapshot, wait,
                                   &failure, false) == TM_Ok;
  CommandCounterIncrement();
  return deleted;
}

}  // namespace idgen
