// How a column is numbered. Four triggers on its table are the only record of that, so dumps,
// renames and new partitions take it along:
//
//   BEFORE INSERT, BEFORE UPDATE  WHEN (idgen_has_number(NEW.col, NEW.dated_by, NEW.per...) OR ...)
//   AFTER INSERT, AFTER UPDATE    WHEN (idgen_take_number(...))
//
// All execute idgen_number_row(series, format, zone). Anyone can make such a trigger by hand, so
// nothing that is read from one is trusted.
#pragma once

#include "core/function_ref.hpp"
#include "pg/server.hpp"

namespace idgen {

inline constexpr std::size_t kMaxPerColumns = 32;

struct Numbering {
  const char* series = nullptr;  // with `per`, what all its series begin with
  const char* format = nullptr;
  const char* zone = nullptr;
  AttrNumber column = InvalidAttrNumber;
  AttrNumber dated_by = InvalidAttrNumber;
  std::array<AttrNumber, kMaxPerColumns> per_columns{};
  std::size_t per_count = 0;

  std::span<const AttrNumber> per() const { return std::span(per_columns).first(per_count); }
  bool has_series(std::string_view name) const;
};

struct NumberingTrigger {
  Oid oid;
  Oid table;
  Oid parent;  // the trigger of the partitioned table that it was made from
  const char* name;
  const char* series;
  AttrNumber column;
  char enabled;
  std::optional<Numbering> numbering;  // only in the one that fires before an insert
  unsigned role;                       // one bit for each of the four
};

// Of one table, or of all.
void for_each_numbering_trigger(Oid table, FunctionRef<void(const NumberingTrigger&)> visit);

// The trigger that has the column's numbering.
std::optional<NumberingTrigger> find_numbering(Oid table, AttrNumber column);

// Whether all four are there, and fire as they were made to or always.
bool has_working_triggers(Oid table, std::string_view series);

// The role whose EXECUTE on idgen_gapless the trigger relies on: the owner of the table for which
// it was first made.
Oid numbering_owner(const NumberingTrigger& trigger);

Oid gapless_function();
bool may_draw_gapless(Oid role, Oid function = gapless_function());

// The caller's privileges apply. `condition` may be null.
void create_numbering_triggers(Relation table, const Numbering& numbering, Node* condition);
void drop_numbering_triggers(Oid table, std::string_view series);

// For advice: SQL that does these two around `statements`, in one transaction.
const char* without_numbering_triggers(Oid table, std::string_view series, const char* statements);

}  // namespace idgen
