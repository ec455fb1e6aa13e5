#include "inspect/numbers.hpp"

#include "inspect/reading/column_reader.hpp"
#include "pg/dates.hpp"
#include "pg/formats.hpp"
#include "pg/number_type.hpp"
#include "store/nodes/node.hpp"
#include "store/numbering/row_format.hpp"

extern "C" {
#include "catalog/pg_type.h"
}

namespace idgen {
namespace {

std::string_view text_in(const IdColumn& column, Datum value, DigitBuffer& buffer) {
  if (column.type == NUMERICOID) return DatumGetCString(DirectFunctionCall1(numeric_out, value));
  return number_text(column.type, value, buffer);
}

std::optional<Serial> read_exactly(const SerialFormat& format, const IdColumn& column,
                                   std::string_view text, ReadingContext context) {
  return column.is_text() ? format.read(text, context) : format.read_unpadded(text, context);
}

// The series, and the number as people store it.
void read_numbered_rows(const NumberSource& source, int node, NumberVisitor visit) {
  const IdColumn& column = source.column;
  const std::size_t per_count = column.numbering->per_count;
  const RowFormat format(source.format);
  read_with_companions(column, std::nullopt, [&](Datum value, CompanionValues values) -> Wanted {
    StringInfo series = makeStringInfo();
    appendStringInfoString(series, source.series);
    std::array<std::optional<std::string_view>, kMaxPrintedColumns> printed{};
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Oid type = column.companions.begin()[i].type;
      if (i < per_count) {
        append_to_series(series, type, values[i]);
      } else if (const std::optional<Datum> one = values[i]) {
        printed[i - per_count] = short_text(type, *one);
      }
    }
    const std::string_view text = short_text(column.type, value);
    const auto serial = format.read(text, std::span(printed).first(values.size() - per_count),
                                    !column.is_text(), column.numbering->may_differ, node);
    // No number can be drawn in a series with a longer name.
    if (serial && std::cmp_less_equal(series->len, kMaxSeriesName))
      visit(series->data, *serial, text);
    return {};
  });
}

}  // namespace

void read_numbers(const NumberSource& source, NumberVisitor visit, Period first) {
  // A worker draws none, and would read the coordinator's.
  if (node_state().citus_worker) return;
  const IdColumn& column = source.column;
  const int node = node_state().own_or_original().number_or_zero();
  if (column.numbering != nullptr) return read_numbered_rows(source, node, visit);
  SerialFormat format = read_format(source.format);
  ReadingContext context = reading_at_any_date(node);

  std::optional<Range> range;
  if (first != 0) {
    // Nothing is drawn far beyond the clock, so a higher two-digit year is an old one.
    const LocalHour start = format.calendar().start_of(first);
    context.latest_year = start.year + 3;
    format.set_date(start, node);
    if (column.is_text() && !format.sorting_prefix().empty()) {
      range = {column.type == VARCHAROID ? TEXTOID : column.type,
               text_datum(format.sorting_prefix()), std::nullopt};
    }
  }
  read_column(column, range, [&](Datum value) -> Wanted {
    DigitBuffer buffer;
    const std::string_view text = text_in(column, value, buffer);
    const auto serial = read_exactly(format, column, text, context);
    if (serial && serial->period >= first) visit(source.series, *serial, text);
    return {};
  });
}

void warn_if_nothing_matches(const NumberSource& source) {
  const SerialFormat format = RowFormat(source.format).format();
  const ReadingContext context = reading_at_any_date(std::nullopt);
  bool has_values = false;
  bool matches = false;
  read_column(source.column, std::nullopt, [&](Datum value) -> Wanted {
    DigitBuffer buffer;
    const std::string_view text = text_in(source.column, value, buffer);
    has_values |= !text.empty();
    matches = matches || read_exactly(format, source.column, text, context);
    return {matches ? Wanted::kNothing : Wanted::kAll};
  });
  if (matches || !has_values) return;
  ereport(
      WARNING,
      errmsg("no value in column %s matches format \"%s\"", source.column.full_name(),
             source.format),
      errdetail("The count does not go on from them."),
      errhint("Correct the format, or set the count with idgen_set_number, idgen_gapless_set or "
              "idgen_serial_set."));
}

void for_each_count_of(const Numbering& numbering, CountVisitor visit) {
  // '0' follows '/'.
  const bool has_per = numbering.per_count > 0;
  for_each_count(psprintf("%s%s", numbering.series, has_per ? "/" : ""),
                 psprintf("%s%s", numbering.series, has_per ? "0" : ""),
                 [&](std::string_view series, Serial last) {
                   if (numbering.has_series(series)) visit(series, last);
                 });
}

}  // namespace idgen
