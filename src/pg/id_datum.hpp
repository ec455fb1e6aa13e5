// The stored form of the type: the ordinal in 8 bytes and the class in 2, both big-endian.
#pragma once

#include "core/bytes.hpp"
#include "core/id.hpp"
#include "pg/call.hpp"

namespace idgen {

inline constexpr int kStoredIdLength = 10;

inline const std::uint8_t* bytes_of(Datum value) {
  return reinterpret_cast<const std::uint8_t*>(DatumGetPointer(value));
}

inline Id id_of(Datum value) {
  const std::uint8_t* bytes = bytes_of(value);
  return {load_big_endian(bytes), static_cast<ClassNumber>(bytes[8] << 8 | bytes[9])};
}

inline void store_id(std::uint8_t* bytes, Id id) {
  store_big_endian(bytes, id.ordinal);
  bytes[8] = static_cast<std::uint8_t>(id.class_number >> 8);
  bytes[9] = static_cast<std::uint8_t>(id.class_number);
}

inline Datum id_datum(Id id) {
  auto* bytes = static_cast<std::uint8_t*>(palloc(kStoredIdLength));
  store_id(bytes, id);
  return PointerGetDatum(bytes);
}

inline Datum id_text_datum(Id id, Fill fill) {
  text* result = new_text(kIdLength);
  new (VARDATA(result)) IdText(print_id(id, fill));
  return PointerGetDatum(result);
}

// With a soft-error context, this returns instead of raising.
void report_malformed(std::string_view text, Problem problem, Node* context);

// These raise an error for malformed text.
Id read_id(std::string_view text);
ClassNumber read_class(std::string_view text);

// For a sort support function. Abbreviations compare as unsigned numbers.
void support_sorting(FunctionCallInfo fcinfo, int (*compare)(Datum, Datum, SortSupport),
                     Datum (*abbreviate)(Datum, SortSupport));

// Without fill, in palloc'd memory.
const char* class_name(ClassNumber number);

}  // namespace idgen
