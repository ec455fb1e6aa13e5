#include "store/numbering/notes.hpp"

extern "C" {
#include "access/xact.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
}

namespace idgen {
namespace {

template <class Item>
void push_lasting(PallocVector<Item>& items, const Item& item) {
  MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
  items.push_back(item);
  MemoryContextSwitchTo(caller);
}

template <class Item>
Item* add_lasting(PallocVector<Item*>& items) {
  push_lasting(items, new (MemoryContextAlloc(TopTransactionContext, sizeof(Item))) Item);
  return items.back();
}

const char* lasting(std::string_view text) {
  auto* copy = static_cast<char*>(MemoryContextAllocZero(TopTransactionContext, text.size() + 1));
  text.copy(copy, text.size());
  return copy;
}

}  // namespace

void KeptFacts::set(const RowFacts& row) {
  std::size_t size = row.number.size() + row.series.size();
  for (const auto& value : row.printed) size += value ? value->size() : 0;
  if (size >= capacity_) {
    texts_ = static_cast<char*>(MemoryContextAlloc(TopTransactionContext, 2 * size + 1));
    capacity_ = 2 * size + 1;
  }
  char* end = texts_;
  const auto keep = [&end](std::string_view& text) {
    text = {end, text.copy(end, text.size())};
    end += text.size();
  };
  row_ = row;
  keep(row_.number);
  keep(row_.series);
  for (auto& value : row_.printed) {
    if (value) keep(*value);
  }
}

RowNote::Step RowNote::current_step() const {
  return statement == GetActiveSnapshot()->curcid ? step : kNone;
}

Notes& Notes::of(const NumberedColumn& column) {
  static PallocVector<Notes*> all;
  static LocalTransactionId transaction = InvalidLocalTransactionId;
  if (transaction != current_local_transaction()) all = {};
  transaction = current_local_transaction();
  for (Notes* notes : all) {
    if (notes->owner_ == column.owner() && notes->stem_ == column.stem()) return *notes;
  }
  const std::string_view stem = lasting(column.stem());
  Notes* notes = add_lasting(all);
  notes->stem_ = stem;
  notes->owner_ = column.owner();
  return *notes;
}

RowNote& Notes::row(int depth) {
  while (std::cmp_less_equal(rows_.size(), depth)) add_lasting(rows_);
  return *rows_.begin()[depth];
}

void Notes::note_brought(const RowFacts& row, std::int64_t count) {
  std::optional<Brought> brought = take_brought();
  if (!brought) {
    brought = {GetCurrentSubTransactionId(), count, count, lasting(row.series),
               lasting(row.number)};
  }
  brought->lowest = std::min(brought->lowest, count);
  brought->highest = std::max(brought->highest, count);
  if (brought->only_series != nullptr && brought->only_series != row.series) {
    brought->only_series = nullptr;
  }
  push_lasting(brought_, *brought);
}

// Those with higher ids are of statements that failed.
std::optional<Brought> Notes::take_brought() {
  const SubTransactionId current = GetCurrentSubTransactionId();
  std::optional<Brought> own;
  for (; !brought_.empty() && brought_.back().subtransaction >= current; brought_.pop_back()) {
    if (brought_.back().subtransaction == current) own = brought_.back();
  }
  return own;
}

void Notes::note_unstored(const RowNote& note) {
  if (!note.drawn) return;
  if (!unstored_) {
    unstored_memory_ =
        AllocSetContextCreate(TopTransactionContext, "idgen unstored", ALLOCSET_DEFAULT_SIZES);
    unstored_ = SeriesMap<Unstored>(unstored_memory_);
  }
  Unstored& unstored = (*unstored_)[{note.shown.get().series, note.drawn->period}].value;
  unstored = {note.held_count.value_or(0), {}};
  note.shown.get().number.copy(unstored.number.data(), SerialFormat::kMaxPrinted);
}

void Notes::take_unstored(FunctionRef<void(SeriesPeriod, const Unstored&)> visit) {
  const std::optional<SeriesMap<Unstored>> taken = std::exchange(unstored_, std::nullopt);
  if (!taken) return;
  MemoryContext memory = unstored_memory_;
  taken->for_each([&](const auto& entry) { visit(entry.key, entry.value); });
  MemoryContextDelete(memory);
}

int current_trigger_depth() { return DatumGetInt32(DirectFunctionCall1(pg_trigger_depth, 0)); }

NumberingSite& NumberingSite::of_trigger(FunctionCallInfo fcinfo) {
  auto& site = call_site<std::optional<NumberingSite>>(fcinfo);
  if (unlikely(!site)) {
    const TriggerData& trigger = trigger_data(fcinfo);
    site.emplace(RelationGetRelid(trigger.tg_relation), trigger.tg_trigger->tgargs[0],
                 current_trigger_depth() - 1);
  }
  return *site;
}

void NumberingSite::settle_note() const {
  const RowNote::Step step = note.current_step();
  if (step == RowNote::kMove) {
    require_deletable(note.old.get());
  } else if (step != RowNote::kNone) {
    notes.note_unstored(note);
  }
}

void NumberingSite::require_deletable(const RowFacts& old) const {
  if (column.is_sealed() && column.is_fixed(old)) column.refuse("deleted", old.number);
}

}  // namespace idgen
