// The order that puts the class first, for partitioning.
#include "pg/id_datum.hpp"

namespace idgen {
namespace {

int compare(Datum left, Datum right, SortSupport /*support*/) {
  const Id a = id_of(left);
  const Id b = id_of(right);
  const auto order = std::pair(a.class_number, a.ordinal) <=> std::pair(b.class_number, b.ordinal);
  return order < 0 ? -1 : static_cast<int>(order > 0);
}

int compare_arguments(FunctionCallInfo fcinfo) {
  return compare(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), nullptr);
}

// The class, then the ordinal as a floating-point number: exact for the first 4,000 sessions, and
// at worst to within a million ids.
Datum abbreviate(Datum value, SortSupport /*support*/) {
  constexpr int kMantissaBits = 43;
  const Id id = id_of(value);
  const int shift = std::max(static_cast<int>(std::bit_width(id.ordinal)) - kMantissaBits, 0);
  return std::uint64_t{id.class_number} << 48 | std::uint64_t(shift) << kMantissaBits |
         id.ordinal >> shift;
}

}  // namespace

IDGEN_FUNCTION(idgen_class_lt) { PG_RETURN_BOOL(compare_arguments(fcinfo) < 0); }
IDGEN_FUNCTION(idgen_class_le) { PG_RETURN_BOOL(compare_arguments(fcinfo) <= 0); }
IDGEN_FUNCTION(idgen_class_gt) { PG_RETURN_BOOL(compare_arguments(fcinfo) > 0); }
IDGEN_FUNCTION(idgen_class_ge) { PG_RETURN_BOOL(compare_arguments(fcinfo) >= 0); }
IDGEN_FUNCTION(idgen_class_cmp) { PG_RETURN_INT32(compare_arguments(fcinfo)); }

IDGEN_FUNCTION(idgen_class_sortsupport) {
  support_sorting(fcinfo, compare, abbreviate);
  PG_RETURN_VOID();
}

}  // namespace idgen
