#include "inspect/numbers.hpp"

#include "inspect/reading/column_reader.hpp"
#include "pg/dates.hpp"
#include "pg/formats.hpp"
#include "pg/number_type.hpp"
#include "store/nodes/node.hpp"

extern "C" {
#include "catalog/pg_type.h"
}

namespace idgen {
namespace {

std::string_view text_in(const IdColumn& column, Datum value, DigitBuffer& buffer) {
  if (column.type == NUMERICOID) return DatumGetCString(DirectFunctionCall1(numeric_out, value));
  return number_text(column.type, value, buffer);
}

// Stops at the first text for which `test` holds.
bool any_text(const IdColumn& column, FunctionRef<bool(std::string_view)> test) {
  bool found = false;
  read_column(column, std::nullopt, [&](Datum value) -> Wanted {
    DigitBuffer buffer;
    const std::string_view text = text_in(column, value, buffer);
    found = found || (!text.empty() && test(text));
    return {found ? Wanted::kNone : Wanted::kAll};
  });
  return found;
}

}  // namespace

void read_numbers(const NumberSource& source, NumberVisitor visit, Period first) {
  // A worker draws none, and would read the coordinator's.
  if (node_state().citus_worker) return;
  const IdColumn& column = source.column;
  const int node = node_state().own_or_original().number_or_zero();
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
  read_with_companions(column, range, [&](Datum value, CompanionValues per) -> Wanted {
    DigitBuffer buffer;
    const auto serial = read_number(format, column.type, text_in(column, value, buffer), context);
    if (!serial || serial->period < first) return {};
    StringInfo series = makeStringInfo();
    appendStringInfoString(series, source.series);
    for (std::size_t i = 0; i < per.size(); ++i) {
      append_to_series(series, column.companions.begin()[i].type, per[i]);
    }
    // No number can be drawn in a series with a longer name.
    if (std::cmp_less_equal(series->len, kMaxSeriesName)) visit(series->data, *serial);
    return {};
  });
}

bool holds_text(const IdColumn& column) {
  return any_text(column, [](std::string_view) { return true; });
}

void warn_if_nothing_matches(const NumberSource& source) {
  const SerialFormat format = read_format(source.format);
  const ReadingContext context = reading_at_any_date(std::nullopt);
  bool has_values = false;
  const bool matches = any_text(source.column, [&](std::string_view text) {
    has_values = true;
    return read_number(format, source.column.type, text, context).has_value();
  });
  if (matches || !has_values) return;
  ereport(WARNING,
          errmsg("no value in column %s matches format \"%s\"", source.column.full_name(),
                 source.format),
          errdetail("The count does not go on from them. A number matches only with the same text, "
                    "date fields and width."),
          errhint("Correct the format, or set the count with idgen_gapless_set or "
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
