// Access to the tables in idgen_catalog.
#pragma once

#include "pg/palloc_vector.hpp"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "storage/lockdefs.h"
}

namespace idgen {

Oid catalog_relation(const char* name);

// Or InvalidOid.
Oid find_catalog_relation(const char* name);

// This and pin_catalog refuse a database that must be updated first.
Relation open_catalog(const char* name, LOCKMODE lock);

// For code that another role may call, before it trusts idgen_catalog. The extension's owner could
// drop it and make a schema of that name; the lock on the table keeps it from that.
Oid pin_catalog(const char* table, LOCKMODE lock = AccessShareLock);

[[noreturn]] void report_altered(Relation table);

// Calls visit(HeapTuple) for each row that has committed by now or is this transaction's own,
// whatever the isolation level.
template <class Visit>
void scan_latest(Relation table, const Visit& visit) {
  SysScanDesc scan = systable_beginscan(table, InvalidOid, false, nullptr, 0, nullptr);
  while (HeapTuple tuple = systable_getnext(scan)) visit(tuple);
  systable_endscan(scan);
}

// Columns are numbered from 1. A NULL is an error.
Datum column_of(Relation table, HeapTuple tuple, int column);

void insert_row(Relation table, std::span<const Datum> values);

// False if the row is gone or, without `wait`, someone else is deleting it.
bool delete_row(Relation table, ItemPointerData row, bool wait);

}  // namespace idgen
