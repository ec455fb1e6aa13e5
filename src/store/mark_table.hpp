// A table whose rows change in place: idgen_catalog.session and idgen_catalog.clock.
//
// All its columns are fixed-width and NOT NULL, so a C++ struct `Row` mirrors a tuple's first
// Row::kLength bytes. Nothing indexes or UPDATEs it.
#pragma once

#include "store/catalog.hpp"
#include "store/stamp.hpp"

namespace idgen {

enum class Access : std::uint8_t { kRead, kMove };

struct RowPlace {
  ItemPointerData item;
  bool committed;
};

class RawMarkTable {
 public:
  // kMove locks out other movers until release().
  RawMarkTable(const char* name, Access access);

  Oid oid() const { return RelationGetRelid(table_); }

  // In the caller's transaction. Leaves a row that someone else is deleting.
  void remove(const RowPlace& place);

  void release();

  [[noreturn]] void report_missing_mark() const;

 protected:
  using Visit = void (*)(void* context, const void* row, RowPlace place);
  void scan(std::size_t length, Visit visit, void* context) const;
  XLogRecPtr overwrite(const RowPlace& place, const void* row, std::size_t length) const;
  void insert(const void* row, bool permanent);

 private:
  Relation table_;
  Access access_;
  bool keep_table_lock_ = false;
};

template <class Row>
class MarkTable : public RawMarkTable {
 public:
  struct Entry {
    Row row;
    RowPlace place;
  };

  MarkTable(const char* name, Access access) : RawMarkTable(name, access) {
    scan(
        Row::kLength,
        [](void* entries, const void* row, RowPlace place) {
          Entry entry{{}, place};
          std::memcpy(static_cast<void*>(&entry.row), row, Row::kLength);
          static_cast<PallocVector<Entry>*>(entries)->push_back(entry);
        },
        &entries_);
  }

  const PallocVector<Entry>& entries() const { return entries_; }

  // No rollback undoes this.
  XLogRecPtr overwrite(const Entry& entry) const {
    return RawMarkTable::overwrite(entry.place, &entry.row, Row::kLength);
  }

  void insert(const Row& row) { RawMarkTable::insert(&row, false); }

  // Visible at once, and no rollback removes it.
  void insert_permanently(const Row& row) { RawMarkTable::insert(&row, true); }

  void release() {
    entries_.release();
    RawMarkTable::release();
  }

 private:
  PallocVector<Entry> entries_;
};

}  // namespace idgen
