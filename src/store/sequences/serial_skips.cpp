#include "store/sequences/serial_skips.hpp"

#include "core/serial_format.hpp"
#include "store/catalog/catalog.hpp"

extern "C" {
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
}

namespace idgen {

SerialSkip skip_of(Oid sequence, FunctionRef<bool(TimestampTz at)> is_in_period) {
  enum Column : int { kSchema = 1, kName, kAt, kMargin, kWasUnused, kSequence };
  SerialSkip skip;
  if (find_catalog_relation("serial_skip") == InvalidOid) return skip;
  const char* schema = get_namespace_name(get_rel_namespace(sequence));
  const char* name = get_rel_name(sequence);
  Relation table = open_catalog("serial_skip", AccessShareLock);
  scan_latest(table, [&](HeapTuple row) {
    if (DatumGetObjectId(column_of(table, row, kSequence)) != sequence &&
        (namestrcmp(DatumGetName(column_of(table, row, kName)), name) != 0 ||
         namestrcmp(DatumGetName(column_of(table, row, kSchema)), schema) != 0)) {
      return;
    }
    skip.was_unused |= DatumGetBool(column_of(table, row, kWasUnused));
    if (is_in_period(DatumGetTimestampTz(column_of(table, row, kAt)))) {
      skip.count = std::min(skip.count + DatumGetInt64(column_of(table, row, kMargin)), kLastCount);
    }
  });
  table_close(table, AccessShareLock);
  return skip;
}

}  // namespace idgen
