// Gapless counts: ordinary rows, changed in the caller's transaction. These run as the tables'
// owner with a fixed search_path, after pin_catalog(), unless they say otherwise.
#pragma once

#include "core/serial_format.hpp"
#include "pg/palloc_vector.hpp"

namespace idgen {

inline constexpr std::size_t kMaxSeriesName = 1024;

// Adds `step` to the count of `at_least`'s period, lifts it to `at_least`, and returns it. Holds
// the series until the transaction ends.
std::int64_t move_count(std::string_view series, std::int64_t step, Serial at_least);

// False if there is no such series.
bool drop_series(std::string_view series);

// The count of the series' latest period that is not after `period`, or zeros.
Serial latest_count(std::string_view series, Period period);

// For a BEFORE INSERT trigger, in any role. Merges a row that a restore or a subscription brings
// with the one that is there. False for a row of idgen's own, which is to be inserted as it is.
bool merge_gapless_row(Relation table, HeapTuple row);

// For a BEFORE UPDATE trigger.
bool lowers_count(Relation table, HeapTuple old_row, HeapTuple new_row);

// For a message: series "invoice".
const char* series_title(std::string_view series);

}  // namespace idgen
