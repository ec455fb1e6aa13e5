// What the steps before storing a row tell those after, and what waits for the statement's end.
// A note that is lost or overwritten can only make its row an error.
#pragma once

#include "pg/palloc_vector.hpp"
#include "store/numbering/numbered_column.hpp"

namespace idgen {

// A copy of a row's facts that lasts until the next.
class KeptFacts {
 public:
  void set(const RowFacts& row);
  const RowFacts& get() const { return row_; }

 private:
  RowFacts row_;
  char* texts_ = nullptr;
  std::size_t capacity_ = 0;
};

struct RowNote {
  // kMove once the old row has left its partition.
  enum Step : std::uint8_t { kNone, kInsert, kUpdate, kMove };

  Step step = kNone;
  CommandId statement = InvalidCommandId;
  Oid table = InvalidOid;
  KeptFacts shown;                         // with the number that was proposed, if any
  KeptFacts old;                           // in an update or a move
  std::optional<Serial> drawn;             // what was proposed
  std::optional<std::int64_t> held_count;  // the series' count then

  // A proposal that was waiting when a function of its statement wrote to the table.
  CommandId displaced_from = InvalidCommandId;
  KeptFacts displaced;

  // kNone if it is left over from another statement.
  Step current_step() const;
};

// Numbers at or below their series' count.
struct Brought {
  SubTransactionId subtransaction = InvalidSubTransactionId;
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  const char* only_series = nullptr;
  const char* example = nullptr;
};

struct Unstored {
  std::int64_t held_count;
  std::array<char, SerialFormat::kMaxPrinted + 1> number;
};

// Of all tables that share a stem and an owner. References last as long as the transaction.
class Notes {
 public:
  static Notes& of(const NumberedColumn& column);

  // Statements in triggers have their own. `depth` is that of the statement.
  RowNote& row(int depth);

  void note_brought(const RowFacts& row, std::int64_t count);

  // Only those of this subtransaction: a check in a deeper one may rest on changes that it undoes.
  std::optional<Brought> take_brought();

  // Keeps the last number of each series that went to no row.
  void note_unstored(const RowNote& note);
  void take_unstored(FunctionRef<void(SeriesPeriod, const Unstored&)> visit);

 private:
  std::string_view stem_;
  Oid owner_ = InvalidOid;
  PallocVector<RowNote*> rows_;
  PallocVector<Brought> brought_;  // by rising subtransaction
  std::optional<SeriesMap<Unstored>> unstored_;
  MemoryContext unstored_memory_ = nullptr;
};

int current_trigger_depth();

// What a trigger or its condition keeps for one statement and table.
struct NumberingSite {
  NumberedColumn column;
  Notes& notes;
  RowNote& note;

  NumberingSite(Oid table, NumberedColumn::Name name, int depth)
      : column(NumberedColumn::of(table, name)), notes(Notes::of(column)), note(notes.row(depth)) {}

  static NumberingSite& of_trigger(FunctionCallInfo fcinfo);

  // Raises an error if the table is sealed.
  void require_deletable(const RowFacts& old) const;

  // For the note of a row that was never stored, if there is one.
  void settle_note() const;
};

}  // namespace idgen
