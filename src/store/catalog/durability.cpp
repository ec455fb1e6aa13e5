#include "store/catalog/durability.hpp"

extern "C" {
#include "access/generic_xlog.h"
#include "access/htup_details.h"
#include "access/xact.h"
#include "access/xloginsert.h"
#include "catalog/pg_control.h"
#include "pgstat.h"
#include "replication/syncrep.h"
#include "replication/walsender.h"
#include "replication/walsender_private.h"
#include "storage/bufmgr.h"
#include "storage/latch.h"
#include "utils/wait_event.h"
}

#ifndef SYNC_STANDBY_INIT
#error "this minor release of PostgreSQL is too old for idgen: see docs/guides/install.md"
#endif

namespace idgen {
namespace {

HeapTupleHeader tuple_on(Page page, OffsetNumber item) {
  if (item > PageGetMaxOffsetNumber(page) || !ItemIdIsNormal(PageGetItemId(page, item))) {
    ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED), errmsg("a generator's stored row is missing"));
  }
  return reinterpret_cast<HeapTupleHeader>(PageGetItem(page, PageGetItemId(page, item)));
}

std::span<char> data_on(Page page, OffsetNumber item) {
  HeapTupleHeader tuple = tuple_on(page, item);
  const std::size_t header = tuple->t_hoff;
  return {reinterpret_cast<char*>(tuple) + header,
          ItemIdGetLength(PageGetItemId(page, item)) - header};
}

// SyncRepWaitForLSN would not do: when cancelled, it returns as if the standby had answered.
bool standby_is_behind(XLogRecPtr lsn) {
  if (!SyncRepRequested()) return false;
  const int mode = synchronous_commit == SYNCHRONOUS_COMMIT_REMOTE_WRITE ? SYNC_REP_WAIT_WRITE
                                                                         : SYNC_REP_WAIT_FLUSH;
  LWLockAcquire(SyncRepLock, LW_SHARED);
  const uint8 status = WalSndCtl->sync_standbys_status;
  const XLogRecPtr confirmed = WalSndCtl->lsn[mode];
  LWLockRelease(SyncRepLock);

  // Just after startup the checkpointer has not yet published the setting.
  const bool wanted = (status & SYNC_STANDBY_INIT) != 0
                          ? (status & SYNC_STANDBY_DEFINED) != 0
                          : SyncRepStandbyNames != nullptr && SyncRepStandbyNames[0] != '\0';
  return wanted && confirmed < lsn;
}

// An idle standby that has just become synchronous reports only every ten seconds, or on new WAL.
void prompt_standby() {
  char nothing = 0;
  XLogBeginInsert();
  XLogRegisterData(&nothing, sizeof nothing);
  XLogFlush(XLogInsert(RM_XLOG_ID, XLOG_NOOP));
}

}  // namespace

std::span<const char> tuple_data(Buffer buffer, OffsetNumber item) {
  return data_on(BufferGetPage(buffer), item);
}

XLogRecPtr overwrite_in_place(Relation relation, Buffer buffer, OffsetNumber item, const void* data,
                              std::size_t length) {
  // A sequence's WAL runs ahead of its page, so a delta against the page would replay wrongly.
  GenericXLogState* change = GenericXLogStart(relation);
  const std::span<char> target =
      data_on(GenericXLogRegisterBuffer(change, buffer, GENERIC_XLOG_FULL_IMAGE), item);
  if (target.size() < length) elog(ERROR, "a generator's stored row is too short");
  std::memcpy(target.data(), data, length);
  return GenericXLogFinish(change);
}

void freeze_in_place(Relation relation, Buffer buffer, OffsetNumber item) {
  GenericXLogState* change = GenericXLogStart(relation);
  Page page = GenericXLogRegisterBuffer(change, buffer, GENERIC_XLOG_FULL_IMAGE);
  tuple_on(page, item)->t_infomask |= HEAP_XMIN_FROZEN;
  GenericXLogFinish(change);
}

bool await_durable(XLogRecPtr lsn) {
  if (lsn == InvalidXLogRecPtr) return false;
  bool waited = XLogNeedsFlush(lsn);
  XLogFlush(lsn);

  // Nobody wakes us, so look often at first.
  constexpr int kQuickLooks = 20;
  for (long looks = 0; standby_is_behind(lsn); ++looks) {
    waited = true;
    if (looks == kQuickLooks) prompt_standby();
    if (looks < kQuickLooks) {
      pg_usleep(100);
    } else {
      nap(std::min(looks / kQuickLooks, 20L), WAIT_EVENT_SYNC_REP);
    }
  }
  return waited;
}

void flush_in_background(XLogRecPtr lsn) {
  if (lsn != InvalidXLogRecPtr) XLogSetAsyncXactLSN(lsn);
}

void nap(long milliseconds, uint32 wait_event) {
  WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, milliseconds, wait_event);
  ResetLatch(MyLatch);
  CHECK_FOR_INTERRUPTS();
}

}  // namespace idgen
