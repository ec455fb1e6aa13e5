// The columns of users' tables that hold ids, as the catalog describes them.
#pragma once

#include "inspect/column_default.hpp"
#include "store/numbering/setup.hpp"

namespace idgen {

// A column that is read along with another.
struct Companion {
  const char* name;
  Oid type;  // under any domains
};

struct Numbering {
  const char* series;  // with per columns, what all its series begin with
  const char* format;
  const char* zone;
  std::size_t per_count;
  const char* setup_call;  // SQL
  bool may_differ;         // a printed column can change within a series

  bool has_series(std::string_view name) const;
};

struct IdColumn {
  Oid table = InvalidOid;
  Oid owner = InvalidOid;
  const char* table_name = nullptr;  // quoted, and only for messages
  const char* name = nullptr;
  Oid type = InvalidOid;  // under any domains
  std::int32_t type_modifier = -1;
  bool is_idgen = false;
  bool sorts_by_bytes = false;  // it is text or varchar under the collation "C"
  ColumnDefault source{};

  // For a numbered column, whose companions are its per columns and then those that it prints.
  const Numbering* numbering = nullptr;
  PallocVector<Companion> companions{};

  const char* full_name() const { return psprintf("%s.%s", table_name, quote_identifier(name)); }

  // Whether its values can be traced back to what `source`'s only call returned.
  bool is_traceable() const;

  // Whether it has the type idgen, and no mask that cannot be undone.
  bool holds_readable_ids() const { return is_idgen && (source.is_plain || !source.masks_id); }
  bool is_text() const;

  std::int64_t largest_number() const;
  std::optional<int> longest_text() const;

  // SQL for advice.
  const char* widening_statement() const;
  const char* call_on_table(const char* function) const;
};

// What becomes of a table that another transaction has locked for DDL.
enum class Locked : std::uint8_t { kAwaited, kSkipped };

// Of one table and its descendants, or of all tables.
PallocVector<IdColumn> list_numbered_columns(Oid table, Locked locked = Locked::kAwaited);

// The columns of one table and its descendants, or of all tables. A column that a child inherits
// is left to its parent, whose scan includes it.
PallocVector<IdColumn> list_id_columns(Oid table, Locked locked);

}  // namespace idgen
