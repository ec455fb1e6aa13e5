// The date that a serial number bears.
#pragma once

#include "core/serial_format.hpp"
#include "pg/call.hpp"

extern "C" {
#include "pgtime.h"
}

namespace idgen {

// A date, a timestamp or a timestamptz.
struct Moment {
  Datum value;
  Oid type;
};

bool is_moment_type(Oid type);

// The business day in the zone.
LocalHour date_at(std::int64_t unix_ms, const pg_tz* zone, const Calendar& calendar);

// The same for a timestamptz. The other two types mean their own date.
LocalHour date_for(const SerialFormat& format, Moment at, const pg_tz* zone);

// The same for an argument. Midnight in the connection's TimeZone is what a date becomes as it is
// cast, so it is refused where the two days would print differently.
LocalHour date_given(const SerialFormat& format, Moment at, const pg_tz* zone);

// For a count that can be drawn at any date.
ReadingContext reading_at_any_date(std::optional<int> node);

// For a support function. If the call's last argument is cast from date or timestamp, a call
// without that cast, which would go by the connection's TimeZone. Otherwise null.
Node* keep_calendar_dates(const FuncExpr& call);

// The argument that keep_calendar_dates may have changed.
Moment moment_argument(FunctionCallInfo fcinfo, int index, const char* what);

}  // namespace idgen
