// Gapless numbers.
#include "store/gapless/gapless.hpp"

#include "pg/dates.hpp"
#include "pg/formats.hpp"
#include "pg/parsed.hpp"
#include "store/nodes/node.hpp"

extern "C" {
#include "nodes/supportnodes.h"
}

namespace idgen {
namespace {

struct Request {
  SeriesPeriod key;
  SerialFormat dated_format;
};

std::string_view series_argument(FunctionCallInfo fcinfo) {
  const Datum series = required_argument(fcinfo, 0, "series");
  require_length("series name", length_in_bytes(series), kMaxSeriesName);
  return view_of(series);
}

Request read_request(FunctionCallInfo fcinfo, const char* caller, int format_index) {
  constinit static Parsed<ZonedFormat, 2> formats;
  const std::string_view series = series_argument(fcinfo);
  auto& [format, zone] = formats.get(fcinfo, format_index,
                                     [=] { return read_format_arguments(fcinfo, format_index); });
  const LocalHour date = date_for(format, moment_argument(fcinfo, format_index + 2, "at"), zone);
  require_writable(caller);
  format.set_date(date, require_node(caller, NodeNeed::kCoordinator).number_or_zero());
  return {{series, format.calendar().period_of(date)}, format};
}

}  // namespace

IDGEN_FUNCTION(idgen_gapless) {
  const Request request = read_request(fcinfo, "idgen_gapless()", 1);
  const HeldCount count(request.key);
  count.raise_to(count.next());
  return serial_datum(request.dated_format, count.last());
}

IDGEN_FUNCTION(idgen_gapless_set) {
  const std::int64_t last = DatumGetInt64(required_argument(fcinfo, 1, "last"));
  require_count(last);
  const HeldCount count(read_request(fcinfo, "idgen_gapless_set()", 2).key);
  count.raise_to(last);
  PG_RETURN_INT64(count.last());
}

IDGEN_FUNCTION(idgen_gapless_drop) { PG_RETURN_BOOL(drop_series(series_argument(fcinfo))); }

IDGEN_FUNCTION(idgen_gapless_support) {
  const auto* request = reinterpret_cast<SupportRequestSimplify*>(PG_GETARG_POINTER(0));
  if (!IsA(request, SupportRequestSimplify)) return 0;
  PG_RETURN_POINTER(keep_calendar_dates(*request->fcall));
}

IDGEN_FUNCTION(idgen_own_count) {
  const std::optional<std::int64_t> last = own_count({series_argument(fcinfo), PG_GETARG_INT64(1)});
  if (!last) PG_RETURN_NULL();
  PG_RETURN_INT64(*last);
}

IDGEN_FUNCTION(idgen_merge_gapless) {
  const TriggerData& trigger = trigger_data(fcinfo);
  if (!TRIGGER_FIRED_FOR_ROW(trigger.tg_event)) return 0;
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
