// A SELECT that is built from OIDs, so that no name in it can come to mean something else.
#pragma once

#include "pg/spi.hpp"

namespace idgen {

// column OPERATOR bound
struct Comparison {
  AttrNumber column;
  Oid op;
  Oid type;
  Datum bound;
};

enum class RowSecurity : std::uint8_t { kIgnored, kApplied };

// With the current user's privileges and the active snapshot. The table is locked. It is read with
// its partitions, but without children that only inherit from it.
void select_by_oid(Relation table, std::span<const AttrNumber> columns,
                   std::span<const Comparison> conditions, RowSecurity security,
                   FunctionRef<void(SpiRow)> visit);

}  // namespace idgen
