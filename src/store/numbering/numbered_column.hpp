// A numbering beside its table's columns, checked and ready for rows.
#pragma once

#include "pg/dates.hpp"
#include "pg/number_type.hpp"
#include "store/gapless/gapless.hpp"
#include "store/numbering/numbering.hpp"

namespace idgen {

// Points at nothing that can go away, so it may be copied and kept.
class NumberedColumn {
 public:
  struct Column {
    AttrNumber number = InvalidAttrNumber;
    Oid type = InvalidOid;  // under any domains
  };

  // For idgen_number_rows. Raises an error if the numbering does not suit the columns.
  NumberedColumn(Relation table, const Numbering& numbering);

  // As the table's triggers describe it.
  static NumberedColumn of(Oid table, std::string_view series);

  Oid table() const { return table_; }
  const char* name() const { return NameStr(name_); }
  std::string_view stem() const { return {stem_.data(), stem_length_}; }
  Column column() const { return column_; }
  Column dated_by() const { return dated_by_; }
  std::span<const Column> per() const { return std::span(per_).first(per_count_); }

  // Raises an error unless the triggers can work, and the table's owner may draw.
  void require_usable();

  // `value_of` gives the row's value of per()[index].
  std::string_view series_of(FunctionRef<std::optional<Datum>(std::size_t index)> value_of) const;

  // Empty for text that this node could not have printed.
  std::optional<Serial> read(std::string_view text) const;

  // Sets the date for print, and returns its period.
  Period set_date(Moment at, int node);

  // A value of the column's type. Raises an error if the number does not fit.
  Datum print(std::int64_t count) const;

 private:
  NumberedColumn() = default;
  static NumberedColumn load(Oid table, std::string_view series);
  void require_room() const;

  Oid table_ = InvalidOid;
  NameData name_{};
  Column column_;
  Column dated_by_;
  std::array<Column, kMaxPerColumns> per_{};
  std::size_t per_count_ = 0;
  std::array<char, kMaxSeriesName> stem_{};
  std::size_t stem_length_ = 0;
  SerialFormat format_;
  const pg_tz* zone_ = nullptr;

  Oid input_function_ = InvalidOid;
  Oid input_parameter_ = InvalidOid;
  std::int32_t type_modifier_ = -1;

  Oid owner_ = InvalidOid;
  Oid gapless_function_ = InvalidOid;
  bool has_working_triggers_ = false;
  bool is_known_usable_ = false;

  std::optional<Moment> moment_;
  int node_ = 0;
  Period period_ = 0;
};

}  // namespace idgen
