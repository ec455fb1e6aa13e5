// The values of one column, in a table and all its descendants.
#pragma once

#include "inspect/id_column.hpp"
#include "inspect/reading/table_scan.hpp"

namespace idgen {

// It is called in a memory context that is reset after each value.
using ValueVisitor = FunctionRef<Wanted(Datum value)>;

// As each table's owner could read them and without row security, as of the latest commits. A table
// that is gone by now has none. With more than the caller's rights, only inside read_or_catch.
void read_column(const IdColumn& column, const std::optional<Range>& range, ValueVisitor visit);

// The same with the row's values of the column's companions.
using CompanionValues = std::span<const std::optional<Datum>>;
using CompanionVisitor = FunctionRef<Wanted(Datum value, CompanionValues companions)>;
void read_with_companions(const IdColumn& column, const std::optional<Range>& range,
                          CompanionVisitor visit);

}  // namespace idgen
