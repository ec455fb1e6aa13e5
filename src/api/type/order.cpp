// Comparing, sorting and hashing ids.
#include "pg/id_datum.hpp"

extern "C" {
#include "common/hashfn.h"
}

namespace idgen {
namespace {

int compare(Datum left, Datum right, SortSupport /*support*/) {
  const auto order = id_of(left) <=> id_of(right);
  return order < 0 ? -1 : static_cast<int>(order > 0);
}

int compare_arguments(FunctionCallInfo fcinfo) {
  return compare(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), nullptr);
}

}  // namespace

IDGEN_FUNCTION(idgen_eq) { PG_RETURN_BOOL(compare_arguments(fcinfo) == 0); }
IDGEN_FUNCTION(idgen_ne) { PG_RETURN_BOOL(compare_arguments(fcinfo) != 0); }
IDGEN_FUNCTION(idgen_lt) { PG_RETURN_BOOL(compare_arguments(fcinfo) < 0); }
IDGEN_FUNCTION(idgen_le) { PG_RETURN_BOOL(compare_arguments(fcinfo) <= 0); }
IDGEN_FUNCTION(idgen_gt) { PG_RETURN_BOOL(compare_arguments(fcinfo) > 0); }
IDGEN_FUNCTION(idgen_ge) { PG_RETURN_BOOL(compare_arguments(fcinfo) >= 0); }
IDGEN_FUNCTION(idgen_cmp) { PG_RETURN_INT32(compare_arguments(fcinfo)); }
IDGEN_FUNCTION(idgen_smaller) { return PG_GETARG_DATUM(compare_arguments(fcinfo) <= 0 ? 0 : 1); }
IDGEN_FUNCTION(idgen_larger) { return PG_GETARG_DATUM(compare_arguments(fcinfo) >= 0 ? 0 : 1); }

IDGEN_FUNCTION(idgen_sortsupport) {
  // Generated ids differ in their ordinals, so abbreviating always pays.
  support_sorting(fcinfo, compare,
                  [](Datum id, SortSupport) -> Datum { return id_of(id).ordinal; });
  PG_RETURN_VOID();
}

IDGEN_FUNCTION(idgen_hash) { return hash_any(bytes_of(PG_GETARG_DATUM(0)), kStoredIdLength); }

IDGEN_FUNCTION(idgen_hash_extended) {
  return hash_any_extended(bytes_of(PG_GETARG_DATUM(0)), kStoredIdLength, PG_GETARG_INT64(1));
}

}  // namespace idgen
