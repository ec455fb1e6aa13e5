#include "store/numbering/row_format.hpp"

#include "core/ascii.hpp"
#include "pg/dates.hpp"
#include "pg/formats.hpp"
#include "pg/spi.hpp"
#include "store/gapless/gapless.hpp"
#include "store/numbering/setup.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/memutils.h"
}

namespace idgen {
namespace {

constexpr std::size_t kLongestNumber = 1024;

// A value that is missing prints as nothing.
std::string_view with_values(std::string_view format, PrintedValues values) {
  constexpr std::string_view kField = "{col:";
  StringInfoData text;
  initStringInfo(&text);
  while (!format.empty()) {
    const std::string_view start = ascii::slice(format, 0, format.starts_with("{{") ? 2 : 1);
    if (!format.starts_with(kField) || ascii::slice(format, kField.size() + 1, 1) != "}") {
      appendBinaryStringInfo(&text, start.data(), static_cast<int>(start.size()));
      format.remove_prefix(start.size());
      continue;
    }
    const auto place = static_cast<std::size_t>(format[kField.size()] - '1');
    for (const char c : place < values.size() ? values[place].value_or("") : "") {
      if (c == '{' || c == '}') appendStringInfoCharMacro(&text, c);
      appendStringInfoCharMacro(&text, c);
    }
    format.remove_prefix(kField.size() + 2);
  }
  return {text.data, static_cast<std::size_t>(text.len)};
}

Datum array_of(PrintedValues values) {
  std::array<Datum, kMaxPrintedColumns> texts{};
  std::array<bool, kMaxPrintedColumns> nulls{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    texts[i] = text_datum(values[i].value_or(""));
    nulls[i] = !values[i];
  }
  int count = static_cast<int>(values.size());
  int first = 1;
  return PointerGetDatum(construct_md_array(texts.data(), nulls.data(), 1, &count, &first, TEXTOID,
                                            -1, false, TYPALIGN_INT));
}

// The last is kept, since that takes longer than reading a number.
Datum read_by_sql(std::string_view format) {
  static constexpr std::array<Oid, 1> kTypes{TEXTOID};
  constinit static Statement read{"SELECT idgen_catalog.read_row_format($1)", kTypes};
  static char* known = nullptr;  // the format, a zero byte, and how SQL has read it
  if (known == nullptr || known != format) {
    const std::optional<SpiRow> row = read.run(std::array{text_datum(format)});
    const std::string_view fields = row ? row->text(1) : "";
    auto* both = static_cast<char*>(
        MemoryContextAllocZero(TopMemoryContext, format.size() + fields.size() + 2));
    fields.copy(both + format.copy(both, format.size()) + 1, fields.size());
    if (known != nullptr) pfree(known);
    known = both;
  }
  return CStringGetTextDatum(known + format.size() + 1);
}

std::optional<Serial> read_loosely(std::string_view format, std::string_view number,
                                   PrintedValues values, bool is_integer, bool may_differ,
                                   int node) {
  static constexpr std::array<Oid, 6> kTypes{TEXTOID, TEXTOID, TEXTARRAYOID,
                                             INT4OID, BOOLOID, BOOLOID};
  constinit static Statement read{
      "SELECT r[1], r[2] FROM idgen_catalog.read_loosely($1::idgen_catalog.format, $2, $3, $4, $5, "
      "$6) r",
      kTypes};
  SPI_connect();
  const std::optional<SpiRow> row =
      read.run(std::array{read_by_sql(format), text_datum(number), array_of(values),
                          Int32GetDatum(node), BoolGetDatum(is_integer), BoolGetDatum(may_differ)});
  std::optional<Serial> serial;
  if (row && row->nullable(1))
    serial = {DatumGetInt64(row->datum(1)), DatumGetInt64(row->datum(2))};
  SPI_finish();
  return serial;
}

}  // namespace

RowFormat::RowFormat(std::string_view text) {
  require_length("format", text.size(), SerialFormat::kMaxLength);
  text_.set(text);
  filled_.set(with_values(text, {}));
  format_ = read_format(filled_.view());
}

bool RowFormat::is_valid(std::string_view text) {
  return text.size() <= SerialFormat::kMaxLength && SerialFormat::parse(with_values(text, {}));
}

bool RowFormat::fill_in(PrintedValues values) {
  if (values.empty()) return false;
  for (const auto& value : values) {
    if (!value) report_null("a column that the format prints");
  }
  const std::string_view filled = with_values(text(), values);
  if (filled == filled_.view()) return false;
  require_length("the format with the values of its columns", filled.size(),
                 SerialFormat::kMaxLength);
  format_ = read_format(filled);
  filled_.set(filled);
  return true;
}

std::optional<Serial> RowFormat::read(std::string_view number, PrintedValues values,
                                      bool is_integer, bool may_differ, int node) const {
  if (number.size() > kLongestNumber || std::ranges::none_of(number, ascii::is_digit)) {
    return std::nullopt;
  }
  const auto read_exactly = [&](const SerialFormat& format) {
    const ReadingContext context = reading_at_any_date(node);
    return is_integer ? format.read_unpadded(number, context) : format.read(number, context);
  };
  std::optional<Serial> exact;
  if (values.empty()) {
    exact = read_exactly(format_);
  } else if (const auto format = SerialFormat::parse(with_values(text(), values))) {
    exact = read_exactly(*format);
  }
  if (exact && exact->count > 0) return *exact;
  return read_loosely(text(), number, values, is_integer, may_differ, node);
}

}  // namespace idgen
