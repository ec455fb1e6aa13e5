// Formats, zones, layouts and times as arguments. The readers raise an error for bad input.
#pragma once

#include "core/layout.hpp"
#include "core/serial_format.hpp"
#include "pg/call.hpp"

extern "C" {
#include "datatype/timestamp.h"
#include "pgtime.h"
}

namespace idgen {

SerialFormat read_format(std::string_view text);
const pg_tz* read_zone(std::string_view name);
Layout read_layout(std::string_view text);

struct ZonedFormat {
  SerialFormat format;
  const pg_tz* zone;
};

// The zone is the next argument.
ZonedFormat read_format_arguments(FunctionCallInfo fcinfo, int index);

// Its name if it has one, or else its spec.
const char* layout_name(const Layout& layout);

// These round down.
constexpr std::int64_t thousands_in(std::int64_t value) {
  return value / 1000 - (value % 1000 < 0 ? 1 : 0);
}
std::int64_t unix_ms_of(TimestampTz at);
Datum timestamp_datum(std::int64_t unix_ms);

// `owner` is a phrase such as: sequence "order_no".
[[noreturn]] void report_other_period(const char* owner, const char* kept, PeriodLength asked);
[[noreturn]] void report_period_full(const char* owner, std::int64_t maximum = kLastCount);

inline constexpr const char* kSerialValueHint =
    "Use setval to give it the last number given out, as its date's digits * 10^9 + its count.";

void require_count(std::int64_t last);

// `format` has its date set.
inline Datum serial_datum(const SerialFormat& format, std::int64_t count) {
  text* result = new_text(format.printed_length(count));
  format.print(count, VARDATA(result));
  return PointerGetDatum(result);
}

}  // namespace idgen
