#include "inspect/reading/row_reader.hpp"

#include "inspect/reading/table_scan.hpp"

extern "C" {
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
}

namespace idgen {
namespace {

PallocVector<AttrNumber> permitted_columns(Relation table) {
  PallocVector<AttrNumber> columns;
  for (AttrNumber number = 1; number <= RelationGetNumberOfAttributes(table); ++number) {
    if (may_select_column(GetUserId(), RelationGetRelid(table), number) &&
        !TupleDescAttr(RelationGetDescr(table), number - 1)->attisdropped) {
      columns.push_back(number);
    }
  }
  return columns;
}

}  // namespace

void read_rows(Relation table, Relation through, const Key& key,
               FunctionRef<void(const Row&)> visit) {
  const AttrNumber in_table = find_in(table, key.column, key.type);
  const AttrNumber in_through = find_in(through, key.column, key.type);
  if (in_table == InvalidAttrNumber || in_through == InvalidAttrNumber ||
      !has_readable_rows(table) || RelationUsesLocalBuffers(table)) {
    return;
  }
  std::optional<PallocVector<AttrNumber>> permitted;
  const auto columns = [&]() -> const PallocVector<AttrNumber>& {
    if (!permitted) permitted = permitted_columns(through);
    return *permitted;
  };
  const auto visit_with =
      [&](FunctionRef<std::optional<Datum>(int place, const char* name)> value_of) {
        Row row;
        for (const AttrNumber number : columns()) {
          const Form_pg_attribute column = TupleDescAttr(RelationGetDescr(through), number - 1);
          const char* name = NameStr(column->attname);
          row.push_back({name, column->atttypid, value_of(static_cast<int>(row.size()) + 1, name)});
        }
        visit(row);
      };

  // Policies are their table's code, so they run only where the row is.
  const std::optional<Range> range{{key.value_type, key.value, key.value}};
  const bool has_policies =
      check_enable_rls(RelationGetRelid(through), InvalidOid, true) == RLS_ENABLED;
  bool needs_query = is_remote(table);
  if (!needs_query) {
    TableScan(table, in_table, range).read_locally([&](TupleTableSlot* row) -> Wanted {
      const std::optional<Datum> stored = column_in(table, row, in_table);
      if (!stored ||
          !datum_image_eq(*stored, key.value, get_typbyval(key.type), get_typlen(key.type))) {
        return {};
      }
      needs_query = has_policies;
      if (has_policies) return {Wanted::kNothing};
      visit_with([&](int, const char* name) {
        return column_in(table, row, get_attnum(RelationGetRelid(table), name));
      });
      return {};
    });
  }
  if (!needs_query) return;
  TableScan(through, in_through, range)
      .select({columns().begin(), columns().end()}, RowSecurity::kApplied, [&](SpiRow row) {
        visit_with([&](int place, const char*) { return row.nullable(place); });
      });
}

}  // namespace idgen
