#include "inspect/column_values.hpp"

#include "inspect/reading/column_reader.hpp"
#include "pg/extension.hpp"
#include "pg/id_datum.hpp"
#include "pg/masks.hpp"
#include "pg/number_type.hpp"
#include "store/catalog/rights.hpp"
#include "store/masks/keys.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
}

namespace idgen {
namespace {

// A role that may not unmask must not learn from a move what one of its values unmasks to.
void require_unmasking(const IdColumn& column, const char* function, std::span<const Oid> types) {
  if (!may_call(column.owner, "application", own_function(function, types))) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FUNCTION, function);
  }
}

Datum numeric_datum(std::int64_t value) { return NumericGetDatum(int64_to_numeric(value)); }

std::optional<std::int64_t> number_in(const IdColumn& column, Datum value) {
  if (is_integer_type(column.type)) return integer_of(column.type, value);
  if (column.type == NUMERICOID) {
    // NaN counts as greater than any number.
    if (DatumGetBool(DirectFunctionCall2(numeric_lt, value, numeric_datum(PG_INT64_MIN))) ||
        DatumGetBool(DirectFunctionCall2(numeric_gt, value, numeric_datum(PG_INT64_MAX)))) {
      return std::nullopt;
    }
    return DatumGetInt64(DirectFunctionCall1(numeric_int8, value));
  }
  DigitBuffer unused;
  const std::string_view text = number_text(column.type, value, unused);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

std::optional<std::int64_t> unmasked_number_in(const IdColumn& column, Datum value) {
  const std::optional<Mask>& mask = column.source.mask;
  if (column.source.is_code()) {
    return unmask_code(cipher_named(mask->key), view_of(value), mask->code_length, mask->tweak);
  }
  const std::optional<std::int64_t> number = number_in(column, value);
  if (!number || !mask) return number;
  if (*number < 0 || *number > mask->largest_number()) return std::nullopt;
  return mask_bigint(Ff1Direction::kDecrypt, cipher_named(mask->key), *number, mask->digits,
                     mask->tweak);
}

std::optional<Id> id_in(const IdColumn& column, Datum value) {
  if (column.is_idgen) return id_of(value);
  const Result<Id> id = parse_id(view_of(value));
  return id ? std::optional(*id) : std::nullopt;
}

// Going on to the next entry is cheaper than a seek.
template <class Number, class MakeDatum>
Wanted wanted_after(Number seen, std::optional<Number> highest, const MakeDatum& to_datum) {
  if (!highest) return {Wanted::kNoneLower};
  return *highest + 1 == seen ? Wanted{} : Wanted{Wanted::kUpTo, to_datum(*highest)};
}

// An index has the spelling for a URL in the order of the ids. Other text says nothing of its
// neighbours, and all that begins with "#" comes below "0".
void search_text_key(const IdColumn& column, std::uint64_t lowest, std::uint64_t highest,
                     IdSearch see) {
  const auto last_id = [](std::uint64_t ordinal) {
    return id_text_datum({ordinal, kClassCount - 1}, Fill::kZero);
  };
  read_column(column, Range{TEXTOID, text_datum(""), last_id(highest)}, [&](Datum value) -> Wanted {
    const std::optional<Id> id = id_in(column, value);
    if (!id || id->ordinal > highest) return {};
    const std::optional<std::uint64_t> next = id->ordinal < lowest ? std::nullopt : see(*id);
    if (!std::ranges::equal(view_of(value), print_id(*id, Fill::kZero))) return {};
    return next ? wanted_after(id->ordinal, next, last_id) : Wanted{Wanted::kUpTo, text_datum("0")};
  });
}

}  // namespace

void search_numbers(const IdColumn& column, std::int64_t lowest, std::int64_t highest,
                    NumberSearch see) {
  const std::optional<Mask>& mask = column.source.mask;
  if (mask) {
    const bool is_code = column.source.is_code();
    require_unmasking(
        column, is_code ? "idgen_unmask_code" : "idgen_unmask_bigint",
        std::array<Oid, 4>{is_code ? Oid{TEXTOID} : INT8OID, TEXTOID, INT4OID, TEXTOID});
  }
  const bool is_numeric = column.type == NUMERICOID;
  const auto to_datum = [is_numeric](std::int64_t number) {
    return is_numeric ? numeric_datum(number) : Int64GetDatum(number);
  };
  std::optional<Range> range;
  if (!mask && !column.is_text()) {
    range = {is_numeric ? column.type : INT8OID, to_datum(lowest), to_datum(highest)};
  }

  read_column(column, range, [&](Datum value) -> Wanted {
    const std::optional<std::int64_t> number = unmasked_number_in(column, value);
    if (!number || *number < lowest || *number > highest) return {};
    return wanted_after(*number, see(*number), to_datum);
  });
}

void search_ids(const IdColumn& column, std::uint64_t lowest, std::uint64_t highest, IdSearch see) {
  if (column.source.is_url && column.sorts_by_bytes) {
    search_text_key(column, lowest, highest, see);
    return;
  }
  const std::optional<Mask>& mask = column.source.mask;
  const bool is_masked = mask && mask->values == Values::kIds;
  if (is_masked) require_unmasking(column, "idgen_unmask", std::array<Oid, 2>{TEXTOID, TEXTOID});
  const auto last_id = [](std::uint64_t ordinal) { return id_datum({ordinal, kClassCount - 1}); };
  std::optional<Range> range;
  if (!is_masked && column.is_idgen) range = {column.type, id_datum({lowest, 0}), last_id(highest)};

  read_column(column, range, [&](Datum value) -> Wanted {
    std::optional<Id> id = id_in(column, value);
    if (id && is_masked) id = mask_id(Ff1Direction::kDecrypt, cipher_named(mask->key), *id);
    if (!id || id->ordinal < lowest || id->ordinal > highest) return {};
    return wanted_after(id->ordinal, see(*id), last_id);
  });
}

}  // namespace idgen
