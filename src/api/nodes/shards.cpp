// idgen_shard, and hash functions that make PostgreSQL's hash partitioning agree with it.
#include "core/shard.hpp"
#include "pg/id_datum.hpp"
#include "pg/uuid_datum.hpp"

extern "C" {
#include "catalog/partition.h"
#include "common/hashfn.h"

Datum idgen_hash_extended(PG_FUNCTION_ARGS);
}

namespace idgen {
namespace {

std::uint64_t uuid_key(Datum id) { return shard_key(uuid_of(id)); }

Datum shard_of(FunctionCallInfo fcinfo, std::uint64_t key) {
  const std::int32_t shards = PG_GETARG_INT32(1);
  require_range("shard count", shards, 1, PG_INT32_MAX, ERRCODE_INVALID_PARAMETER_VALUE);
  PG_RETURN_INT32(static_cast<std::int32_t>(key % static_cast<std::uint64_t>(shards)));
}

// Partitioning takes the remainder of hash_combine64(0, hash), which only adds a constant. Under
// any other seed, these are the type's ordinary hash functions.
Datum modulo_hash(FunctionCallInfo fcinfo, std::uint64_t key, PGFunction ordinary) {
  if (DatumGetUInt64(PG_GETARG_DATUM(1)) != HASH_PARTITION_SEED) return ordinary(fcinfo);
  PG_RETURN_UINT64(key - hash_combine64(0, 0));
}

}  // namespace

IDGEN_FUNCTION(idgen_int8_shard) { return shard_of(fcinfo, shard_key(PG_GETARG_INT64(0))); }
IDGEN_FUNCTION(idgen_shard) { return shard_of(fcinfo, shard_key(id_of(PG_GETARG_DATUM(0)))); }
IDGEN_FUNCTION(idgen_uuid_shard) { return shard_of(fcinfo, uuid_key(PG_GETARG_DATUM(0))); }

IDGEN_FUNCTION(idgen_int8_modulo_hash) {
  return modulo_hash(fcinfo, shard_key(PG_GETARG_INT64(0)), hashint8extended);
}
IDGEN_FUNCTION(idgen_int4_modulo_hash) {
  return modulo_hash(fcinfo, shard_key(PG_GETARG_INT32(0)), hashint4extended);
}
IDGEN_FUNCTION(idgen_int2_modulo_hash) {
  return modulo_hash(fcinfo, shard_key(PG_GETARG_INT16(0)), hashint2extended);
}
IDGEN_FUNCTION(idgen_modulo_hash) {
  return modulo_hash(fcinfo, shard_key(id_of(PG_GETARG_DATUM(0))), idgen_hash_extended);
}
IDGEN_FUNCTION(idgen_uuid_modulo_hash) {
  return modulo_hash(fcinfo, uuid_key(PG_GETARG_DATUM(0)), uuid_hash_extended);
}

}  // namespace idgen
