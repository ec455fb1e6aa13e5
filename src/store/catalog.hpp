// Access to the tables in idgen_catalog.
#pragma once

#include "store/server.hpp"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "storage/lockdefs.h"
}

namespace idgen {

// Where a row was written. A row that came by dump, replication, template or promotion has
// another stamp than here().
struct Stamp {
  std::int64_t system_id = 0;
  Oid database = InvalidOid;
  TimeLineID timeline = 0;  // 0 on a standby, where it matches any

  static Stamp here();

  bool same_database(const Stamp& other) const {
    return system_id == other.system_id && database == other.database;
  }
  bool same_history(const Stamp& other) const {
    return system_id == other.system_id && (timeline == other.timeline || other.timeline == 0);
  }
  bool is(const Stamp& other) const { return same_database(other) && same_history(other); }
};

Oid catalog_relation(const char* name);

inline Relation open_catalog(const char* name, LOCKMODE lock) {
  return table_open(catalog_relation(name), lock);
}

// Refuses a standby, a read-only transaction and a parallel query, as nextval does.
void require_writable(const char* caller);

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

// A growing array in the current memory context.
template <class T>
class PallocVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  void push_back(const T& item) {
    if (size_ == capacity_) {
      capacity_ = std::max<std::size_t>(2 * capacity_, 4);
      const std::size_t bytes = capacity_ * sizeof(T);
      items_ = static_cast<T*>(items_ == nullptr ? palloc(bytes) : repalloc(items_, bytes));
    }
    items_[size_++] = item;
  }
  void release() {
    if (items_ != nullptr) pfree(items_);
    *this = {};
  }

  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  bool empty() const { return size_ == 0; }

 private:
  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace idgen
