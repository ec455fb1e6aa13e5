#include "store/gapless/gapless_rows.hpp"

#include "pg/formats.hpp"
#include "pg/spi.hpp"
#include "store/catalog/catalog.hpp"

extern "C" {
#include "access/relation.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "catalog/pg_type.h"
#include "storage/lmgr.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

constexpr const char* kSeriesTable = "gapless_series";
constexpr const char* kCountTable = "gapless_count";
enum Column : int { kName = 1, kLength = 2, kPeriod = 2, kLast = 3 };

constexpr std::array<Oid, 1> kSeries{TEXTOID};
constexpr std::array<Oid, 2> kSeriesRow{TEXTOID, TEXTOID};
constexpr std::array<Oid, 3> kCountRow{TEXTOID, INT8OID, INT8OID};

// Upserts take no predicate locks, so unrelated series do not conflict even under SERIALIZABLE.
// This one locks the series, and returns a row only if it is new or keeps another period.
constinit Statement hold_series{
    "INSERT INTO idgen_catalog.gapless_series AS s VALUES ($1, $2) ON CONFLICT (series) DO UPDATE "
    "SET period_length = s.period_length WHERE s.period_length <> $2 RETURNING period_length",
    kSeriesRow};

// A drop whose snapshot misses a new period must fail, or it would leave that period behind.
constinit Statement touch_series{
    "INSERT INTO idgen_catalog.gapless_series AS s VALUES ($1, $2) ON CONFLICT (series) DO UPDATE "
    "SET period_length = s.period_length",
    kSeriesRow};

constinit Statement raise_count{
    "INSERT INTO idgen_catalog.gapless_count AS c VALUES ($1, $2, $3) ON CONFLICT (series, period) "
    "DO UPDATE SET last = greatest(c.last, $3) RETURNING last",
    kCountRow};

constinit Statement add_series{
    "INSERT INTO idgen_catalog.gapless_series VALUES ($1, $2) ON CONFLICT DO NOTHING", kSeriesRow};
constinit Statement change_length{
    "UPDATE idgen_catalog.gapless_series SET period_length = $2 "
    "WHERE series = $1 AND period_length <> $2 RETURNING true",
    kSeriesRow};

constinit Statement remove_series{
    "DELETE FROM idgen_catalog.gapless_series WHERE series = $1 RETURNING true", kSeries};
constinit Statement remove_counts{"DELETE FROM idgen_catalog.gapless_count WHERE series = $1",
                                  kSeries};

bool is_writing = false;

// Runs idgen's own statements, whose rows the merging trigger lets through, as SECURITY DEFINER and
// SET search_path would. An abort undoes both.
void write(FunctionRef<void()> statements) {
  const Oid owner = GetSysCacheOid1(RELOID, Anum_pg_class_relowner,
                                    ObjectIdGetDatum(catalog_relation(kSeriesTable)));
  Oid user = InvalidOid;
  int restrictions = 0;
  GetUserIdAndSecContext(&user, &restrictions);
  SetUserIdAndSecContext(owner, restrictions | SECURITY_LOCAL_USERID_CHANGE);
  const int level = NewGUCNestLevel();
  set_config_option("search_path", "pg_catalog, pg_temp", PGC_USERSET, PGC_S_SESSION,
                    GUC_ACTION_SAVE, true, 0, false);
  SPI_connect();
  is_writing = true;
  PG_TRY();
  { statements(); }
  PG_FINALLY();
  { is_writing = false; }
  PG_END_TRY();
  SPI_finish();
  AtEOXact_GUC(true, level);
  SetUserIdAndSecContext(user, restrictions);
}

void require_columns(Relation table, std::span<const Oid> types) {
  TupleDesc columns = RelationGetDescr(table);
  // Counts are written as heap tuples.
  if (table->rd_tableam != GetHeapamTableAmRoutine() ||
      std::cmp_not_equal(columns->natts, types.size()))
    report_altered(table);
  for (int i = 0; i < columns->natts; ++i) {
    if (TupleDescAttr(columns, i)->atttypid != types[i]) report_altered(table);
  }
}

// By the primary key.
void scan(Relation table, Snapshot snapshot, std::span<ScanKeyData> keys,
          FunctionRef<void(HeapTuple)> visit) {
  const Oid index = primary_key_of(table);
  if (index == InvalidOid) report_altered(table);
  SysScanDesc rows =
      systable_beginscan(table, index, true, snapshot, static_cast<int>(keys.size()), keys.data());
  while (HeapTuple row = systable_getnext(rows)) visit(row);
  systable_endscan(rows);
}

// A copy of the row of a series, or of one of its periods. Null if there is none.
HeapTuple find_row(Relation table, Snapshot snapshot, std::string_view series,
                   std::optional<Period> period) {
  require_columns(table, period ? std::span<const Oid>(kCountRow) : kSeriesRow);
  std::array<ScanKeyData, 2> keys;
  ScanKeyInit(keys.data(), kName, BTEqualStrategyNumber, F_TEXTEQ, text_datum(series));
  ScanKeyInit(&keys[1], kPeriod, BTEqualStrategyNumber, F_INT8EQ,
              Int64GetDatum(period.value_or(0)));
  HeapTuple found = nullptr;
  scan(table, snapshot, std::span(keys).first(period ? 2 : 1),
       [&](HeapTuple row) { found = heap_copytuple(row); });
  return found;
}

bool lock_tuple(Relation table, HeapTuple row, Snapshot snapshot) {
  TupleTableSlot* slot = table_slot_create(table, nullptr);
  TM_FailureData failure;
  const TM_Result result =
      table_tuple_lock(table, &row->t_self, snapshot, slot, GetCurrentCommandId(true),
                       LockTupleNoKeyExclusive, LockWaitBlock, 0, &failure);
  ExecDropSingleTupleTableSlot(slot);
  return result == TM_Ok;
}

enum class Locking : std::uint8_t { kNone, kRow };

// A series' length of period, or a period's count, from pinned tables. Empty if the row is missing,
// or has changed while its lock was awaited.
std::optional<Datum> latest_value(std::string_view series, std::optional<Period> period,
                                  Locking locking) {
  Relation table = table_open(catalog_relation(period ? kCountTable : kSeriesTable), NoLock);
  Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
  HeapTuple row = find_row(table, snapshot, series, period);
  std::optional<Datum> value;
  if (row != nullptr && (locking == Locking::kNone || lock_tuple(table, row, snapshot))) {
    value = column_of(table, row, period ? kLast : kLength);
  }
  UnregisterSnapshot(snapshot);
  table_close(table, NoLock);
  return value;
}

std::int64_t lock_count_by_sql(SeriesPeriod key) {
  const PeriodLength length = length_of(key.period);
  std::int64_t last = 0;
  write([&] {
    const std::array named{text_datum(key.series), text_datum(name_of(length))};
    if (const auto kept = hold_series.run(named);
        kept && view_of(kept->datum(1)) != name_of(length)) {
      report_other_period(series_title(key.series), kept->text(1), length);
    }
    const auto counted =
        raise_count.run(std::array{named[0], Int64GetDatum(key.period), Int64GetDatum(0)});
    if (!counted) elog(ERROR, "could not count in %s", series_title(key.series));
    last = DatumGetInt64(counted->datum(1));
    const bool may_be_new = last == 0;
    if (may_be_new) touch_series.run(named);
  });
  return last;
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

Oid pin_gapless_tables(LOCKMODE lock) {
  pin_catalog(kSeriesTable, lock);
  return pin_catalog(kCountTable, lock);
}

// SQL makes new rows, and raises the serialization failures of the stricter isolation levels.
std::int64_t lock_count(SeriesPeriod key) {
  if (IsolationUsesXactSnapshot()) return lock_count_by_sql(key);
  const std::optional<Datum> length = latest_value(key.series, std::nullopt, Locking::kRow);
  const std::optional<Datum> last = length && view_of(*length) == name_of(length_of(key.period))
                                        ? latest_value(key.series, key.period, Locking::kRow)
                                        : std::nullopt;
  return last ? DatumGetInt64(*last) : lock_count_by_sql(key);
}

void store_count(Oid table_oid, SeriesPeriod key, std::int64_t last) {
  // This transaction may have dropped the extension since.
  Relation table = try_relation_open(table_oid, RowExclusiveLock);
  if (table == nullptr) return;
  // The row may come from the transaction's last statement.
  CommandCounterIncrement();
  PushActiveSnapshot(GetTransactionSnapshot());
  // That snapshot takes no predicate locks.
  HeapTuple row = find_row(table, SnapshotSelf, key.series, key.period);
  if (row != nullptr && DatumGetInt64(column_of(table, row, kLast)) < last) {
    std::array values{column_of(table, row, kName), Int64GetDatum(key.period), Int64GetDatum(last)};
    std::array<bool, values.size()> nulls{};
    CatalogTupleUpdate(table, &row->t_self,
                       heap_form_tuple(RelationGetDescr(table), values.data(), nulls.data()));
    CommandCounterIncrement();
  }
  PopActiveSnapshot();
  relation_close(table, NoLock);
}

bool delete_series(std::string_view series) {
  pin_gapless_tables(AccessShareLock);
  bool existed = false;
  write([&] {
    const std::array named{text_datum(series)};
    existed = remove_series.run(named).has_value();
    if (existed) remove_counts.run(named);
  });
  return existed;
}

std::optional<std::int64_t> stored_count(SeriesPeriod key) {
  pin_gapless_tables(AccessShareLock);
  const std::optional<Datum> last = latest_value(key.series, key.period, Locking::kNone);
  return last ? std::optional(DatumGetInt64(*last)) : std::nullopt;
}

std::optional<std::string_view> period_length_of(std::string_view series) {
  pin_gapless_tables(AccessShareLock);
  const std::optional<Datum> length = latest_value(series, std::nullopt, Locking::kNone);
  return length ? std::optional(view_of(*length)) : std::nullopt;
}

void scan_counts(std::string_view first, std::string_view last, CountVisitor visit) {
  Relation table = table_open(pin_gapless_tables(AccessShareLock), NoLock);
  require_columns(table, kCountRow);
  std::array<ScanKeyData, 2> keys;
  ScanKeyInit(keys.data(), kName, BTGreaterEqualStrategyNumber, F_TEXT_GE, text_datum(first));
  ScanKeyInit(&keys[1], kName, BTLessEqualStrategyNumber, F_TEXT_LE, text_datum(last));
  Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
  scan(table, snapshot, keys, [&](HeapTuple row) {
    visit(view_of(column_of(table, row, kName)), {DatumGetInt64(column_of(table, row, kPeriod)),
                                                  DatumGetInt64(column_of(table, row, kLast))});
  });
  UnregisterSnapshot(snapshot);
  table_close(table, NoLock);
}

bool lowers_count(Relation table, HeapTuple old_row, HeapTuple new_row) {
  return RelationGetRelid(table) == catalog_relation(kCountTable) &&
         DatumGetInt64(column_of(table, new_row, kLast)) <
             DatumGetInt64(column_of(table, old_row, kLast));
}

bool merge_row(Relation table, HeapTuple row, FunctionRef<void(SeriesPeriod)> before_count) {
  if (is_writing || HeapTupleHasNulls(row)) return false;
  const bool is_count = RelationGetRelid(table) == catalog_relation(kCountTable);
  if (!is_count && RelationGetRelid(table) != catalog_relation(kSeriesTable)) {
    ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
            errmsg("\"%s\" is no table of gapless series", RelationGetRelationName(table)));
  }

  // With writers out and the latest snapshot, no deadlock or serialization failure loses the rows.
  LockRelationOid(catalog_relation(kSeriesTable), ExclusiveLock);

  const auto column = [&](int number) { return column_of(table, row, number); };
  if (is_count) before_count({view_of(column(kName)), DatumGetInt64(column(kPeriod))});
  write([&] {
    if (is_count) {
      raise_count.run(std::array{column(kName), column(kPeriod), column(kLast)},
                      GetLatestSnapshot());
    } else {
      merge_series(column(kName), column(kLength));
    }
  });
  return true;
}

}  // namespace idgen
