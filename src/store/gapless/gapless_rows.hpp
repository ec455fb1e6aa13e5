// The two tables of gapless series. Any role may call these, once its right has been checked.
#pragma once

#include "core/function_ref.hpp"
#include "core/serial_format.hpp"
#include "pg/series_map.hpp"

extern "C" {
#include "datatype/timestamp.h"
}

namespace idgen {

struct StoredCount {
  std::int64_t last;
  TimestampTz dated_at;
};

// Locks both tables until the transaction ends, and returns the OID of that of the counts.
Oid pin_gapless_tables(LOCKMODE lock);

// Locks a series until the transaction ends, and returns the period's count. Makes what is missing.
StoredCount lock_count(SeriesPeriod key);

// For a count that this transaction has locked. It runs no SQL, so it can be part of a commit.
void store_count(Oid table, SeriesPeriod key, StoredCount count);

// For such a count too: what is below `first` is no hole.
void store_start(SeriesPeriod key, std::int64_t first);

// Tables that are loaded side by side would take their series in different orders.
void lock_for_restore();

bool delete_series(std::string_view series);

// As the latest commits have left them. Empty if there is no such row.
std::optional<std::int64_t> stored_count(SeriesPeriod key);
std::optional<std::string_view> period_length_of(std::string_view series);

using CountVisitor = FunctionRef<void(std::string_view series, Serial last)>;

// Visits the latest counts of the series from `first` to `last`, in the order of their keys.
void scan_counts(std::string_view first, std::string_view last, CountVisitor visit);

// For a BEFORE INSERT trigger. Merges a row that a restore or a subscription brings with the one
// that is there. False for a row of idgen's own, which is to be inserted as it is.
bool merge_row(Relation table, HeapTuple row, FunctionRef<void(SeriesPeriod)> before_count);

// For a BEFORE UPDATE trigger.
bool lowers_count(Relation table, HeapTuple old_row, HeapTuple new_row);

// For a message: series "invoice".
const char* series_title(std::string_view series);

}  // namespace idgen
