#include "store/gapless.hpp"

#include "pg/formats.hpp"
#include "pg/spi.hpp"

extern "C" {
#include "catalog/pg_type.h"
}

namespace idgen {
namespace {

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

}  // namespace

const char* series_title(std::string_view series) {
  return psprintf("series \"%s\"", quotable(series));
}

std::int64_t move_count(std::string_view series, std::int64_t step, Serial at_least) {
  static SPIPlanPtr hold_plan = nullptr;
  static SPIPlanPtr move_plan = nullptr;
  static SPIPlanPtr touch_plan = nullptr;
  const PeriodLength length = length_of(at_least.period);

  if (SPI_connect() != SPI_OK_CONNECT) elog(ERROR, "SPI_connect failed");
  std::array values{text_datum(series), text_datum(name_of(length)), Int64GetDatum(at_least.period),
                    Int64GetDatum(at_least.count), Int64GetDatum(step)};
  if (const auto kept = run(hold_plan, kHoldSeries, values);
      kept && view_of(*kept) != name_of(length)) {
    report_other_period(series_title(series), TextDatumGetCString(*kept), length);
  }
  const std::optional<Datum> last = run(move_plan, kMoveCount, values);
  if (!last) elog(ERROR, "could not count in %s", series_title(series));
  const bool may_be_new = DatumGetInt64(*last) == at_least.count;
  if (may_be_new) run(touch_plan, kTouchSeries, values);
  SPI_finish();
  return DatumGetInt64(*last);
}

}  // namespace idgen
