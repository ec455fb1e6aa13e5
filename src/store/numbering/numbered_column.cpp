#include "store/numbering/numbered_column.hpp"

#include "core/ascii.hpp"
#include "pg/formats.hpp"
#include "store/catalog/catalog_version.hpp"
#include "store/nodes/node.hpp"

extern "C" {
#include "access/relation.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "utils/date.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
}

namespace idgen {

bool RowFacts::is_blank() const { return ascii::trim(number).empty(); }

NumberedColumn::NumberedColumn(Relation table, std::string_view stem, const Setup& setup)
    : table_(RelationGetRelid(table)), setup_(setup) {
  // Catalog lookups may rebuild the table's description, so all that is needed of it is copied
  // first.
  const char* format = pstrdup(std::exchange(setup_.format, nullptr));
  const char* zone = pstrdup(std::exchange(setup_.zone, nullptr));
  for (const AttrNumber number : std::exchange(setup_.columns, {})) {
    const Form_pg_attribute column = TupleDescAttr(RelationGetDescr(table), number - 1);
    if (column_count_ == 0) type_modifier_ = column->atttypmod;
    columns_[column_count_++] = {number, column->atttypid, column->attgenerated != '\0'};
  }
  getTypeInputInfo(columns_[0].type, &input_function_, &input_parameter_);
  getBaseTypeAndTypmod(columns_[0].type, &type_modifier_);
  for (Column& column : std::span(columns_).first(column_count_)) {
    column.type = getBaseType(column.type);
  }

  const auto names_series = [&](std::size_t place) {
    return can_name_series(columns_[place].type);
  };
  if (!(is_string_type(columns_[0].type) || is_integer_type(columns_[0].type)) ||
      (setup.dated_by && !is_moment_type(columns_[*setup.dated_by].type)) ||
      !std::ranges::all_of(setup.per, names_series) ||
      !std::ranges::all_of(setup.printed, names_series)) {
    refuse("incomplete");
  }
  require_length("series name", stem.size(), kMaxSeriesName);
  stem_length_ = stem.copy(stem_.data(), stem_.size());
  format_ = RowFormat(format);
  may_differ_ = std::ranges::any_of(
      setup.printed, [&](std::size_t place) { return std::ranges::count(setup.per, place) == 0; });
  zone_ = read_zone(zone);
  gapless_function_ = gapless_function();
}

// Reading the set-up would take as long as the rest of a single-row insert.
NumberedColumn NumberedColumn::of(Oid table, Name name) {
  struct Cached {
    std::uint64_t version;
    NumberedColumn column;
  };
  constinit static std::array<std::optional<Cached>, 16> cache;
  static std::size_t loads = 0;

  const std::uint64_t version = catalog_version();
  for (const std::optional<Cached>& cached : cache) {
    if (cached && cached->version == version && cached->column.table_ == table &&
        (name == Name(cached->column.stem()) || name == Name(cached->column.columns_[0].number))) {
      return cached->column;
    }
  }
  Relation relation = relation_open(table, AccessShareLock);
  if (const AttrNumber* number = std::get_if<AttrNumber>(&name)) name = stem_of(relation, *number);
  const std::string_view stem = *std::get_if<std::string_view>(&name);
  const std::optional<Setup> setup = read_setup(relation, stem);
  if (!setup) refuse_row("incomplete", table);
  const NumberedColumn column(relation, stem, *setup);
  relation_close(relation, NoLock);
  cache[loads++ % cache.size()] = Cached{version, column};
  return column;
}

std::string_view NumberedColumn::number_in(std::optional<Datum> value) const {
  const std::string_view text = value ? short_text(columns_[0].type, *value) : "";
  return is_integer_type(columns_[0].type) && text == "0" ? "" : text;
}

RowFacts NumberedColumn::facts_of(FunctionRef<std::optional<Datum>(std::size_t place)> value_of,
                                  bool is_due) const {
  RowFacts row{.number = number_in(value_of(0)),
               .series = stem(),
               .date = setup_.dated_by ? value_of(*setup_.dated_by) : std::nullopt,
               .is_due = is_due};
  if (setup_.per.count > 0) {
    StringInfoData series;
    initStringInfo(&series);
    appendBinaryStringInfo(&series, stem_.data(), static_cast<int>(stem_length_));
    for (const std::size_t place : setup_.per) {
      append_to_series(&series, columns_[place].type, value_of(place));
    }
    row.series = {series.data, static_cast<std::size_t>(series.len)};
  }
  for (std::size_t i = 0; const std::size_t place : setup_.printed) {
    if (const auto value = value_of(place))
      row.printed[i] = short_text(columns_[place].type, *value);
    ++i;
  }
  return row;
}

std::optional<Serial> NumberedColumn::read(const RowFacts& row, bool may_differ) const {
  if (row.is_blank()) return std::nullopt;
  return format_.read(row.number, printed_in(row), is_integer_type(columns_[0].type), may_differ,
                      node_state().own_or_original().number_or_zero());
}

bool NumberedColumn::is_fixed(const RowFacts& row) const {
  return !row.is_blank() && (row.is_due || read(row));
}

Period NumberedColumn::period_of(const RowFacts& row) {
  Moment at{TimestampTzGetDatum(GetCurrentTransactionStartTimestamp()), TIMESTAMPTZOID};
  if (setup_.dated_by) {
    if (!row.date) refuse("undated");
    at = {*row.date, columns_[*setup_.dated_by].type};
  }
  if (moment_ == at.value) return period_;
  date_ = date_for(format_.format(), at, zone_);
  moment_ = at.value;
  printed_node_.reset();
  return period_ = format_.format().calendar().period_of(date_);
}

bool NumberedColumn::is_dated_in(const RowFacts& row, Period period) {
  return !row.date || period == 0 || period_of(row) == period;
}

TimestampTz NumberedColumn::time_of(const RowFacts& row) const {
  if (!row.date || !setup_.dated_by) return DT_NOBEGIN;
  const bool is_date = columns_[*setup_.dated_by].type == DATEOID;
  return DatumGetTimestamp(is_date ? DirectFunctionCall1(date_timestamp, *row.date) : *row.date);
}

HeldCount NumberedColumn::hold(SeriesPeriod key) {
  if (unlikely(!owner_may_draw_)) {
    if (!may_draw_gapless(owner(), gapless_function_)) refuse("owner");
    // Read-only transactions may write to temporary tables.
    require_writable("idgen_gapless()");
    owner_may_draw_ = true;
  }
  require_length("series name", key.series.size(), kMaxSeriesName);
  return HeldCount(key);
}

Datum NumberedColumn::print(const RowFacts& row, std::int64_t count) {
  const int node = require_node("idgen_gapless()", NodeNeed::kCoordinator).number_or_zero();
  if (format_.fill_in(printed_in(row)) || printed_node_ != node) {
    format_.format().set_date(date_, node);
    printed_node_ = node;
  }
  if (input_function_ == F_TEXTIN) return serial_datum(format_.format(), count);

  std::array<char, SerialFormat::kMaxPrinted + 1> printed;
  format_.format().print(count, printed.data());
  const std::string_view text(printed.data(), format_.format().printed_length(count));
  printed[text.size()] = '\0';
  const bool is_integer = is_integer_type(columns_[0].type);
  if (is_integer) {
    if (!std::ranges::all_of(text, ascii::is_digit)) refuse("unfit");
    const auto integer = ascii::read_digits<std::int64_t>(text);
    if (!integer || *integer > highest_integer(columns_[0].type)) refuse("overflow");
  }
  const Datum value =
      OidInputFunctionCall(input_function_, printed.data(), input_parameter_, type_modifier_);
  if (!is_integer || text[0] != '0') return value;

  // A column can drop leading zeros, and two numbers could then be alike.
  RowFacts kept = row;
  kept.number = number_in(value);
  if (read(kept) != Serial{period_, count}) refuse("unfit");
  return value;
}

}  // namespace idgen
