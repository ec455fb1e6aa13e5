#include "store/gapless/gapless_rows.hpp"

#include "pg/formats.hpp"
#include "pg/roles.hpp"
#include "pg/spi.hpp"
#include "store/catalog/catalog.hpp"
#include "store/catalog/catalog_version.hpp"
#include "store/catalog/stored_version.hpp"

extern "C" {
#include "access/relation.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "catalog/pg_type.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "storage/smgr.h"
#include "utils/fmgroids.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

constexpr const char* kSeriesTable = "gapless_series";
constexpr const char* kCountTable = "gapless_count";
enum Column : int { kName = 1, kLength = 2, kPeriod = 2, kLast = 3, kDatedAt, kSkipped };

constexpr std::array<Oid, 1> kSeries{TEXTOID};
constexpr std::array<Oid, 2> kSeriesRow{TEXTOID, TEXTOID};
constexpr std::array<Oid, 5> kCountRow{TEXTOID, INT8OID, INT8OID, TIMESTAMPTZOID,
                                       INT8MULTIRANGEOID};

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

constinit Statement hold_count{
    "INSERT INTO idgen_catalog.gapless_count AS c VALUES ($1, $2, 0) ON CONFLICT (series, period) "
    "DO UPDATE SET last = c.last RETURNING last, dated_at",
    std::span(kCountRow).first(2)};

constinit Statement skip_start{
    "INSERT INTO idgen_catalog.gapless_count AS c VALUES ($1, $2, 0) ON CONFLICT (series, period) "
    "DO UPDATE SET skipped = int8multirange(int8range(1, $3))",
    std::span(kCountRow).first(3)};

constinit Statement merge_count{
    "INSERT INTO idgen_catalog.gapless_count AS c VALUES ($1, $2, $3, $4, $5) ON CONFLICT (series, "
    "period) DO UPDATE SET last = greatest(c.last, $3), dated_at = greatest(c.dated_at, $4), "
    "skipped = c.skipped + $5",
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

// What pin_catalog last answered.
struct Pinned {
  std::uint64_t as_of = 0;
  Oid role = InvalidOid;
  Oid series = InvalidOid;
  Oid counts = InvalidOid;
} pinned;

// Runs idgen's own statements, whose rows the merging trigger lets through.
void write(FunctionRef<void()> statements) {
  run_as(owner_of(catalog_relation(kSeriesTable)), [&] {
    SPI_connect();
    is_writing = true;
    PG_TRY();
    { statements(); }
    PG_FINALLY();
    { is_writing = false; }
    PG_END_TRY();
    SPI_finish();
  });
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

// Where the row was last found. It is only a hint.
ItemPointerData& place_of(std::string_view series, std::optional<Period> period) {
  static std::array<ItemPointerData, 256> places;
  const uint32 hash = hash_bytes(reinterpret_cast<const unsigned char*>(series.data()),
                                 static_cast<int>(series.size()));
  return places[(2 * (hash + period.value_or(0)) + (period ? 1 : 0)) % places.size()];
}

// A search through the index walks all of a row's old versions, but only that prunes them.
bool wants_pruning(Relation table, Buffer buffer) {
  Page page = BufferGetPage(buffer);
  const auto room =
      std::max<Size>(RelationGetTargetPageFreeSpace(table, HEAP_DEFAULT_FILLFACTOR), BLCKSZ / 10);
  return TransactionIdIsValid(reinterpret_cast<PageHeader>(page)->pd_prune_xid) &&
         PageGetFreeSpace(page) < room;
}

HeapTuple row_at(Relation table, Snapshot snapshot, ItemPointerData place) {
  if (!ItemPointerIsValid(&place)) return nullptr;
  // A truncation resets the target block, so that one is there without asking the kernel.
  if (const BlockNumber block = ItemPointerGetBlockNumber(&place);
      block != RelationGetTargetBlock(table)) {
    if (block >= RelationGetNumberOfBlocks(table)) return nullptr;
    RelationSetTargetBlock(table, block);
  }
  TupleTableSlot* slot = table_slot_create(table, nullptr);
  const bool is_there =
      table_tuple_fetch_row_version(table, &place, snapshot, slot) &&
      !wants_pruning(table, reinterpret_cast<BufferHeapTupleTableSlot*>(slot)->buffer);
  HeapTuple row = is_there ? ExecCopySlotHeapTuple(slot) : nullptr;
  ExecDropSingleTupleTableSlot(slot);
  return row;
}

// A copy of the row of a series, or of one of its periods. Null if there is none.
HeapTuple find_row(Relation table, Snapshot snapshot, std::string_view series,
                   std::optional<Period> period) {
  require_columns(table, period ? std::span<const Oid>(kCountRow) : kSeriesRow);
  ItemPointerData& place = place_of(series, period);
  HeapTuple found = row_at(table, snapshot, place);
  if (found != nullptr && view_of(column_of(table, found, kName)) == series &&
      (!period || DatumGetInt64(column_of(table, found, kPeriod)) == period)) {
    return found;
  }

  std::array<ScanKeyData, 2> keys;
  ScanKeyInit(keys.data(), kName, BTEqualStrategyNumber, F_TEXTEQ, text_datum(series));
  ScanKeyInit(&keys[1], kPeriod, BTEqualStrategyNumber, F_INT8EQ,
              Int64GetDatum(period.value_or(0)));
  found = nullptr;
  scan(table, snapshot, std::span(keys).first(period ? 2 : 1), [&](HeapTuple row) {
    found = heap_copytuple(row);
    place = row->t_self;
  });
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

// A series' name and length of period, or a period's count and
// its date. Empty if the row is missing, or has changed while its lock was awaited.
std::optional<std::pair<Datum, Datum>> latest_values(std::string_view series,
                                                     std::optional<Period> period,
                                                     Locking locking) {
  Relation table = table_open(period ? pinned.counts : pinned.series, NoLock);
  Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
  HeapTuple row = find_row(table, snapshot, series, period);
  std::optional<std::pair<Datum, Datum>> values;
  if (row != nullptr && (locking == Locking::kNone || lock_tuple(table, row, snapshot))) {
    values = {column_of(table, row, period ? kLast : kName),
              column_of(table, row, period ? kDatedAt : kLength)};
  }
  UnregisterSnapshot(snapshot);
  table_close(table, NoLock);
  return values;
}

StoredCount lock_count_by_sql(SeriesPeriod key) {
  const PeriodLength length = length_of(key.period);
  StoredCount count{};
  write([&] {
    const std::array named{text_datum(key.series), text_datum(name_of(length))};
    if (const auto kept = hold_series.run(named);
        kept && view_of(kept->datum(1)) != name_of(length)) {
      report_other_period(series_title(key.series), kept->text(1), length);
    }
    const auto counted = hold_count.run(std::array{named[0], Int64GetDatum(key.period)});
    if (!counted) elog(ERROR, "could not count in %s", series_title(key.series));
    count = {DatumGetInt64(counted->datum(1)), DatumGetTimestampTz(counted->datum(2))};
    const bool may_be_new = count.last == 0;
    if (may_be_new) touch_series.run(named);
  });
  return count;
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
  // Taking a lock brings the news of any change to its table.
  if (pinned.as_of == invalidations_seen) {
    LockRelationOid(pinned.series, lock);
    LockRelationOid(pinned.counts, lock);
    if (pinned.as_of == invalidations_seen && pinned.role == GetUserId()) return pinned.counts;
  }
  const std::uint64_t seen = invalidations_seen;
  const Pinned tables{seen, GetUserId(), pin_catalog(kSeriesTable, lock),
                      pin_catalog(kCountTable, lock)};
  require_stored_version("1.2");
  pinned = tables;
  return pinned.counts;
}

// Whoever writes a count holds its series. SQL makes new rows, and raises the serialization
// failures of the stricter isolation levels.
StoredCount lock_count(SeriesPeriod key) {
  if (IsolationUsesXactSnapshot()) return lock_count_by_sql(key);
  const auto series = latest_values(key.series, std::nullopt, Locking::kRow);
  const auto count = series && view_of(series->second) == name_of(length_of(key.period))
                         ? latest_values(key.series, key.period, Locking::kNone)
                         : std::nullopt;
  return count ? StoredCount{DatumGetInt64(count->first), DatumGetTimestampTz(count->second)}
               : lock_count_by_sql(key);
}

void store_count(Oid table_oid, SeriesPeriod key, StoredCount count) {
  // This transaction may have dropped the extension since.
  Relation table = try_relation_open(table_oid, RowExclusiveLock);
  if (table == nullptr) return;
  // The row may come from the transaction's last statement.
  CommandCounterIncrement();
  PushActiveSnapshot(GetTransactionSnapshot());
  // That snapshot takes no predicate locks.
  HeapTuple row = find_row(table, SnapshotSelf, key.series, key.period);
  if (row != nullptr && DatumGetInt64(column_of(table, row, kLast)) <= count.last) {
    std::array<int, 2> columns{kLast, kDatedAt};
    std::array values{Int64GetDatum(count.last), TimestampTzGetDatum(count.dated_at)};
    std::array<bool, values.size()> nulls{};
    HeapTuple changed = heap_modify_tuple_by_cols(row, RelationGetDescr(table), columns.size(),
                                                  columns.data(), values.data(), nulls.data());
    CatalogTupleUpdate(table, &row->t_self, changed);
    place_of(key.series, key.period) = changed->t_self;
    CommandCounterIncrement();
  }
  PopActiveSnapshot();
  relation_close(table, NoLock);
}

void store_start(SeriesPeriod key, std::int64_t first) {
  write([&] {
    skip_start.run(
        std::array{text_datum(key.series), Int64GetDatum(key.period), Int64GetDatum(first)});
  });
}

void lock_for_restore() { LockRelationOid(catalog_relation(kSeriesTable), ExclusiveLock); }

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
  const auto count = latest_values(key.series, key.period, Locking::kNone);
  return count ? std::optional(DatumGetInt64(count->first)) : std::nullopt;
}

std::optional<std::string_view> period_length_of(std::string_view series) {
  pin_gapless_tables(AccessShareLock);
  const auto row = latest_values(series, std::nullopt, Locking::kNone);
  return row ? std::optional(view_of(row->second)) : std::nullopt;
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
  lock_for_restore();
  pin_gapless_tables(RowExclusiveLock);

  const auto column = [&](int number) { return column_of(table, row, number); };
  if (is_count) before_count({view_of(column(kName)), DatumGetInt64(column(kPeriod))});
  write([&] {
    if (is_count) {
      merge_count.run(std::array{column(kName), column(kPeriod), column(kLast), column(kDatedAt),
                                 column(kSkipped)},
                      GetLatestSnapshot());
    } else {
      merge_series(column(kName), column(kLength));
    }
  });
  return true;
}

}  // namespace idgen
