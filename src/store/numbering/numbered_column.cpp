#include "store/numbering/numbered_column.hpp"

#include "pg/formats.hpp"
#include "store/catalog/catalog_version.hpp"
#include "store/nodes/node.hpp"

extern "C" {
#include "access/relation.h"
#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

Form_pg_attribute attribute(Relation table, AttrNumber number) {
  return TupleDescAttr(RelationGetDescr(table), number - 1);
}

NumberedColumn::Column checked_column(Relation table, AttrNumber number, bool (*suits)(Oid),
                                      const char* use, const char* hint) {
  const Form_pg_attribute column = attribute(table, number);
  const Oid type = getBaseType(column->atttypid);
  if (!suits(type)) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" of type %s cannot %s", NameStr(column->attname),
                   format_type_be(column->atttypid), use),
            errhint("%s", hint));
  }
  return {number, type};
}

NumberedColumn::Column checked_per_column(Relation table, AttrNumber number) {
  const Form_pg_attribute column = attribute(table, number);
  if (column->attcollation != InvalidOid && !get_collation_isdeterministic(column->attcollation)) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("column \"%s\" has a nondeterministic collation, and cannot name a series",
                   NameStr(column->attname)));
  }
  return checked_column(
      table, number, can_name_series, "name a series",
      "Use a string, an integer, numeric, uuid, idgen, boolean, date or an enum.");
}

}  // namespace

NumberedColumn::NumberedColumn(Relation table, const Numbering& numbering)
    : table_(RelationGetRelid(table)),
      name_(attribute(table, numbering.column)->attname),
      column_(checked_column(
          table, numbering.column,
          [](Oid type) { return is_string_type(type) || is_integer_type(type); }, "be numbered",
          "Use text, varchar, char, smallint, integer or bigint.")),
      format_(read_format(numbering.format)),
      zone_(read_zone(numbering.zone)),
      type_modifier_(attribute(table, numbering.column)->atttypmod) {
  if (numbering.dated_by != InvalidAttrNumber) {
    dated_by_ = checked_column(table, numbering.dated_by, is_moment_type, "date a number",
                               "Use date, timestamp or timestamptz.");
  }
  for (const AttrNumber number : numbering.per()) {
    per_[per_count_++] = checked_per_column(table, number);
  }
  const std::string_view stem = numbering.series;
  require_length("series name", stem.size(), kMaxSeriesName);
  stem_length_ = stem.copy(stem_.data(), stem_.size());

  const Oid declared_type = attribute(table, numbering.column)->atttypid;
  getTypeInputInfo(declared_type, &input_function_, &input_parameter_);
  getBaseTypeAndTypmod(declared_type, &type_modifier_);
  require_room();
}

void NumberedColumn::require_room() const {
  if (is_integer_type(column_.type)) {
    if (format_.prints_only_digits()) return;
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" holds integers, but the format prints more than digits", name()));
  }
  if (type_modifier_ < VARHDRSZ) return;

  // August is the longest month in Roman numerals.
  SerialFormat longest = format_;
  longest.set_date({2000, 8, 1}, 0);
  const std::string_view first = view_of(serial_datum(longest, 1));
  const int length = pg_mbstrlen_with_len(first.data(), static_cast<int>(first.size()));
  if (length > type_modifier_ - VARHDRSZ) {
    ereport(ERROR, errcode(ERRCODE_STRING_DATA_RIGHT_TRUNCATION),
            errmsg("column \"%s\" holds %d characters, but the format prints %d", name(),
                   type_modifier_ - VARHDRSZ, length));
  }
}

