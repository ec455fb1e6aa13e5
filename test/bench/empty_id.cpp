// The least that a generator of ids can do: return ten new bytes.
#include "pg/id_datum.hpp"

extern "C" {
PG_MODULE_MAGIC;
}

IDGEN_FUNCTION(empty_id) { return idgen::id_datum({}); }
