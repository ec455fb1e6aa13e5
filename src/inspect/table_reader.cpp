#include "inspect/table_reader.hpp"

#include "pg/foreign_code.hpp"
#include "pg/select_by_oid.hpp"
#include "store/citus.hpp"

extern "C" {
#include "access/relation.h"
#include "access/stratnum.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_am.h"
#include "catalog/pg_index.h"
#include "catalog/pg_inherits.h"
#include "utils/acl.h"
#include "utils/datum.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/resowner.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"
#include "utils/typcache.h"
}

namespace idgen {
namespace {

using RowVisitor = FunctionRef<Wanted(TupleTableSlot* row)>;

bool is_remote(Relation table) {
  return table->rd_rel->relkind == RELKIND_FOREIGN_TABLE || is_citus_table(RelationGetRelid(table));
}

// One locked table by one of its columns, with the active snapshot.
class Scan {
 public:
  Scan(Relation table, AttrNumber column, const std::optional<Range>& range)
      : table_(table),
        column_(TupleDescAttr(RelationGetDescr(table), column - 1)),
        order_(lookup_type_cache(getBaseType(column_->atttypid), TYPECACHE_BTREE_OPFAMILY)),
        range_(range) {}

  // With no index, it visits the rows outside the range too.
  void read_locally(RowVisitor visit) const {
    TupleTableSlot* row = table_slot_create(table_, nullptr);
    if (Relation index = range_ ? open_ordered_index() : nullptr) {
      read_index(index, row, visit);
      index_close(index, AccessShareLock);
    } else {
      read_all(row, visit);
    }
    ExecDropSingleTupleTableSlot(row);
  }

  void select(std::span<const AttrNumber> columns, RowSecurity security,
              FunctionRef<void(SpiRow)> visit) const {
    PallocVector<Comparison> conditions;
    const auto add = [&](int strategy, Datum bound) {
      conditions.push_back({column_->attnum, comparison(strategy), range_->type, bound});
    };
    if (range_ && range_->highest == range_->lowest) {
      add(BTEqualStrategyNumber, range_->lowest);
    } else if (range_) {
      add(BTGreaterEqualStrategyNumber, range_->lowest);
      if (range_->highest) add(BTLessEqualStrategyNumber, *range_->highest);
    }
    select_by_oid(table_, columns, {conditions.begin(), conditions.end()}, security, visit);
  }

 private:
  // Only a superuser can add to an operator family.
  Oid comparison(int strategy) const {
    return get_opfamily_member(order_->btree_opf, order_->btree_opintype, range_->type,
                               static_cast<int16>(strategy));
  }

  // The index's predicate is only tested for: reading it would run the functions in it.
  bool is_ordered_by_column(Relation index) const {
    const Form_pg_index facts = index->rd_index;
    return index->rd_rel->relam == BTREE_AM_OID && facts->indisvalid &&
           facts->indkey.values[0] == column_->attnum &&
           index->rd_opfamily[0] == order_->btree_opf &&
           index->rd_indcollation[0] == column_->attcollation &&
           heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr) &&
           (!facts->indcheckxmin ||
            TransactionIdPrecedes(HeapTupleHeaderGetXmin(index->rd_indextuple->t_data),
                                  TransactionXmin));
  }

  Relation open_ordered_index() const {
    List* indexes = RelationGetIndexList(table_);
    for (int i = 0; i < list_length(indexes); ++i) {
      Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
      if (is_ordered_by_column(index)) return index;
      index_close(index, AccessShareLock);
    }
    return nullptr;
  }

  void read_all(TupleTableSlot* row, RowVisitor visit) const {
    TableScanDesc scan = begin_table_scan(table_, GetActiveSnapshot());
    while (table_scan_getnextslot(scan, ForwardScanDirection, row)) {
      CHECK_FOR_INTERRUPTS();
      if (visit(row).which == Wanted::kNone && !range_) break;
    }
    table_endscan(scan);
  }

  // From the highest value down.
  void read_index(Relation index, TupleTableSlot* row, RowVisitor visit) const {
    const int key_count = range_->highest ? 2 : 1;
    std::array<ScanKeyData, 2> keys{};
    IndexScanDesc scan = begin_index_scan(table_, index, GetActiveSnapshot(), key_count);
    const auto seek = [&](Datum highest) {
      for (const int i : {0, 1}) {
        const int strategy = i == 0 ? BTGreaterEqualStrategyNumber : BTLessEqualStrategyNumber;
        ScanKeyEntryInitialize(&keys[i], 0, 1, strategy, range_->type, column_->attcollation,
                               get_opcode(comparison(strategy)), i == 0 ? range_->lowest : highest);
      }
      index_rescan(scan, keys.data(), key_count, nullptr, 0);
    };
    const ScanDirection down = (index->rd_indoption[0] & INDOPTION_DESC) != 0
                                   ? ForwardScanDirection
                                   : BackwardScanDirection;

    seek(range_->highest.value_or(0));
    while (index_getnext_slot(scan, down, row)) {
      CHECK_FOR_INTERRUPTS();
      const Wanted wanted = visit(row);
      if (wanted.which == Wanted::kNone) break;
      if (wanted.which == Wanted::kUpTo) {
        seek(datumCopy(wanted.highest, get_typbyval(range_->type), get_typlen(range_->type)));
      }
    }
    index_endscan(scan);
  }

