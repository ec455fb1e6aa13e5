// The tables whose primary key is one idgen column, or a *text key*: text or varchar with the
// default idgen_url(idgen_next(...)). They are as the catalog has them now. No table is locked.
#pragma once

#include "core/id.hpp"
#include "pg/palloc_vector.hpp"

namespace idgen {

struct KeyedTable {
  Oid oid;
  NameData column;
  Oid type;  // under any domains

  // Its type and its partition bounds admit no class outside these.
  int lowest_class;
  int highest_class;

  // The only one that it admits, or else that of its default.
  std::optional<ClassNumber> known_class;

  bool is_top = true;  // it is no partition of another
};

// By OID.
PallocVector<KeyedTable> list_keyed_tables();

}  // namespace idgen
