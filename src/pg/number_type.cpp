#include "pg/number_type.hpp"

#include "pg/extension.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/date.h"
#include "utils/json.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
}

namespace idgen {
bool is_string_type(Oid type) { return type == TEXTOID || type == VARCHAROID || type == BPCHAROID; }

bool is_integer_type(Oid type) { return type == INT8OID || type == INT4OID || type == INT2OID; }

std::int64_t highest_integer(Oid type) {
  if (type == INT2OID) return PG_INT16_MAX;
  return type == INT4OID ? PG_INT32_MAX : PG_INT64_MAX;
}

std::int64_t integer_of(Oid type, Datum value) {
  if (type == INT2OID) return DatumGetInt16(value);
  return type == INT4OID ? DatumGetInt32(value) : DatumGetInt64(value);
}

std::string_view number_text(Oid type, std::optional<Datum> value, DigitBuffer& buffer) {
  if (!value) return {};
  if (is_string_type(type)) {
    std::string_view text = view_of(*value);
    while (type == BPCHAROID && text.ends_with(' ')) text.remove_suffix(1);
    return text;
  }
  const std::int64_t number = integer_of(type, *value);
  return {buffer.data(), static_cast<std::size_t>(pg_lltoa(number, buffer.data()))};
}

bool can_name_series(Oid type) {
  constexpr std::array<Oid, 7> kOthers{NUMERICOID, DATEOID, UUIDOID, BOOLOID,
                                       NAMEOID,    CHAROID, OIDOID};
  return is_string_type(type) || is_integer_type(type) ||
         std::ranges::find(kOthers, type) != kOthers.end() || type_is_enum(type) ||
         type == idgen_type();
}

std::string_view short_text(Oid type, Datum value) {
  constexpr int kLongest = 1025;
  if ((type == TEXTOID || type == VARCHAROID) && length_in_bytes(value) > kLongest) {
    value = DirectFunctionCall3(text_substr, value, Int32GetDatum(1), Int32GetDatum(kLongest));
  }
  if (is_string_type(type)) {
    DigitBuffer unused;
    return number_text(type, value, unused);
  }
  if (is_integer_type(type)) {
    return number_text(type, value, *new (palloc(sizeof(DigitBuffer))) DigitBuffer);
  }
  if (type == NUMERICOID) return numeric_normalize(DatumGetNumeric(value));
  if (type == DATEOID) return JsonEncodeDateTime(nullptr, value, DATEOID, nullptr);
  Oid print = InvalidOid;
  bool is_varlena = false;
  getTypeOutputInfo(type, &print, &is_varlena);
  return OidOutputFunctionCall(print, value);
}

void append_to_series(StringInfo series, Oid type, std::optional<Datum> value) {
  appendStringInfoString(series, value ? "/" : "/\\N");
  if (!value) return;
  for (const char c : short_text(type, *value)) {
    if (c == '/' || c == '\\') appendStringInfoCharMacro(series, '\\');
    appendStringInfoCharMacro(series, c);
  }
}

std::optional<std::size_t> count_appended(std::string_view text) {
  if (!text.empty() && !text.starts_with('/')) return std::nullopt;
  std::size_t count = 0;
  for (std::size_t i = 0; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    count += text[i] == '/' ? 1 : 0;
  }
  return count;
}

}  // namespace idgen
