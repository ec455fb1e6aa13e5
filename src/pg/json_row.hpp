// A row as to_jsonb gives it.
#pragma once

#include "pg/palloc_vector.hpp"

namespace idgen {

struct Field {
  const char* name;
  Oid type;
  std::optional<Datum> value;
};
using Row = PallocVector<Field>;

// A field becomes text if its cast to json is another role's code.
Datum jsonb_of_row(const Row& row);

}  // namespace idgen
