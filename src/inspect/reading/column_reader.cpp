#include "inspect/reading/column_reader.hpp"

#include "pg/foreign_code.hpp"
#include "pg/roles.hpp"

extern "C" {
#include "access/relation.h"
#include "catalog/pg_inherits.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
}

namespace idgen {
namespace {

// Reading a row from elsewhere checks its domains.
void refuse_foreign_domains(Relation table) {
  TupleDesc columns = RelationGetDescr(table);
  for (int i = 0; i < columns->natts; ++i) {
    const Form_pg_attribute column = TupleDescAttr(columns, i);
    if (!has_foreign_domain(column->atttypid, table->rd_rel->relowner)) continue;
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
            errmsg("column \"%s\" has a domain whose checks would run as the table's owner, who "
                   "does not own it",
                   NameStr(column->attname)));
  }
}

// The first column is the one to visit, and the others are its companions.
void read_values(Relation table, std::span<const AttrNumber> columns,
                 const std::optional<Range>& range, CompanionVisitor visit) {
  std::array<std::optional<Datum>, kMaxSetupColumns> values;
  const auto visit_row = [&](FunctionRef<std::optional<Datum>(std::size_t)> value_at) {
    for (std::size_t i = 0; i < columns.size(); ++i) values[i] = value_at(i);
    const std::optional<Datum> first = values[0];
    return first ? visit(*first, std::span(values).subspan(1, columns.size() - 1)) : Wanted{};
  };
  const TableScan scan(table, columns[0], range);
  PushActiveSnapshot(GetLatestSnapshot());
  if (is_remote(table)) {
    refuse_foreign_domains(table);
    run_as_table_owner(table->rd_rel->relowner, [&] {
      set_config_option("constraint_exclusion", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
                        true, 0, false);
      scan.select(columns, RowSecurity::kIgnored, [&](SpiRow row) {
        visit_row([&](std::size_t i) { return row.nullable(static_cast<int>(i) + 1); });
      });
    });
  } else {
    scan.read_locally([&](TupleTableSlot* row) {
      return visit_row([&](std::size_t i) { return column_in(table, row, columns[i]); });
    });
  }
  PopActiveSnapshot();
}

MemoryContext new_context(MemoryContext parent) {
  return AllocSetContextCreate(parent, "idgen table reader", ALLOCSET_DEFAULT_SIZES);
}

}  // namespace

void read_column(const IdColumn& column, const std::optional<Range>& range, ValueVisitor visit) {
  read_with_companions(column, range, [&](Datum value, CompanionValues) { return visit(value); });
}

void read_with_companions(const IdColumn& column, const std::optional<Range>& range,
                          CompanionVisitor visit) {
  Relation root = try_relation_open(column.table, AccessShareLock);
  if (root == nullptr) return;
  const AttrNumber root_number = find_in(root, column.name, column.type);
  if (root_number != InvalidAttrNumber &&
      !may_select_column(root->rd_rel->relowner, column.table, root_number)) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, RelationGetRelationName(root));
  }
  const bool is_temporary = RelationUsesLocalBuffers(root);
  relation_close(root, NoLock);
  if (root_number == InvalidAttrNumber) return;

  // After an error they go with the subtransaction.
  MemoryContext for_table = new_context(CurTransactionContext);
  MemoryContext for_value = new_context(CurTransactionContext);
  const auto visit_and_forget = [&](Datum value, CompanionValues companions) {
    MemoryContextReset(for_value);
    MemoryContext outer = MemoryContextSwitchTo(for_value);
    const Wanted wanted = visit(value, companions);
    MemoryContextSwitchTo(outer);
    return wanted;
  };

  // One lock at a time, however many partitions there are.
  MemoryContext caller = MemoryContextSwitchTo(CurTransactionContext);
  List* family = find_all_inheritors(column.table, NoLock, nullptr);
  for (int i = 0; i < list_length(family); ++i) {
    MemoryContextSwitchTo(for_table);
    Relation table = try_relation_open(list_nth_oid(family, i), AccessShareLock);
    if (table == nullptr) continue;
    PallocVector<AttrNumber> numbers;
    numbers.push_back(find_in(table, column.name, column.type));
    for (const auto& [name, type] : column.companions)
      numbers.push_back(find_in(table, name, type));
    // A temporary child is no part of a lasting table.
    if (std::ranges::count(numbers, InvalidAttrNumber) == 0 && has_readable_rows(table) &&
        (i == 0 || RelationUsesLocalBuffers(table) == is_temporary)) {
      read_values(table, {numbers.begin(), numbers.end()}, range, visit_and_forget);
    }
    relation_close(table, AccessShareLock);
    MemoryContextReset(for_table);
  }
  MemoryContextSwitchTo(caller);
  MemoryContextDelete(for_table);
  MemoryContextDelete(for_value);
}

}  // namespace idgen
