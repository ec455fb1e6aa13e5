// Every generator of the database beside the columns that hold its ids: the common ground of
// idgen_catch_up, idgen_check and idgen_status. All of it runs as idgen's owner,
// between begin_inspecting and SPI_finish.
#pragma once

#include "inspect/generator.hpp"

namespace idgen {

void begin_inspecting();

class Survey {
 public:
  // Of one table and its descendants, or of all.
  explicit Survey(Locked locked, Oid table = InvalidOid);
  Survey(const Survey&) = delete;

  bool covers_all_tables() const { return covers_all_tables_; }
  NodeNumber node() const { return node_; }
  std::span<const IdColumn> columns() const { return {columns_.begin(), columns_.end()}; }

  // Those that are in use or serve one of the columns, by kind and name.
  std::span<const Generator* const> generators() const {
    return {generators_.begin(), generators_.end()};
  }

  // A call of idgen_set_node with a number of which this database knows no use, and that suits all
  // its generators. It ends in a comment, and is only that if there is no such number.
  const char* numbering_statement() const;

 private:
  bool covers_all_tables_;
  NodeNumber node_ = node_state().own_or_original();
  PallocVector<IdColumn> columns_;
  PallocVector<const Generator*> generators_;
};

// What the generator may not have passed in the column.
struct Reading {
  PallocVector<Highest> found;
  ErrorData* error = nullptr;
};
Reading read_use(const Generator& generator, const Use& use);

}  // namespace idgen
