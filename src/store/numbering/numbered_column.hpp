// A set-up beside its table's columns, checked and ready for rows.
#pragma once

#include "pg/dates.hpp"
#include "pg/number_type.hpp"
#include "store/gapless/gapless.hpp"
#include "store/numbering/row_format.hpp"
#include "store/numbering/setup.hpp"

namespace idgen {

// What a numbering goes by in one row. Its texts are in the current memory context, or in the row.
struct RowFacts {
  std::string_view number;  // empty for NULL, and for 0 in a column of integers
  std::string_view series;
  std::optional<Datum> date;
  std::array<std::optional<std::string_view>, kMaxPrintedColumns> printed{};
  bool is_due = true;

  bool is_blank() const;
};

// Points at nothing that can go away, so it may be copied and kept.
class NumberedColumn {
 public:
  struct Column {
    AttrNumber number = InvalidAttrNumber;
    Oid type = InvalidOid;  // under any domains
    bool is_generated = false;
  };

  // A set-up's stem, or the column that it numbers.
  using Name = std::variant<std::string_view, AttrNumber>;

  // Raises an error if the set-up has lost a part.
  static NumberedColumn of(Oid table, Name name);

  Oid table() const { return table_; }
  Oid owner() const { return setup_.owner; }
  std::string_view stem() const { return {stem_.data(), stem_length_}; }
  std::span<const Column> columns() const { return std::span(columns_).first(column_count_); }
  std::int64_t start_at() const { return setup_.start_at; }
  bool is_sealed() const { return setup_.is_sealed; }
  bool is_in_order() const { return setup_.is_in_order; }
  bool has_condition() const { return setup_.has_condition; }

  // `value_of` gives the row's value of columns()[place].
  RowFacts facts_of(FunctionRef<std::optional<Datum>(std::size_t place)> value_of,
                    bool is_due) const;
  std::string_view number_in(std::optional<Datum> value) const;

  // Empty for a label, or a number of another node.
  std::optional<Serial> read(const RowFacts& row) const { return read(row, may_differ_); }

  // Whether a number has the values that the printed columns have now.
  bool shows_its_columns(const RowFacts& row) const { return !may_differ_ || read(row, false); }

  // Whether the row has a number, or a label that it must keep.
  bool is_fixed(const RowFacts& row) const;

  // Of the row's date, or of now if the set-up has none.
  Period period_of(const RowFacts& row);
  bool is_dated_in(const RowFacts& row, Period period);

  // A date and a timestamp are read as in UTC.
  TimestampTz time_of(const RowFacts& row) const;

  // Raises an error unless the table's owner may draw.
  HeldCount hold(SeriesPeriod key);

  void require_width(std::int64_t count) const {
    if (unlikely(count > setup_.widest_count)) refuse("outgrown");
  }

  // A value of the column's type, after period_of. Raises an error if the number does not fit.
  Datum print(const RowFacts& row, std::int64_t count);

  [[noreturn]] void refuse(const char* problem, std::string_view number = {}) const {
    refuse_row(problem, table_, number);
  }

 private:
  NumberedColumn(Relation table, std::string_view stem, const Setup& setup);
  std::optional<Serial> read(const RowFacts& row, bool may_differ) const;
  PrintedValues printed_in(const RowFacts& row) const {
    return std::span(row.printed).first(setup_.printed.count);
  }

  Oid table_ = InvalidOid;
  Setup setup_;  // without what points into the table's description
  std::array<Column, kMaxSetupColumns> columns_{};
  std::size_t column_count_ = 0;
  std::array<char, kMaxSeriesName> stem_{};
  std::size_t stem_length_ = 0;
  RowFormat format_;
  bool may_differ_ = false;  // a printed column can change within a series
  const pg_tz* zone_ = nullptr;

  Oid input_function_ = InvalidOid;
  Oid input_parameter_ = InvalidOid;
  std::int32_t type_modifier_ = -1;
  Oid gapless_function_ = InvalidOid;
  bool owner_may_draw_ = false;

  // The date that period_of last worked out, and the node with which the format has it.
  std::optional<Datum> moment_;
  LocalHour date_;
  Period period_ = 0;
  std::optional<int> printed_node_;
};

}  // namespace idgen
