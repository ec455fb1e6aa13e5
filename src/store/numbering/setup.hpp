// How a column is numbered, as a row that is being written finds it in its table's triggers.
// src/sql/common/numbering/setups.sql says how they record it. Anyone can make such triggers by
// hand, so nothing that is read from them is trusted.
#pragma once

#include "pg/server.hpp"

namespace idgen {

inline constexpr std::size_t kMaxPerColumns = 32;
inline constexpr std::size_t kMaxPrintedColumns = 8;
inline constexpr std::size_t kMaxSetupColumns = 2 + kMaxPerColumns + kMaxPrintedColumns;

// Indexes into Setup::columns.
struct Places {
  std::array<std::uint8_t, kMaxPerColumns> all{};
  std::size_t count = 0;

  const std::uint8_t* begin() const { return all.data(); }
  const std::uint8_t* end() const { return all.data() + count; }
};

struct Setup {
  const char* format = nullptr;
  const char* zone = nullptr;
  std::span<const AttrNumber> columns;  // the numbered one first
  std::optional<std::size_t> dated_by;
  Places per;
  Places printed;
  std::int64_t start_at = 1;
  std::int64_t widest_count = 0;
  bool is_sealed = false;
  bool is_in_order = false;
  bool has_condition = false;

  // The role whose EXECUTE on idgen_gapless it relies on.
  Oid owner = InvalidOid;
};

// Empty unless all its triggers are there and fire. It points into the table's description.
std::optional<Setup> read_setup(Relation table, std::string_view stem);

// Of the set-up that numbers a column. Raises an error if there is no record of one.
std::string_view stem_of(Relation table, AttrNumber column);

Oid gapless_function();
bool may_draw_gapless(Oid role, Oid function = gapless_function());

// `problem` is one that idgen_catalog.refuse_row knows.
[[noreturn]] void refuse_row(const char* problem, Oid table, std::string_view number = {});

}  // namespace idgen
