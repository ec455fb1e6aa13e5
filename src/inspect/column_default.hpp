// Finds the calls of generators in a column's default, without running any of it.
#pragma once

#include "core/code.hpp"
#include "inspect/kind.hpp"
#include "pg/palloc_vector.hpp"

namespace idgen {

constexpr std::int64_t largest_with_digits(int digits) {
  if (digits > 18) return PG_INT64_MAX;
  return digits <= 0 ? 0 : largest_with_digits(digits - 1) * 10 + 9;
}

// The arguments of idgen_mask, idgen_mask_bigint or idgen_mask_code that follow the id.
struct Mask {
  Values values;
  const char* key;
  std::optional<int> digits;
  const char* tweak;  // or a code's prefix
  int code_length = 0;

  std::int64_t largest_number() const {
    if (code_length > 0) return largest_in_code(code_length);
    return digits.value_or(0) > 0 ? largest_with_digits(*digits) : PG_INT64_MAX;
  }
};

struct ColumnDefault {
  // Those whose generator is named by a constant.
  PallocVector<GeneratorCall> calls;
  bool draws_stored_state = false;
  bool draws_stateless = false;
  bool masks_id = false;

  // The column holds what the only call returns, perhaps cast or under `mask`.
  bool is_plain = false;
  std::optional<Mask> mask;
  bool is_url = false;  // it is idgen_url(idgen_next(...))

  // No default calls idgen, but the column owns a sequence.
  bool is_owned = false;

  bool is_code() const { return mask && mask->code_length > 0; }

  // The class of every id that it gives, if there is one.
  std::optional<ClassNumber> id_class() const {
    return is_plain ? calls.begin()->id_class : std::nullopt;
  }
};

ColumnDefault analyse_default(Node* expression, Oid extension_schema);

ColumnDefault drawn_from(Oid owned_sequence);

}  // namespace idgen
