#include "store/catalog/in_place_table.hpp"

#include "store/catalog/durability.hpp"

extern "C" {
#include "access/heapam.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/snapmgr.h"
}

namespace idgen {
namespace {

LOCKMODE table_lock_for(Access access) {
  return access == Access::kMove ? RowExclusiveLock : AccessShareLock;
}

}  // namespace

RowPlace RowPlace::of(HeapTuple tuple) {
  const TransactionId inserted_by = HeapTupleHeaderGetXmin(tuple->t_data);
  return {tuple->t_self, inserted_by, !TransactionIdIsCurrentTransactionId(inserted_by),
          (tuple->t_data->t_infomask & HEAP_UPDATED) != 0};
}

InPlaceTable::InPlaceTable(const char* name, Access access, std::size_t row_length)
    : table_(open_catalog(name, table_lock_for(access))), access_(access), row_length_(row_length) {
  if (access == Access::kRead) return;
  if (!RelationIsPermanent(table_) || rewritten_in_this_transaction(table_)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("cannot reserve ids while table \"idgen_catalog.%s\" is %s", name,
                   RelationIsPermanent(table_) ? "being rewritten" : "unlogged"),
            errdetail("A rollback or a crash would undo the reservation."));
  }
  LockDatabaseObject(RelationRelationId, oid(), 0, ExclusiveLock);
}

void InPlaceTable::release() {
  if (access_ == Access::kMove) UnlockDatabaseObject(RelationRelationId, oid(), 0, ExclusiveLock);
  table_close(table_, keep_table_lock_ ? NoLock : table_lock_for(access_));
}

void InPlaceTable::report_missing_mark() const {
  ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
          errmsg("table \"idgen_catalog.%s\" has lost its mark", RelationGetRelationName(table_)),
          errhint("Run INSERT INTO idgen_catalog.%s DEFAULT VALUES, then idgen_catch_up().",
                  RelationGetRelationName(table_)));
  pg_unreachable();
}

const void* InPlaceTable::row_in(HeapTuple tuple) const {
  if (HeapTupleHasNulls(tuple) || tuple->t_len - tuple->t_data->t_hoff != row_length_) {
    report_altered(table_);
  }
  return GETSTRUCT(tuple);
}

void InPlaceTable::scan(FunctionRef<void(const void* row, RowPlace place)> visit) const {
  // SnapshotSelf sees the latest commits, and takes no predicate locks under SERIALIZABLE.
  TableScanDesc scan = table_beginscan_strat(table_, SnapshotSelf, 0, nullptr, false, false);
  while (HeapTuple tuple = heap_getnext(scan, ForwardScanDirection)) {
    const void* row = row_in(tuple);
    // With only the scan's pin, a value could be read in mid-change.
    const Buffer buffer = reinterpret_cast<HeapScanDesc>(scan)->rs_cbuf;
    LockBuffer(buffer, BUFFER_LOCK_SHARE);
    visit(row, RowPlace::of(tuple));
    LockBuffer(buffer, BUFFER_LOCK_UNLOCK);
  }
  table_endscan(scan);
}

Buffer InPlaceTable::lock_page_of(const RowPlace& place) const {
  Assert(access_ == Access::kMove);
  const Buffer buffer = ReadBuffer(table_, ItemPointerGetBlockNumber(&place.item));
  LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
  return buffer;
}

XLogRecPtr InPlaceTable::overwrite(const RowPlace& place, const void* row) const {
  const Buffer buffer = lock_page_of(place);
  const XLogRecPtr lsn =
      overwrite_in_place(table_, buffer, ItemPointerGetOffsetNumber(&place.item), row, row_length_);
  UnlockReleaseBuffer(buffer);
  return lsn;
}

HeapTuple InPlaceTable::tuple_of(const void* row) const {
  TupleDesc columns = RelationGetDescr(table_);
  std::array<Datum, 16> values{};
  std::array<bool, 16> nulls{};
  std::size_t offset = 0;
  for (int i = 0; i < columns->natts; ++i) {
    const Form_pg_attribute column = TupleDescAttr(columns, i);
    if (i == std::ssize(values) || offset + column->attlen > row_length_ || column->attlen < 0) {
      report_altered(table_);
    }
    values[i] = fetchatt(column, static_cast<const char*>(row) + offset);
    offset += column->attlen;
  }
  return heap_form_tuple(columns, values.data(), nulls.data());
}

void InPlaceTable::insert(const void* row) {
  CatalogTupleInsert(table_, tuple_of(row));
  CommandCounterIncrement();
  keep_table_lock_ = true;
}

RowPlace InPlaceTable::insert_permanently(const void* row) {
  if (IsInParallelMode()) {
    ereport(ERROR, errcode(ERRCODE_INVALID_TRANSACTION_STATE),
            errmsg("cannot add a mark to table \"idgen_catalog.%s\" during a parallel operation",
                   RelationGetRelationName(table_)),
            errhint("Call the generator once in a statement of its own."));
  }
  HeapTuple tuple = tuple_of(row);
  heap_insert(table_, tuple, GetCurrentCommandId(true), HEAP_INSERT_FROZEN, nullptr);
  CommandCounterIncrement();
  keep_table_lock_ = true;
  return {tuple->t_self, FrozenTransactionId, true};
}

void InPlaceTable::make_permanent(RowPlace& place) {
  Assert(!place.updated);
  const Buffer buffer = lock_page_of(place);
  freeze_in_place(table_, buffer, ItemPointerGetOffsetNumber(&place.item));
  UnlockReleaseBuffer(buffer);
  place = {place.item, FrozenTransactionId, true};
}

void InPlaceTable::remove(RowPlace& place) {
  if (IsInParallelMode()) return;
  if (!place.removed) delete_row(table_, place.item, false);
  place.removed = true;
  keep_table_lock_ = true;
}

}  // namespace idgen
