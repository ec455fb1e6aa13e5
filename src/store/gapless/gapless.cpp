#include "store/gapless/gapless.hpp"

#include "pg/formats.hpp"
#include "store/catalog/catalog.hpp"
#include "store/catalog/catalog_version.hpp"

extern "C" {
#include "access/xact.h"
#include "utils/memutils.h"
}

namespace idgen {
namespace {

using Counts = SeriesMap<HeldCount::State>;

// A count as it was before a subtransaction first changed it.
struct Undo {
  SubTransactionId subtransaction;
  Counts::Entry* entry;
  HeldCount::State before;
};

// All of it goes with the transaction.
struct Holdings {
  std::optional<Counts> counts;
  Counts::Entry* latest = nullptr;
  PallocVector<Undo> undo;
  bool is_committing = false;

  // The table of counts, while nothing has changed and no savepoint's locks have been released.
  Oid table = InvalidOid;
  std::uint64_t table_version = 0;
};
Holdings holdings;

HeldCount::State& for_change(Counts::Entry& entry) {
  const SubTransactionId current = GetCurrentSubTransactionId();
  if (current != TopSubTransactionId && entry.value.saved_in != current) {
    MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
    holdings.undo.push_back({current, &entry, entry.value});
    MemoryContextSwitchTo(caller);
    entry.value.saved_in = current;
  }
  return entry.value;
}

void write_back(Counts::Entry& entry) {
  if (entry.value.table == InvalidOid || !entry.value.is_changed) return;
  HeldCount::State& state = for_change(entry);
  store_count(state.table, entry.key, state.count);
  state.is_changed = false;
}

void set_count(Counts::Entry& entry, StoredCount count) {
  Assert(entry.value.table != InvalidOid);
  HeldCount::State& state = for_change(entry);
  state.count = count;
  state.is_changed = true;
  if (holdings.is_committing) write_back(entry);
}

void forget(Counts::Entry& entry) {
  write_back(entry);
  for_change(entry).table = InvalidOid;
}

Oid count_table() {
  if (const std::uint64_t version = catalog_version(); version != holdings.table_version) {
    holdings.table = pin_gapless_tables(RowExclusiveLock);
    holdings.table_version = version;
  }
  return holdings.table;
}

// Deferred triggers have fired by now. Whatever still draws is written at once.
void on_transaction_event(XactEvent event, void* /*argument*/) {
  if (event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PRE_PREPARE) {
    holdings.is_committing = true;
    if (holdings.counts) holdings.counts->for_each([](auto& entry) { write_back(entry); });
  } else {
    holdings = {};
  }
}

// Those that it began have higher ids than a subtransaction.
void on_subtransaction_event(SubXactEvent event, SubTransactionId ending,
                             SubTransactionId /*parent*/, void* /*argument*/) {
  if (event != SUBXACT_EVENT_ABORT_SUB) return;
  holdings.table_version = 0;
  while (!holdings.undo.empty() && holdings.undo.back().subtransaction >= ending) {
    holdings.undo.back().entry->value = holdings.undo.back().before;
    holdings.undo.pop_back();
  }
}

Counts::Entry* find_held(SeriesPeriod key) {
  Counts::Entry* entry = holdings.counts ? holdings.counts->find(key) : nullptr;
  return entry != nullptr && entry->value.table == catalog_relation("gapless_count") ? entry
                                                                                     : nullptr;
}

}  // namespace

HeldCount::HeldCount(SeriesPeriod key) {
  const Oid table = count_table();
  if (!holdings.counts) holdings.counts = Counts(TopTransactionContext);
  entry_ = holdings.latest;
  if (entry_ == nullptr || entry_->key.period != key.period || entry_->key.series != key.series) {
    entry_ = holdings.latest = &(*holdings.counts)[key];
  }
  if (likely(entry_->value.table == table)) return;

  const StoredCount count = lock_count(key);
  State& state = for_change(*entry_);
  state = {table, state.saved_in, count, false};
}

std::int64_t HeldCount::next(std::int64_t first) const {
  const std::int64_t count = last() == 0 ? first : last() + 1;
  if (const std::int64_t highest = last_gapless_count(entry_->key.period);
      unlikely(count > highest)) {
    report_period_full(series_title(entry_->key.series), highest);
  }
  return count;
}

void HeldCount::raise_to(std::int64_t count, std::int64_t first) const {
  if (count <= last()) return;
  if (unlikely(last() == 0 && first > 1)) store_start(entry_->key, first);
  set_count(*entry_, {count, dated_at()});
}

void HeldCount::set_dated_at(TimestampTz at) const { set_count(*entry_, {last(), at}); }

void HeldCount::fail_older_snapshots() const { set_count(*entry_, entry_->value.count); }

void HeldCount::hand_over() const { forget(*entry_); }

std::optional<std::int64_t> own_count(SeriesPeriod key) {
  const Counts::Entry* entry = find_held(key);
  return entry == nullptr ? std::nullopt : std::optional(entry->value.count.last);
}

std::int64_t count_at(SeriesPeriod key) {
  return std::max(own_count(key).value_or(0), stored_count(key).value_or(0));
}

void for_each_count(std::string_view first, std::string_view last, CountVisitor visit) {
  scan_counts(first, last, [&](std::string_view series, Serial stored) {
    visit(series, {stored.period, own_count({series, stored.period}).value_or(stored.count)});
  });
}

bool drop_series(std::string_view series) {
  scan_counts(series, series, [](std::string_view name, Serial stored) {
    if (Counts::Entry* entry = find_held({name, stored.period})) {
      for_change(*entry).table = InvalidOid;
    }
  });
  return delete_series(series);
}

bool merge_gapless_row(Relation table, HeapTuple row) {
  return merge_row(table, row, [](SeriesPeriod key) {
    if (Counts::Entry* entry = find_held(key)) forget(*entry);
  });
}

void watch_held_counts() {
  RegisterXactCallback(on_transaction_event, nullptr);
  RegisterSubXactCallback(on_subtransaction_event, nullptr);
}

}  // namespace idgen
