// Reading one of a user's tables, which only the code in this folder does.
//
// It knows a table by its OID, so no rename or replacement can lead it elsewhere. It reads local
// tables and their indexes without the planner, so no user's code runs. Only rows on another server
// or under row security need a plan, and that too is built from OIDs.
#pragma once

#include "pg/select_by_oid.hpp"

extern "C" {
#include "utils/typcache.h"
}

namespace idgen {

// Values outside it need not be read. Its type is the column's, but bigint for any integer and
// text for varchar.
struct Range {
  Oid type;
  Datum lowest;
  std::optional<Datum> highest;
};

// What a visitor still wants after the value that it saw. It may get more. Only an index can leave
// out lower values, since a table has higher ones yet to come.
struct Wanted {
  enum Which : std::uint8_t { kAll, kNothing, kNoneLower, kUpTo } which = kAll;
  Datum highest = 0;
};

// One locked table by one of its columns, with the active snapshot.
class TableScan {
 public:
  using RowVisitor = FunctionRef<Wanted(TupleTableSlot* row)>;

  TableScan(Relation table, AttrNumber column, const std::optional<Range>& range);

  // With no index, it visits the rows outside the range too.
  void read_locally(RowVisitor visit) const;

  void select(std::span<const AttrNumber> columns, RowSecurity security,
              FunctionRef<void(SpiRow)> visit) const;

 private:
  Oid comparison(int strategy) const;
  bool is_ordered_by_column(Relation index) const;
  Relation open_ordered_index() const;
  void read_all(TupleTableSlot* row, RowVisitor visit) const;
  void read_index(Relation index, TupleTableSlot* row, RowVisitor visit) const;

  Relation table_;
  Form_pg_attribute column_;
  TypeCacheEntry* order_;
  const std::optional<Range>& range_;
};

bool is_remote(Relation table);
bool has_readable_rows(Relation table);

// InvalidAttrNumber if the table no longer has such a column.
AttrNumber find_in(Relation table, const char* name, Oid type);

bool may_select_column(Oid role, Oid table, AttrNumber column);

}  // namespace idgen
