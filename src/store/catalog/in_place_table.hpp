// A table of idgen_catalog whose rows change in place, outside any transaction.
//
// All its columns are fixed-width and NOT NULL, and go from wide to narrow, so a C++ struct mirrors
// a tuple. Nothing UPDATEs it, and no index holds a column that changes.
#pragma once

#include "core/function_ref.hpp"
#include "store/catalog/catalog.hpp"

namespace idgen {

enum class Access : std::uint8_t { kRead, kMove };

struct RowPlace {
  ItemPointerData item;
  TransactionId inserted_by;  // FrozenTransactionId once every snapshot sees the row
  bool committed;
  bool updated = false;  // by hand: a version that hangs on an earlier one
  bool removed = false;

  static RowPlace of(HeapTuple tuple);
};

class InPlaceTable {
 public:
  // kMove locks out other movers until release().
  InPlaceTable(const char* name, Access access, std::size_t row_length);

  Oid oid() const { return RelationGetRelid(table_); }

  // In the caller's transaction. Leaves a row that someone else is deleting, and in a parallel
  // query, which cannot delete, any row.
  void remove(RowPlace& place);

  void release();

  [[noreturn]] void report_missing_mark() const;

 protected:
  Relation relation() const { return table_; }

  // Raises an error unless the tuple has the width of a row.
  const void* row_in(HeapTuple tuple) const;

  void scan(FunctionRef<void(const void* row, RowPlace place)> visit) const;

  // No rollback undoes this.
  XLogRecPtr overwrite(const RowPlace& place, const void* row) const;

  // In the caller's transaction.
  void insert(const void* row);

  // Visible at once, and no rollback removes it. For a table with no index.
  RowPlace insert_permanently(const void* row);

  // The same for a row that this transaction has inserted. It works in a parallel query too. Not
  // for an updated one, which a rollback would cut off from its chain, and VACUUM then hangs.
  void make_permanent(RowPlace& place);

 private:
  HeapTuple tuple_of(const void* row) const;
  Buffer lock_page_of(const RowPlace& place) const;

  Relation table_;
  Access access_;
  std::size_t row_length_;
  bool keep_table_lock_ = false;
};

}  // namespace idgen