  Relation table_;
  Form_pg_attribute column_;
  TypeCacheEntry* order_;
  const std::optional<Range>& range_;
};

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

// Under the restrictions that ANALYZE uses. After an error, the rollback lifts them.
void run_as_owner(Relation table, FunctionRef<void()> run) {
  refuse_foreign_domains(table);
  Oid user = InvalidOid;
  int restrictions = 0;
  GetUserIdAndSecContext(&user, &restrictions);
  SetUserIdAndSecContext(table->rd_rel->relowner, restrictions | SECURITY_LOCAL_USERID_CHANGE |
                                                      SECURITY_RESTRICTED_OPERATION |
                                                      SECURITY_NOFORCE_RLS);
  const int level = NewGUCNestLevel();
  set_config_option("constraint_exclusion", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
                    true, 0, false);
  run();
  AtEOXact_GUC(false, level);
  SetUserIdAndSecContext(user, restrictions);
}

// The first column is the one to visit, and the others are its companions.
void read_values(Relation table, std::span<const AttrNumber> columns,
                 const std::optional<Range>& range, CompanionVisitor visit) {
  std::array<std::optional<Datum>, 1 + kMaxPerColumns> values;
  const auto visit_row = [&](FunctionRef<std::optional<Datum>(std::size_t)> value_at) {
    for (std::size_t i = 0; i < columns.size(); ++i) values[i] = value_at(i);
    const std::optional<Datum> first = values[0];
    return first ? visit(*first, std::span(values).subspan(1, columns.size() - 1)) : Wanted{};
  };
  const Scan scan(table, columns[0], range);
  PushActiveSnapshot(GetLatestSnapshot());
  if (is_remote(table)) {
    run_as_owner(table, [&] {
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

// InvalidAttrNumber if the table no longer has such a column.
AttrNumber find_in(Relation table, const char* name, Oid type) {
  const AttrNumber number = get_attnum(RelationGetRelid(table), name);
  const bool same = number > 0 && getBaseType(get_atttype(RelationGetRelid(table), number)) == type;
  return same ? number : InvalidAttrNumber;
}

bool has_readable_rows(Relation table) {
  const char kind = table->rd_rel->relkind;
  return (kind == RELKIND_RELATION || kind == RELKIND_FOREIGN_TABLE) &&
         !RELATION_IS_OTHER_TEMP(table) && (RelationIsPermanent(table) || !RecoveryInProgress());
}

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

MemoryContext new_context(MemoryContext parent) {
  return AllocSetContextCreate(parent, "idgen table reader", ALLOCSET_DEFAULT_SIZES);
}

}  // namespace

bool may_select_column(Oid role, Oid table, AttrNumber column) {
  bool is_missing = false;
  return pg_class_aclcheck_ext(table, role, ACL_SELECT, &is_missing) == ACLCHECK_OK ||
         pg_attribute_aclcheck_ext(table, column, role, ACL_SELECT, &is_missing) == ACLCHECK_OK;
}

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
  const std::optional<Range> range{{key.type, key.value, key.value}};
  const bool has_policies =
      check_enable_rls(RelationGetRelid(through), InvalidOid, true) == RLS_ENABLED;
  bool needs_query = is_remote(table);
  if (!needs_query) {
    Scan(table, in_table, range).read_locally([&](TupleTableSlot* row) -> Wanted {
      const std::optional<Datum> stored = column_in(table, row, in_table);
      if (!stored ||
          !datumIsEqual(*stored, key.value, get_typbyval(key.type), get_typlen(key.type))) {
        return {};
      }
      needs_query = has_policies;
      if (has_policies) return {Wanted::kNone};
      visit_with([&](int, const char* name) {
        return column_in(table, row, get_attnum(RelationGetRelid(table), name));
      });
      return {};
    });
  }
  if (!needs_query) return;
  Scan(through, in_through, range)
      .select({columns().begin(), columns().end()}, RowSecurity::kApplied, [&](SpiRow row) {
        visit_with([&](int place, const char*) { return row.nullable(place); });
      });
}

ErrorData* read_or_catch(FunctionRef<void()> read) {
  MemoryContext memory = CurrentMemoryContext;
  ResourceOwner resources = CurrentResourceOwner;
  ErrorData* volatile error = nullptr;

  BeginInternalSubTransaction(nullptr);
  MemoryContextSwitchTo(memory);
  PG_TRY();
  {
    set_config_option("transaction_read_only", "on", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL,
                      true, 0, false);
    read();
  }
  PG_CATCH();
  {
    MemoryContextSwitchTo(memory);
    error = CopyErrorData();
    FlushErrorState();
  }
  PG_END_TRY();
  RollbackAndReleaseCurrentSubTransaction();
  MemoryContextSwitchTo(memory);
  CurrentResourceOwner = resources;

  // Cancels and conflicts with recovery are meant for the whole statement.
  if (error != nullptr &&
      (error->sqlerrcode == ERRCODE_QUERY_CANCELED ||
       ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_TRANSACTION_ROLLBACK)) {
    ReThrowError(error);
  }
  return error;
}

}  // namespace idgen