NumberedColumn NumberedColumn::load(Oid table, std::string_view series) {
  std::optional<NumberingTrigger> found;
  for_each_numbering_trigger(table, [&](const NumberingTrigger& trigger) {
    if (trigger.numbering && trigger.series == series) found = trigger;
  });
  if (!found || !found->numbering) {
    ereport(
        ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
        errmsg("table \"%s\" lacks a trigger for %s", get_rel_name(table), series_title(series)),
        errhint("Call idgen_stop_numbering, and then idgen_number_rows."));
  }
  Relation relation = relation_open(table, AccessShareLock);
  NumberedColumn column(relation, *found->numbering);
  relation_close(relation, NoLock);
  column.owner_ = numbering_owner(*found);
  column.gapless_function_ = gapless_function();
  column.has_working_triggers_ = has_working_triggers(table, series);
  return column;
}

// Reading the triggers would take longer than the rest of a single-row insert.
NumberedColumn NumberedColumn::of(Oid table, std::string_view series) {
  struct Cached {
    std::uint64_t version = 0;
    NumberedColumn column;
  };
  static std::array<Cached, 16> cache;
  static std::size_t loads = 0;

  const std::uint64_t version = catalog_version();
  for (const Cached& cached : cache) {
    if (cached.version == version && cached.column.table_ == table &&
        cached.column.stem() == series) {
      return cached.column;
    }
  }
  const NumberedColumn column = load(table, series);
  cache[loads++ % cache.size()] = {version, column};
  return column;
}

void NumberedColumn::require_usable() {
  if (likely(is_known_usable_)) return;
  if (!has_working_triggers_) {
    ereport(
        ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
        errmsg("a trigger that numbers column \"%s\" is missing or switched off", name()),
        errhint("Switch all four on, or call idgen_stop_numbering and then idgen_number_rows."));
  }
  if (!may_draw_gapless(owner_, gapless_function_)) {
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
            errmsg("permission denied to number column \"%s\"", name()),
            errdetail("The table's owner, \"%s\", may not execute idgen_gapless.",
                      GetUserNameFromId(owner_, false)),
            errhint("Grant it EXECUTE on that function."));
  }
  is_known_usable_ = true;
}

std::string_view NumberedColumn::series_of(
    FunctionRef<std::optional<Datum>(std::size_t index)> value_of) const {
  if (per_count_ == 0) return stem();
  StringInfoData series;
  initStringInfo(&series);
  appendBinaryStringInfo(&series, stem_.data(), static_cast<int>(stem_length_));
  for (std::size_t i = 0; i < per_count_; ++i) {
    const std::optional<Datum> value = value_of(i);
    if (value && per_[i].type != BPCHAROID && is_string_type(per_[i].type)) {
      require_length("series name", length_in_bytes(*value), kMaxSeriesName);
    }
    append_to_series(&series, per_[i].type, value);
  }
  require_length("series name", static_cast<std::size_t>(series.len), kMaxSeriesName);
  return {series.data, static_cast<std::size_t>(series.len)};
}

std::optional<Serial> NumberedColumn::read(std::string_view text) const {
  return read_number(format_, column_.type, text,
                     reading_at_any_date(node_state().own_or_original().number_or_zero()));
}

Period NumberedColumn::set_date(Moment at, int node) {
  if (moment_ && moment_->value == at.value && node_ == node) return period_;
  const LocalHour date = date_for(format_, at, zone_);
  format_.set_date(date, node);
  moment_ = at;
  node_ = node;
  return period_ = format_.calendar().period_of(date);
}

Datum NumberedColumn::print(std::int64_t count) const {
  std::array<char, SerialFormat::kMaxPrinted + 1> printed;
  format_.print(count, printed.data());
  const std::size_t length = format_.printed_length(count);
  printed[length] = '\0';
  const Datum value =
      OidInputFunctionCall(input_function_, printed.data(), input_parameter_, type_modifier_);

  // A column can drop leading zeros and trailing spaces, and two numbers could then be alike.
  DigitBuffer digits;
  const std::string_view kept = number_text(column_.type, value, digits);
  if (kept.size() != length && read(kept) != Serial{period_, count}) {
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" cannot keep number \"%s\" as it is", name(), printed.data()),
            errhint("Use a column of type text."));
  }
  return value;
}

}  // namespace idgen
