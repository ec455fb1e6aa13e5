// What idgen_headroom cannot find out in SQL.
#include "inspect/kinds/sequence.hpp"
#include "pg/call.hpp"
#include "pg/formats.hpp"

extern "C" {
#include "storage/lmgr.h"
#include "utils/numeric.h"
}

namespace idgen {
namespace {

std::optional<std::int64_t> position_of(Oid sequence) {
  if (const auto state = inspect_sequence(sequence)) return last_passed(*state);
  const auto definition = read_definition(sequence);
  if (!definition) return std::nullopt;
  const std::int64_t value = definition->last_value;
  if (definition->is_called || value == PG_INT64_MIN || value == PG_INT64_MAX) return value;
  return definition->options.seqincrement > 0 ? value - 1 : value + 1;
}

}  // namespace

IDGEN_FUNCTION(idgen_position_of) {
  const Oid sequence = PG_GETARG_OID(0);
  bool is_missing = false;
  if (pg_class_aclcheck_ext(sequence, GetUserId(), ACL_SELECT, &is_missing) != ACLCHECK_OK ||
      !ConditionalLockRelationOid(sequence, AccessShareLock)) {
    PG_RETURN_NULL();
  }
  const std::optional<std::int64_t> position = position_of(sequence);
  UnlockRelationOid(sequence, AccessShareLock);
  if (!position) PG_RETURN_NULL();
  PG_RETURN_NUMERIC(int64_to_numeric(*position));
}

IDGEN_FUNCTION(idgen_last_snowflake) {
  PG_RETURN_INT64(read_layout(text_argument(fcinfo, 0, "layout", Layout::kMaxLength)).max_id());
}

}  // namespace idgen
