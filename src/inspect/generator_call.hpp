// Finds the calls of generators in a column's default, without running any of it.
#pragma once

#include "core/layout.hpp"
#include "pg/palloc_vector.hpp"

namespace idgen {

constexpr std::int64_t largest_with_digits(int digits) {
  if (digits > 18) return PG_INT64_MAX;
  return digits <= 0 ? 0 : largest_with_digits(digits - 1) * 10 + 9;
}

enum class GeneratorKind : std::uint8_t { kHighLow, kSnowflake, kCounter, kSerial, kGapless };

struct GeneratorCall {
  GeneratorKind kind = GeneratorKind::kHighLow;
  Oid sequence = InvalidOid;
  Layout layout{};
  const char* series = nullptr;
  const char* format = nullptr;  // null if it is not a constant
  const char* zone = nullptr;    // likewise
};

inline const char* layout_name(const Layout& layout) {
  char name[Layout::kMaxLength];
  return pnstrdup(name, layout.describe(name));
}

struct ColumnDefault {
  // Those whose generator is named by a constant.
  PallocVector<GeneratorCall> calls;
  bool draws_stored_state = false;
  bool draws_uuid = false;
  bool masks_id = false;

  // The column holds what the only call returns, perhaps cast or masked.
  bool is_plain = false;

  // For a masked column: the arguments that follow the id, as SQL.
  const char* mask_arguments = nullptr;
  std::int64_t mask_maximum = PG_INT64_MAX;
};

ColumnDefault analyse_default(Node* expression, Oid extension_schema);

}  // namespace idgen
