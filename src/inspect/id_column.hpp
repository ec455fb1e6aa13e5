// The columns of users' tables that hold ids, and how to read them safely.
#pragma once

#include "inspect/generator_call.hpp"

namespace idgen {

// The schema of the extension's functions.
Oid extension_schema();
const char* qualified(const char* name);

// For calls as a superuser, which must not go by a schema's name.
Oid own_function(const char* name, std::span<const Oid> argument_types);

struct IdColumn {
  Oid owner = InvalidOid;
  const char* table = nullptr;  // quoted, as is the name
  const char* name = nullptr;
  Oid type = InvalidOid;  // under any domains
  std::int32_t type_modifier = -1;
  bool is_idgen = false;
  ColumnDefault source;

  const char* full_name() const { return psprintf("%s.%s", table, name); }

  // Whether its values can be traced back to what `source`'s only call returned.
  bool is_traceable() const;

  // Whether it has the type idgen, and no mask that cannot be undone.
  bool holds_high_low() const { return is_idgen && (source.is_plain || !source.masks_id); }
  bool is_text() const;

  // SQL for the generator's value in a row, NULL where it holds something else.
  const char* id_expression() const;
  const char* number_expression() const;

  std::int64_t largest_number() const;
  std::optional<int> longest_text() const;
  const char* widening_statement() const;
};

// The columns of one table and its descendants, or of all tables. A column that a child inherits
// is left to its parent, whose scan includes it.
PallocVector<IdColumn> list_id_columns(Oid table);

// Runs read(context) as the table's owner under the restrictions that ANALYZE uses, and then undoes
// all that it did, its locks too. Returns the error, if there was one.
ErrorData* read_as_owner(const IdColumn& column, void (*read)(const void*), const void* context);

template <class Read>
ErrorData* read_as_owner(const IdColumn& column, const Read& read) {
  return read_as_owner(
      column, [](const void* function) { (*static_cast<const Read*>(function))(); }, &read);
}

}  // namespace idgen
