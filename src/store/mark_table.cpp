#include "store/mark_table.hpp"

#include "store/durability.hpp"

extern "C" {
#include "access/heapam.h"
#include "access/tableam.h"
#include "access/xact.h"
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

RawMarkTable::RawMarkTable(const char* name, Access access)
    : table_(open_catalog(name, table_lock_for(access))), access_(access) {
  if (access == Access::kRead) return;
  if (!RelationIsPermanent(table_) || rewritten_in_this_transaction(table_)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("cannot reserve ids while table \"idgen_catalog.%s\" is %s", name,
                   RelationIsPermanent(table_) ? "being rewritten" : "unlogged"),
            errdetail("A rollback or a crash would undo the reservation."));
  }
  LockDatabaseObject(RelationRelationId, oid(), 0, ExclusiveLock);
}

void RawMarkTable::release() {
  if (access_ == Access::kMove) UnlockDatabaseObject(RelationRelationId, oid(), 0, ExclusiveLock);
  table_close(table_, keep_table_lock_ ? NoLock : table_lock_for(access_));
}

void RawMarkTable::report_missing_mark() const {
  ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
          errmsg("table \"idgen_catalog.%s\" has lost its mark", RelationGetRelationName(table_)),
          errhint("Run INSERT INTO idgen_catalog.%s DEFAULT VALUES, then idgen_catch_up().",
                  RelationGetRelationName(table_)));
  pg_unreachable();
}

void RawMarkTable::scan(std::size_t length, Visit visit, void* context) const {
  // SnapshotSelf sees the latest commits, and takes no predicate locks under SERIALIZABLE.
  TableScanDesc scan = table_beginscan_strat(table_, SnapshotSelf, 0, nullptr, false, false);
  while (HeapTuple tuple = heap_getnext(scan, ForwardScanDirection)) {
    if (HeapTupleHasNulls(tuple) || tuple->t_len - tuple->t_data->t_hoff != length) {
      ereport(
          ERROR, errcode(ERRCODE_DATA_CORRUPTED),
          errmsg("table \"idgen_catalog.%s\" has been altered", RelationGetRelationName(table_)));
    }
    // With only the scan's pin, a value could be read in mid-change.
    const Buffer buffer = reinterpret_cast<HeapScanDesc>(scan)->rs_cbuf;
    LockBuffer(buffer, BUFFER_LOCK_SHARE);
    const bool committed =
        !TransactionIdIsCurrentTransactionId(HeapTupleHeaderGetXmin(tuple->t_data));
    visit(context, GETSTRUCT(tuple), {tuple->t_self, committed});
    LockBuffer(buffer, BUFFER_LOCK_UNLOCK);
  }
  table_endscan(scan);
}

XLogRecPtr RawMarkTable::overwrite(const RowPlace& place, const void* row,
                                   std::size_t length) const {
  const Buffer buffer = ReadBuffer(table_, ItemPointerGetBlockNumber(&place.item));
  LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
  const XLogRecPtr lsn =
      overwrite_in_place(table_, buffer, ItemPointerGetOffsetNumber(&place.item), row, length);
  UnlockReleaseBuffer(buffer);
  return lsn;
}

void RawMarkTable::insert(const void* row, bool permanent) {
  TupleDesc columns = RelationGetDescr(table_);
  auto* values = static_cast<Datum*>(palloc(columns->natts * sizeof(Datum)));
  auto* nulls = static_cast<bool*>(palloc0(columns->natts * sizeof(bool)));
  // Columns go from wide to narrow, so there is no padding between them.
  const char* field = static_cast<const char*>(row);
  for (int i = 0; i < columns->natts; ++i) {
    const int length = TupleDescAttr(columns, i)->attlen;
    values[i] = fetch_att(field, true, length);
    field += length;
  }
  heap_insert(table_, heap_form_tuple(columns, values, nulls), GetCurrentCommandId(true),
              permanent ? HEAP_INSERT_FROZEN : 0, nullptr);
  CommandCounterIncrement();
  keep_table_lock_ = true;
}

void RawMarkTable::remove(const RowPlace& place) {
  delete_row(table_, place.item, false);
  keep_table_lock_ = true;
}

}  // namespace idgen
