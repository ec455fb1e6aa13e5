#include "store/gapless.hpp"

#include "pg/formats.hpp"
#include "pg/spi.hpp"
#include "store/catalog.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "storage/lmgr.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"
}

namespace idgen {
namespace {

constexpr std::array<Oid, 1> kSeries{TEXTOID};
constexpr std::array<Oid, 2> kSeriesAndLength{TEXTOID, TEXTOID};
constexpr std::array<Oid, 2> kSeriesAndPeriod{TEXTOID, INT8OID};
constexpr std::array<Oid, 4> kCountAndStep{TEXTOID, INT8OID, INT8OID, INT8OID};

// Upserts take no predicate locks, so unrelated series do not conflict even under SERIALIZABLE.
// This one locks the series, and returns a row only if it is new or keeps another period.
constinit Statement hold_series{
    "INSERT INTO idgen_catalog.gapless_series AS s VALUES ($1, $2) ON CONFLICT (series) DO UPDATE "
    "SET period_length = s.period_length WHERE s.period_length <> $2 RETURNING period_length",
    kSeriesAndLength};

// A drop whose snapshot misses a new period must fail, or it would leave that period behind.
constinit Statement touch_series{
    "INSERT INTO idgen_catalog.gapless_series AS s VALUES ($1, $2) ON CONFLICT (series) DO UPDATE "
    "SET period_length = s.period_length",
    kSeriesAndLength};

constinit Statement raise_count{
    "INSERT INTO idgen_catalog.gapless_count AS c VALUES ($1, $2, $3) ON CONFLICT (series, period) "
    "DO UPDATE SET last = greatest(c.last + $4, $3) RETURNING last",
    kCountAndStep};

constinit Statement add_series{
    "INSERT INTO idgen_catalog.gapless_series VALUES ($1, $2) ON CONFLICT DO NOTHING",
    kSeriesAndLength};
constinit Statement change_length{
    "UPDATE idgen_catalog.gapless_series SET period_length = $2 "
    "WHERE series = $1 AND period_length <> $2 RETURNING true",
    kSeriesAndLength};

constinit Statement delete_series{
    "DELETE FROM idgen_catalog.gapless_series WHERE series = $1 RETURNING true", kSeries};
constinit Statement delete_counts{"DELETE FROM idgen_catalog.gapless_count WHERE series = $1",
                                  kSeries};

constinit Statement find_latest{
    "SELECT period, last FROM idgen_catalog.gapless_count WHERE series = $1 AND period <= $2 "
    "ORDER BY period DESC LIMIT 1",
    kSeriesAndPeriod};

bool is_writing = false;

// Runs idgen's own statements, whose rows the merging trigger lets through.
void write(FunctionRef<void()> statements) {
  SPI_connect();
  is_writing = true;
  PG_TRY();
  { statements(); }
  PG_FINALLY();
  { is_writing = false; }
  PG_END_TRY();
  SPI_finish();
}

// The dump's length wins, since its tables' defaults use it.
void merge_series(Datum series, Datum length) {
  add_series.run(std::array{series, length}, GetLatestSnapshot());
  if (!change_length.run(std::array{series, length}, GetLatestSnapshot())) return;
  ereport(WARNING, errmsg("the period of %s is now \"%s\", as in the rows being loaded",
                          series_title(view_of(series)), quotable(view_of(length))));
}

}  // namespace

const char* series_title(std::string_view series) {
  return psprintf("series \"%s\"", quotable(series));
}

std::int64_t move_count(std::string_view series, std::int64_t step, Serial at_least) {
  const PeriodLength length = length_of(at_least.period);
  std::int64_t last = 0;
  write([&] {
    const std::array named{text_datum(series), text_datum(name_of(length))};
    if (const auto kept = hold_series.run(named);
        kept && view_of(kept->datum(1)) != name_of(length)) {
      report_other_period(series_title(series), kept->text(1), length);
    }
    const auto counted =
        raise_count.run(std::array{named[0], Int64GetDatum(at_least.period),
                                   Int64GetDatum(at_least.count), Int64GetDatum(step)});
    if (!counted) elog(ERROR, "could not count in %s", series_title(series));
    last = DatumGetInt64(counted->datum(1));
    const bool may_be_new = last == at_least.count;
    if (may_be_new) touch_series.run(named);
  });
  return last;
}

bool drop_series(std::string_view series) {
  SPI_connect();
  const std::array named{text_datum(series)};
  const bool existed = delete_series.run(named).has_value();
  if (existed) delete_counts.run(named);
  SPI_finish();
  return existed;
}

Serial latest_count(std::string_view series, Period period) {
  SPI_connect();
  Serial latest;
  if (const auto row = find_latest.run(std::array{text_datum(series), Int64GetDatum(period)})) {
    latest = {DatumGetInt64(row->datum(1)), DatumGetInt64(row->datum(2))};
  }
  SPI_finish();
  return latest;
}

bool lowers_count(Relation table, HeapTuple old_row, HeapTuple new_row) {
  return RelationGetRelid(table) == catalog_relation("gapless_count") &&
         DatumGetInt64(column_of(table, new_row, 3)) < DatumGetInt64(column_of(table, old_row, 3));
}

bool merge_gapless_row(Relation table, HeapTuple row) {
  if (is_writing || HeapTupleHasNulls(row)) return false;
  const bool is_count = RelationGetRelid(table) == catalog_relation("gapless_count");
  if (!is_count && RelationGetRelid(table) != catalog_relation("gapless_series")) {
    ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
            errmsg("\"%s\" is no table of gapless series", RelationGetRelationName(table)));
  }

  // With writers out and the latest snapshot, no deadlock or serialization failure loses the rows.
  LockRelationOid(catalog_relation("gapless_series"), ExclusiveLock);

  // As SECURITY DEFINER and SET would, which every draw would then pay for. An abort undoes both.
  Oid user = InvalidOid;
  int restrictions = 0;
  GetUserIdAndSecContext(&user, &restrictions);
  SetUserIdAndSecContext(table->rd_rel->relowner, restrictions | SECURITY_LOCAL_USERID_CHANGE);
  const int level = NewGUCNestLevel();
  set_config_option("search_path", "pg_catalog, pg_temp", PGC_USERSET, PGC_S_SESSION,
                    GUC_ACTION_SAVE, true, 0, false);
  write([&] {
    const auto column = [&](int number) { return column_of(table, row, number); };
    if (is_count) {
      raise_count.run(std::array{column(1), column(2), column(3), Int64GetDatum(0)},
                      GetLatestSnapshot());
    } else {
      merge_series(column(1), column(2));
    }
  });
  AtEOXact_GUC(true, level);
  SetUserIdAndSecContext(user, restrictions);
  return true;
}

}  // namespace idgen
