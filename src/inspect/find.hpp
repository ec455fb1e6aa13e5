// From an id to its row, with the caller's privileges.
#pragma once

#include "core/id.hpp"
#include "pg/palloc_vector.hpp"

namespace idgen {

struct FoundRow {
  Oid table;
  Datum data;  // jsonb
};

PallocVector<FoundRow> find_rows(Id id);

}  // namespace idgen
