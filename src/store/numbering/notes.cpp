#include "store/numbering/notes.hpp"

extern "C" {
#include "utils/memutils.h"
#include "utils/snapmgr.h"
}

namespace idgen {
namespace {

template <class Item>
Item* add_lasting(PallocVector<Item*>& items) {
  MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
  auto* item = new (palloc(sizeof(Item))) Item;
  items.push_back(item);
  MemoryContextSwitchTo(caller);
  return item;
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
  if (!brought_) brought_ = {count, count, lasting(row.series), lasting(row.number)};
  brought_->lowest = std::min(brought_->lowest, count);
  brought_->highest = std::max(brought_->highest, count);
  if (brought_->only_series != nullptr && brought_->only_series != row.series) {
    brought_->only_series = nullptr;
  }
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

void NumberingSite::require_deletable(const RowFacts& old) const {
  if (column.is_sealed() && column.is_fixed(old)) column.refuse("deleted", old.number);
}

}  // namespace idgen
