// Gapless counts. A transaction locks a count's row once, counts in memory, and writes the row as
// it commits: each further version of a row would make the next slower to find, on subscribers too.
//
// Any role may call these, once its right has been checked.
#pragma once

#include "store/gapless/gapless_rows.hpp"

namespace idgen {

inline constexpr std::size_t kMaxSeriesName = 1024;

// The count of one period. Its series is held until the transaction or the savepoint ends, and the
// object lasts only until other SQL runs.
class HeldCount {
 public:
  explicit HeldCount(SeriesPeriod key);

  std::int64_t last() const { return entry_->value.count.last; }

  // Raises an error if the period is full.
  std::int64_t next(std::int64_t first = 1) const;

  // Never lowers it. If the count was 0, what is below `first` is no hole.
  void raise_to(std::int64_t count, std::int64_t first = 1) const;

  // The date of the last number, where rows are numbered in order.
  TimestampTz dated_at() const { return entry_->value.count.dated_at; }
  void set_dated_at(TimestampTz at) const;

  // Writes the row even if it has not changed, so that a writer with an older snapshot fails.
  void fail_older_snapshots() const;

  // Leaves it to SQL, until it is next constructed. The series stays held.
  void hand_over() const;

  struct State {
    Oid table;  // InvalidOid unless the row is locked
    SubTransactionId saved_in;
    StoredCount count;
    bool is_changed;
  };

 private:
  SeriesMap<State>::Entry* entry_;
};

// Empty unless this transaction holds it.
std::optional<std::int64_t> own_count(SeriesPeriod key);

// With this transaction's draws. 0 if there is none.
std::int64_t count_at(SeriesPeriod key);

// Visits the periods of the series from `first` to `last` in order, with this transaction's draws.
void for_each_count(std::string_view first, std::string_view last, CountVisitor visit);

// False if there is no such series.
bool drop_series(std::string_view series);

// As merge_row.
bool merge_gapless_row(Relation table, HeapTuple row);

void watch_held_counts();

}  // namespace idgen
