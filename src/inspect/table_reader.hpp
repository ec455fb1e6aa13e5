// The only code that reads users' tables.
//
// It knows a table by its OID, so no rename or replacement can lead it elsewhere. It reads local
// tables and their indexes without the planner, so no user's code runs. Only rows on another server
// or under row security need a plan, and that too is built from OIDs.
#pragma once

#include "inspect/id_column.hpp"
#include "pg/json_row.hpp"

namespace idgen {

// Values outside it need not be read. Its type is the column's, or bigint for any integer.
struct Range {
  Oid type;
  Datum lowest;
  std::optional<Datum> highest;
};

// What a visitor still wants of the values below the one that it saw. It may get more.
struct Wanted {
  enum Which : std::uint8_t { kAll, kNone, kUpTo } which = kAll;
  Datum highest = 0;
};

// It is called in a memory context that is reset after each value.
using ValueVisitor = FunctionRef<Wanted(Datum value)>;

// Visits the values of the column in the table and its descendants, as each one's owner could and
// without row security, as of the latest commits. One that is gone by now has none. With more than
// the caller's rights, only inside read_or_catch.
void read_column(const IdColumn& column, const std::optional<Range>& range, ValueVisitor visit);

// The same with the row's values of the column's companions.
using CompanionValues = std::span<const std::optional<Datum>>;
using CompanionVisitor = FunctionRef<Wanted(Datum value, CompanionValues companions)>;
void read_with_companions(const IdColumn& column, const std::optional<Range>& range,
                          CompanionVisitor visit);

struct Key {
  const char* column;
  Oid type;
  Datum value;
};

// Visits the rows of one locked table that have the key, as the caller would see them in a SELECT
// from `through`: the table itself, or one of which it is a partition. Only inside read_or_catch.
void read_rows(Relation table, Relation through, const Key& key,
               FunctionRef<void(const Row&)> visit);

bool may_select_column(Oid role, Oid table, AttrNumber column);

// Runs `read` read-only, and then releases its locks. Returns the error, if there was one.
ErrorData* read_or_catch(FunctionRef<void()> read);

}  // namespace idgen
