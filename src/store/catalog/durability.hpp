// Changes that no rollback undoes, and the wait until no crash or failover undoes them either.
#pragma once

#include "pg/server.hpp"

extern "C" {
#include "storage/buf.h"
#include "storage/off.h"
}

namespace idgen {

// The data of a tuple on a page whose buffer is locked.
std::span<const char> tuple_data(Buffer buffer, OffsetNumber item);

// Overwrites the start of a tuple's data and logs the page. The buffer is locked exclusively.
// Returns InvalidXLogRecPtr if the relation needs no WAL.
XLogRecPtr overwrite_in_place(Relation relation, Buffer buffer, OffsetNumber item, const void* data,
                              std::size_t length);

// Makes a tuple of this transaction's visible to all, also after a rollback. Locked as above.
void freeze_in_place(Relation relation, Buffer buffer, OffsetNumber item);

// Returns once `lsn` is on disk and, if the caller's synchronous_commit asks for it, on the
// synchronous standbys. A cancel raises its error. True if there was something to wait for.
bool await_durable(XLogRecPtr lsn);

// Has the WAL writer flush `lsn` soon.
void flush_in_background(XLogRecPtr lsn);

// Sleeps, and stays open to cancels.
void nap(long milliseconds, uint32 wait_event);

}  // namespace idgen
