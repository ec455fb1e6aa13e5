// Gapless series: ordinary rows, changed in the caller's transaction. The functions are SECURITY
// DEFINER with a fixed search_path.
#include "pg/formats.hpp"
#include "store/clocks.hpp"
#include "store/node.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

constexpr std::size_t kMaxSeriesName = 1024;
constexpr std::int64_t kNearlyHalfACenturyMs = 49LL * 365 * SECS_PER_DAY * 1000;

// Upserts take no predicate locks, so unrelated series do not conflict even under SERIALIZABLE.
// This one locks the series, and returns a row only if it is new or keeps another period.
constexpr const char* kHoldSeries =
    "INSERT INTO idgen_catalog.gapless_series AS s VALUES ($1, $2) ON CONFLICT (series) DO UPDATE "
    "SET period_length = s.period_length WHERE s.period_length <> $2 RETURNING period_length";

// A drop whose snapshot misses a new period must fail, or it would leave that period behind.
constexpr const char* kTouchSeries =
    "INSERT INTO idgen_catalog.gapless_series AS s VALUES ($1, $2) ON CONFLICT (series) DO UPDATE "
    "SET period_length = s.period_length RETURNING period_length";

constexpr const char* kMoveCount =
    "INSERT INTO idgen_catalog.gapless_count AS c VALUES ($1, $3, $4) ON CONFLICT (series, period) "
    "DO UPDATE SET last = greatest(c.last + $5, $4) RETURNING last";

struct Site {
  Parsed<SerialFormat> format;
  Parsed<const pg_tz*> zone;
};

struct Request {
  std::string_view series;
  SerialFormat* format;
  Period period;
  NodeNumber node;

  const char* owner() const { return psprintf("series \"%s\"", quotable(series)); }
};

Request read_request(FunctionCallInfo fcinfo, const char* caller, int format_index) {
  auto& site = call_site<Site>(fcinfo);
  const std::string_view series = text_argument(fcinfo, 0, "series");
  require_length("series name", series, kMaxSeriesName);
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
  return {series, &format, period_at(at_ms, zone, format.period_length()),
          require_node(caller, NodeNeed::kCoordinator)};
}

// The first column of the row that the statement returns, if any.
std::optional<Datum> run(SPIPlanPtr& plan, const char* statement, std::array<Datum, 5>& values) {
  if (plan == nullptr) {
    std::array<Oid, 5> types{TEXTOID, TEXTOID, INT8OID, INT8OID, INT8OID};
    SPIPlanPtr prepared = SPI_prepare(statement, types.size(), types.data());
    if (prepared == nullptr || SPI_keepplan(prepared) != 0) elog(ERROR, "SPI_prepare failed");
    plan = prepared;
  }
  if (SPI_execute_plan(plan, values.data(), nullptr, false, 0) != SPI_OK_INSERT_RETURNING) {
    elog(ERROR, "SPI_execute_plan failed");
  }
  if (SPI_processed == 0) return std::nullopt;
  bool is_null = false;
  return SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1, &is_null);
}

// Adds `step` to the period's count, lifts it to `at_least`, and returns it.
std::int64_t move_count(const Request& request, std::int64_t step, std::int64_t at_least) {
  static SPIPlanPtr hold_plan = nullptr;
  static SPIPlanPtr move_plan = nullptr;
  static SPIPlanPtr touch_plan = nullptr;
  const PeriodLength length = request.format->period_length();

  if (SPI_connect() != SPI_OK_CONNECT) elog(ERROR, "SPI_connect failed");
  std::array values{text_datum(request.series), text_datum(name_of(length)),
                    Int64GetDatum(request.period), Int64GetDatum(at_least), Int64GetDatum(step)};
  if (const auto kept = run(hold_plan, kHoldSeries, values);
      kept && view_of(*kept) != name_of(length)) {
    report_other_period(request.owner(), TextDatumGetCString(*kept), length);
  }
  const std::optional<Datum> last = run(move_plan, kMoveCount, values);
  if (!last) elog(ERROR, "could not count in %s", request.owner());
  const bool may_be_new = DatumGetInt64(*last) == at_least;
  if (may_be_new) run(touch_plan, kTouchSeries, values);
  SPI_finish();
  return DatumGetInt64(*last);
}

}  // namespace

IDGEN_FUNCTION(idgen_gapless) {
  const Request request = read_request(fcinfo, "idgen_gapless()", 1);
  const std::int64_t count = move_count(request, 1, 1);
  if (count >= kCountsPerPeriod) report_period_full(request.owner());
  request.format->set_period(request.period, request.node.number_or_zero());
  return serial_datum(*request.format, count);
}

IDGEN_FUNCTION(idgen_gapless_set) {
  const std::int64_t last = DatumGetInt64(required_argument(fcinfo, 1, "last"));
  require_count(last);
  PG_RETURN_INT64(move_count(read_request(fcinfo, "idgen_gapless_set()", 2), 0, last));
}

}  // namespace idgen
