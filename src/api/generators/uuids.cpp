// UUIDs, which keep no stored state.
#include "pg/formats.hpp"
#include "pg/uuid_datum.hpp"
#include "store/drawing/random.hpp"
#include "store/drawing/uuid7_clock.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

// The first tick of the millisecond.
std::uint64_t uuid7_tick_of(TimestampTz at) {
  const std::int64_t time = unix_ms_of(at);
  if (time < 0 || time > kUuid7MaxMs) {
    ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
            errmsg("time \"%s\" is out of range for a version 7 UUID", timestamptz_to_str(at)));
  }
  return static_cast<std::uint64_t>(time) << kUuid7FractionBits;
}

}  // namespace

IDGEN_FUNCTION(idgen_uuid4) {
  return uuid_datum(Uuid{random_word(), random_word()}.with_version(4));
}

IDGEN_FUNCTION(idgen_uuid7) { return uuid_datum(next_uuid7()); }

IDGEN_FUNCTION(idgen_uuid7_time) {
  const auto time = uuid7_unix_ms(uuid_of(PG_GETARG_DATUM(0)));
  if (!time) PG_RETURN_NULL();
  return timestamp_datum(*time);
}

IDGEN_FUNCTION(idgen_uuid7_min) {
  return uuid_datum(make_uuid7(uuid7_tick_of(PG_GETARG_TIMESTAMPTZ(0)), 0));
}

IDGEN_FUNCTION(idgen_uuid7_at) {
  const TimestampTz at = PG_GETARG_TIMESTAMPTZ(0);
  const std::uint64_t tick = uuid7_tick_of(at);
  // Many old rows share a time, so the ticks within its microsecond are random too.
  const std::int64_t micros = at - thousands_in(at) * 1000;
  const std::uint64_t first = uuid7_tick(0, micros * 1000);
  const std::uint64_t ticks = uuid7_tick(0, (micros + 1) * 1000) - first;
  return uuid_datum(make_uuid7(tick + first + random_word() % ticks, random_word()));
}

}  // namespace idgen
