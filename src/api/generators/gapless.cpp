// Gapless numbers.
#include "store/gapless.hpp"

#include "pg/formats.hpp"
#include "store/clocks.hpp"
#include "store/node.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

constexpr std::int64_t kNearlyHalfACenturyMs = 49LL * 365 * SECS_PER_DAY * 1000;

struct Site {
  Parsed<SerialFormat> format;
  Parsed<const pg_tz*> zone;
};

struct Request {
  std::string_view series;
  SerialFormat* format;
  Period period;
  NodeNumber node;
};

std::string_view series_argument(FunctionCallInfo fcinfo) {
  const Datum series = required_argument(fcinfo, 0, "series");
  require_length("series name", length_in_bytes(series), kMaxSeriesName);
  return view_of(series);
}

Request read_request(FunctionCallInfo fcinfo, const char* caller, int format_index) {
  auto& site = call_site<Site>(fcinfo);
  const std::string_view series = series_argument(fcinfo);
  SerialFormat& format = site.format.get(fcinfo, format_index, "format", read_format);
  const pg_tz* zone = site.zone.get(fcinfo, format_index + 1, "zone", read_zone);
  const TimestampTz at = DatumGetTimestampTz(required_argument(fcinfo, format_index + 2, "at"));
  const std::int64_t at_ms = unix_ms_of(at);
  if (format.omits_century() && std::abs(at_ms - wall_ms()) > kNearlyHalfACenturyMs) {
    ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
            errmsg("time \"%s\" is too far from now for a two-digit year", timestamptz_to_str(at)),
            errdetail("Its numbers could repeat those of another century."),
            errhint("Use YYYY in the format."));
  }
  require_writable(caller);
  pin_catalog("gapless_series");
  return {series, &format, period_at(at_ms, zone, format.period_length()),
          require_node(caller, NodeNeed::kCoordinator)};
}

}  // namespace

IDGEN_FUNCTION(idgen_gapless) {
  const Request request = read_request(fcinfo, "idgen_gapless()", 1);
  const std::int64_t count = move_count(request.series, 1, {request.period, 1});
  if (count >= kCountsPerPeriod) report_period_full(series_title(request.series));
  request.format->set_period(request.period, request.node.number_or_zero());
  return serial_datum(*request.format, count);
}

IDGEN_FUNCTION(idgen_gapless_set) {
  const std::int64_t last = DatumGetInt64(required_argument(fcinfo, 1, "last"));
  require_count(last);
  const Request request = read_request(fcinfo, "idgen_gapless_set()", 2);
  PG_RETURN_INT64(move_count(request.series, 0, {request.period, last}));
}

IDGEN_FUNCTION(idgen_gapless_drop) {
  const std::string_view series = series_argument(fcinfo);
  pin_catalog("gapless_series");
  PG_RETURN_BOOL(drop_series(series));
}

IDGEN_FUNCTION(idgen_merge_gapless) {
  const TriggerData& trigger = trigger_data(fcinfo);
  if (!TRIGGER_FIRED_FOR_ROW(trigger.tg_event)) return PointerGetDatum(nullptr);
  if (TRIGGER_FIRED_BY_UPDATE(trigger.tg_event)) {
    // A subscription goes on sending the lesser count after the first merge.
    const bool is_outdated =
        SessionReplicationRole == SESSION_REPLICATION_ROLE_REPLICA &&
        lowers_count(trigger.tg_relation, trigger.tg_trigtuple, trigger.tg_newtuple);
    return PointerGetDatum(is_outdated ? nullptr : trigger.tg_newtuple);
  }
  const bool merged = merge_gapless_row(trigger.tg_relation, trigger.tg_trigtuple);
  return PointerGetDatum(merged ? nullptr : trigger.tg_trigtuple);
}

}  // namespace idgen
