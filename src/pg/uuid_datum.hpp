// UUIDs as arguments and results.
#pragma once

#include "core/uuid.hpp"
#include "pg/call.hpp"

extern "C" {
#include "utils/uuid.h"
}

namespace idgen {

inline Uuid uuid_of(Datum value) { return Uuid::load(DatumGetUUIDP(value)->data); }

inline Datum uuid_datum(Uuid id) {
  auto* result = static_cast<pg_uuid_t*>(palloc(sizeof(pg_uuid_t)));
  id.store(result->data);
  return PointerGetDatum(result);
}

}  // namespace idgen
