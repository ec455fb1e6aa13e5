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
  if (entry.value.table == InvalidOid || entry.value.last == entry.value.stored) return;
  HeldCount::State& state = for_change(entry);
  store_count(state.table, entry.key, state.last);
  state.stored = state.last;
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
  entry_ = &(*holdings.counts)[key];
  if (likely(entry_->value.table == table)) return;

  const std::int64_t last = lock_count(key);
  State& state = for_change(*entry_);
  state = {table, state.saved_in, last, last};
}

std::int64_t HeldCount::next() const {
  if (unlikely(last() >= kLastCount)) report_period_full(series_title(entry_->key.series));
  return last() + 1;
}

void HeldCount::raise_to(std::int64_t count) const {
  Assert(entry_->value.table != InvalidOid);
  if (count <= last()) return;
  for_change(*entry_).last = count;
  if (holdings.is_committing) write_back(*entry_);
}

std::optional<std::int64_t> own_count(SeriesPeriod key) {
  const Counts::Entry* entry = find_held(key);
  return entry == nullptr ? std::nullopt : std::optional(entry->value.last);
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
    if (Counts::Entry* entry = find_held(key)) {
      write_back(*entry);
      for_change(*entry).table = InvalidOid;
    }
  });
}

void watch_held_counts() {
  RegisterXactCallback(on_transaction_event, nullptr);
  RegisterSubXactCallback(on_subtransaction_event, nullptr);
}

}  // namespace idgen
