// The rows that have one key, with the caller's rights.
#pragma once

#include "core/function_ref.hpp"
#include "pg/json_row.hpp"

namespace idgen {

struct Key {
  const char* column;
  Oid type;        // the column's, under any domains
  Oid value_type;  // the same, but text for varchar
  Datum value;
};

// Visits those of one locked table, as the caller would see them in a SELECT from `through`: the
// table itself, or one of which it is a partition. Only inside read_or_catch.
void read_rows(Relation table, Relation through, const Key& key,
               FunctionRef<void(const Row&)> visit);

}  // namespace idgen
