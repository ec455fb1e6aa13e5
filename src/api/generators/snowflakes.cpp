// Snowflakes and their decoders.
#include "store/snowflakes/snowflakes.hpp"

#include "pg/formats.hpp"
#include "pg/parsed.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

// Once in a connection, since a layout that is in use must stay and would fill the log.
Layout read_doubted_layout(std::string_view text) {
  static std::int64_t warned_of = 0;
  const Layout layout = read_layout(text);
  if (layout.has_epoch_like_seconds() && layout.epoch_ms != warned_of) {
    warned_of = layout.epoch_ms;
    ereport(
        WARNING, errmsg("the epoch of layout \"%s\" looks like seconds", quotable(text)),
        errdetail("It is read as milliseconds, and so lies in 1970."),
        errhint(
            "Keep it for a column that has such ids: they are above those of epoch=" INT64_FORMAT
            "000, which suits a new one.",
            layout.epoch_ms));
  }
  return layout;
}

SnowflakeTap& tap_argument(FunctionCallInfo fcinfo, int index) {
  constinit static Parsed<SnowflakeTap> taps;
  return taps.get(fcinfo, index, [=] {
    return SnowflakeTap(
        read_doubted_layout(text_argument(fcinfo, index, "layout", Layout::kMaxLength)));
  });
}

const Layout& layout_argument(FunctionCallInfo fcinfo, int index) {
  return tap_argument(fcinfo, index).layout();
}

// The first position of the tick that holds the first argument.
Position time_argument(FunctionCallInfo fcinfo, const Layout& layout, int layout_index) {
  const std::int64_t time = unix_ms_of(PG_GETARG_TIMESTAMPTZ(0));
  const Position position = layout.position_at(time);
  if (time < layout.epoch_ms || position == layout.position_count()) {
    ereport(
        ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
        errmsg("time \"%s\" is %s of layout \"%s\"", timestamptz_to_str(PG_GETARG_TIMESTAMPTZ(0)),
               time < layout.epoch_ms ? "before the epoch" : "past the end",
               quotable(view_of(PG_GETARG_DATUM(layout_index)))));
  }
  return position;
}

Position position_argument(FunctionCallInfo fcinfo, const Layout& layout) {
  require_range("snowflake", PG_GETARG_INT64(0), 0, layout.max_id());
  return layout.position_of(PG_GETARG_INT64(0));
}

Datum time_datum(const Layout& layout, Position position) {
  const std::int64_t time = layout.time_of(position);
  // time_of saturates, and such a time must not pass for a real one.
  const bool exact = layout.position_at(time) == (position & ~layout.counter_mask());
  return timestamp_datum(exact ? time : PG_INT64_MAX);
}

}  // namespace

IDGEN_FUNCTION(idgen_snowflake) { PG_RETURN_INT64(tap_argument(fcinfo, 0).next_id()); }

IDGEN_FUNCTION(idgen_snowflake_advance) {
  const Layout& layout = layout_argument(fcinfo, 1);
  const std::int64_t id = DatumGetInt64(required_argument(fcinfo, 0, "id"));
  time_datum(layout, position_argument(fcinfo, layout));  // refuses an id that has no time
  PG_RETURN_INT64(advance_snowflakes("idgen_snowflake_advance()", layout, id));
}

IDGEN_FUNCTION(idgen_snowflake_parts) {
  const Layout& layout = layout_argument(fcinfo, 1);
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const Position position = position_argument(fcinfo, layout);
  return record_datum(
      fcinfo, std::array{time_datum(layout, position),
                         Int32GetDatum(static_cast<int32>(layout.node_of(PG_GETARG_INT64(0)))),
                         Int32GetDatum(static_cast<int32>(position & layout.counter_mask()))});
}

IDGEN_FUNCTION(idgen_snowflake_time) {
  const Layout& layout = layout_argument(fcinfo, 1);
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  return time_datum(layout, position_argument(fcinfo, layout));
}

IDGEN_FUNCTION(idgen_snowflake_min) {
  const Layout& layout = layout_argument(fcinfo, 1);
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const TimestampTz at = PG_GETARG_TIMESTAMPTZ(0);
  if (TIMESTAMP_IS_NOBEGIN(at) || unix_ms_of(at) < layout.epoch_ms) PG_RETURN_INT64(0);
  PG_RETURN_INT64(layout.make_id(time_argument(fcinfo, layout, 1), 0));
}

IDGEN_FUNCTION(idgen_snowflake_make) {
  const Layout& layout = layout_argument(fcinfo, 3);
  if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2)) PG_RETURN_NULL();
  const int node = PG_GETARG_INT32(1);
  const int counter = PG_GETARG_INT32(2);
  require_range("node", node, 0, static_cast<std::int64_t>(layout.node_mask()));
  require_range("counter", counter, 0, static_cast<std::int64_t>(layout.counter_mask()));
  PG_RETURN_INT64(layout.make_id(time_argument(fcinfo, layout, 3) + counter, node));
}

}  // namespace idgen
