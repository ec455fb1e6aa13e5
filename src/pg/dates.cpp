#include "pg/dates.hpp"

#include "pg/formats.hpp"

extern "C" {
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/fmgroids.h"
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

constexpr int kShortYearReach = 49;

LocalHour checked(LocalHour date, const Calendar& calendar) {
  // A year of the server's may be too large for std::chrono.
  if (date.year > kLastYear || !calendar.covers(date)) {
    ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
            errmsg("a serial number's year must be from %d to %d", kFirstYear, kLastYear));
  }
  return date;
}

const pg_tz* utc() { return pg_tzset("GMT"); }

void require_own_century(Moment at, std::int64_t unix_ms) {
  constexpr std::int64_t kReachMs = std::int64_t{kShortYearReach} * 365 * SECS_PER_DAY * 1000;
  if (std::abs(unix_ms - unix_ms_of(GetCurrentTimestamp())) <= kReachMs) return;
  const char* shown = at.type == TIMESTAMPTZOID
                          ? timestamptz_to_str(DatumGetTimestampTz(at.value))
                          : DatumGetCString(DirectFunctionCall1(timestamp_out, at.value));
  ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
          errmsg("time \"%s\" is too far from now for a two-digit year", shown),
          errdetail("Its numbers could repeat those of another century."),
          errhint("Use YYYY in the format."));
}

}  // namespace

bool is_moment_type(Oid type) {
  return type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

LocalHour date_at(std::int64_t unix_ms, const pg_tz* zone, const Calendar& calendar) {
  const pg_time_t seconds = thousands_in(unix_ms);
  const pg_tm* local = pg_localtime(&seconds, zone);
  if (local == nullptr) return checked({}, calendar);
  const LocalHour clock{local->tm_year + 1900, local->tm_mon + 1, local->tm_mday, local->tm_hour};
  const bool is_far = clock.year < 0 || clock.year > kLastYear + 1;
  return checked(is_far ? LocalHour{} : calendar.business_day_of(clock, local->tm_min), calendar);
}

LocalHour date_for(const SerialFormat& format, Moment at, const pg_tz* zone) {
  if (at.type == DATEOID) at = {DirectFunctionCall1(date_timestamp, at.value), TIMESTAMPOID};
  const std::int64_t unix_ms = unix_ms_of(DatumGetTimestampTz(at.value));
  if (!format.has_date()) return {};
  if (format.omits_century()) require_own_century(at, unix_ms);
  if (at.type == TIMESTAMPTZOID) return date_at(unix_ms, zone, format.calendar());
  return checked(date_at(unix_ms, utc(), {}), format.calendar());
}

LocalHour date_given(const SerialFormat& format, Moment at, const pg_tz* zone) {
  const LocalHour date = date_for(format, at, zone);
  const TimestampTz time = DatumGetTimestampTz(at.value);
  if (at.type != TIMESTAMPTZOID || !format.has_date() ||
      format.period_length() == PeriodLength::kHour ||
      time == GetCurrentTransactionStartTimestamp()) {
    return date;
  }
  const Datum day = DirectFunctionCall1(timestamptz_date, at.value);
  if (unix_ms_of(DatumGetTimestampTz(DirectFunctionCall1(date_timestamptz, day))) !=
      unix_ms_of(time))
    return date;

  const LocalHour other = date_for(format, {day, DATEOID}, zone);
  const auto printed = [&format](LocalHour on) {
    SerialFormat dated = format;
    dated.set_date(on, 0);
    return view_of(serial_datum(dated, 1));
  };
  if (other.day != date.day && printed(other) != printed(date)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("the time is midnight in the connection's TimeZone, but on another day in the "
                   "number's zone"),
            errhint("Pass a date as a value of type date, or a time as a timestamp in the number's "
                    "zone."));
  }
  return date;
}

// One more for the year in which a fiscal year ends.
ReadingContext reading_at_any_date(std::optional<int> node) {
  return {node, date_at(unix_ms_of(GetCurrentTimestamp()), utc(), {}).year + kShortYearReach + 1};
}

// The cast cannot be undone afterwards: a time that the zone skips becomes the hour after it.
Node* keep_calendar_dates(const FuncExpr& call) {
  const auto* cast = static_cast<const FuncExpr*>(llast(call.args));
  if (!IsA(cast, FuncExpr) ||
      (cast->funcid != F_TIMESTAMPTZ_DATE && cast->funcid != F_TIMESTAMPTZ_TIMESTAMP) ||
      !is_moment_type(exprType(static_cast<Node*>(linitial(cast->args))))) {
    return nullptr;
  }
  FuncExpr* result = makeNode(FuncExpr);
  *result = call;
  result->location = 0;  // or it would pass for a default
  result->args = list_copy(call.args);
  llast(result->args) = linitial(cast->args);
  return reinterpret_cast<Node*>(result);
}

Moment moment_argument(FunctionCallInfo fcinfo, int index, const char* what) {
  const Oid type = get_fn_expr_argtype(fcinfo->flinfo, index);
  return {required_argument(fcinfo, index, what), is_moment_type(type) ? type : TIMESTAMPTZOID};
}

}  // namespace idgen
