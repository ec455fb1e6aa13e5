#include "inspect/table_reader.hpp"

#include "pg/foreign_code.hpp"
#include "pg/spi.hpp"
#include "store/citus.hpp"

extern "C" {
#include "access/relation.h"
#include "access/stratnum.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_am.h"
#include "catalog/pg_index.h"
#include "catalog/pg_inherits.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_relation.h"
#include "tcop/pquery.h"
#include "tcop/tcopprot.h"
#include "utils/acl.h"
#include "utils/datum.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/resowner.h"
#include "utils/snapmgr.h"
#include "utils/typcache.h"
}

namespace idgen {
namespace {

// One column of one locked table, without its descendants.
class Scan {
 public:
  Scan(Relation table, AttrNumber column, const std::optional<Range>& range, ValueVisitor visit)
      : table_(table),
        column_(TupleDescAttr(RelationGetDescr(table), column - 1)),
        order_(lookup_type_cache(getBaseType(column_->atttypid), TYPECACHE_BTREE_OPFAMILY)),
        range_(range),
        visit_(visit) {}

  void run() const {
    PushActiveSnapshot(GetTransactionSnapshot());
    if (table_->rd_rel->relkind == RELKIND_FOREIGN_TABLE ||
        is_citus_table(RelationGetRelid(table_))) {
      read_remote();
    } else if (Relation index = range_ ? open_ordered_index() : nullptr) {
      read_index(index);
      index_close(index, AccessShareLock);
    } else {
      read_all();
    }
    PopActiveSnapshot();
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

  Wanted visit_row(TupleTableSlot* row) const {
    CHECK_FOR_INTERRUPTS();
    bool is_null = false;
    const Datum value = slot_getattr(row, column_->attnum, &is_null);
    return is_null ? Wanted{} : visit_(value);
  }

  void read_all() const {
    TupleTableSlot* row = table_slot_create(table_, nullptr);
    TableScanDesc scan = table_beginscan(table_, GetActiveSnapshot(), 0, nullptr);
    while (table_scan_getnextslot(scan, ForwardScanDirection, row)) visit_row(row);
    table_endscan(scan);
    ExecDropSingleTupleTableSlot(row);
  }

  // From the highest value down.
  void read_index(Relation index) const {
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

    TupleTableSlot* row = table_slot_create(table_, nullptr);
    seek(range_->highest.value_or(0));
    while (index_getnext_slot(scan, down, row)) {
      const Wanted wanted = visit_row(row);
      if (wanted.which == Wanted::kNone) break;
      if (wanted.which == Wanted::kUpTo) {
        seek(datumCopy(wanted.highest, get_typbyval(range_->type), get_typlen(range_->type)));
      }
    }
    index_endscan(scan);
    ExecDropSingleTupleTableSlot(row);
  }

  Expr* condition(Node* value, int strategy, Datum bound) const {
    auto* left = reinterpret_cast<Expr*>(value);
    if (exprType(value) != order_->btree_opintype) {
      left = reinterpret_cast<Expr*>(makeRelabelType(left, order_->btree_opintype, -1,
                                                     column_->attcollation, COERCE_IMPLICIT_CAST));
    }
    const Oid type = range_->type;
    Const* right = makeConst(type, -1, get_typcollation(type), get_typlen(type), bound, false,
                             get_typbyval(type));
    return make_opclause(comparison(strategy), BOOLOID, false, left, reinterpret_cast<Expr*>(right),
                         InvalidOid, column_->attcollation);
  }

  // SELECT column FROM ONLY table WHERE column BETWEEN lowest AND highest
  Query* query() const {
    ParseState* parser = make_parsestate(nullptr);
    ParseNamespaceItem* from =
        addRangeTableEntryForRelation(parser, table_, AccessShareLock, nullptr, false, true);
    addNSItemToQuery(parser, from, true, false, true);
    char* name = pstrdup(NameStr(column_->attname));
    const auto value = [&] { return scanNSItemForColumn(parser, from, 0, name, -1); };

    List* conditions = NIL;
    if (range_) {
      conditions =
          lappend(conditions, condition(value(), BTGreaterEqualStrategyNumber, range_->lowest));
    }
    if (range_ && range_->highest) {
      conditions =
          lappend(conditions, condition(value(), BTLessEqualStrategyNumber, *range_->highest));
    }
    Query* query = makeNode(Query);
    query->commandType = CMD_SELECT;
    query->canSetTag = true;
    query->targetList =
        lappend(NIL, makeTargetEntry(reinterpret_cast<Expr*>(value()), 1, name, false));
    query->jointree = makeFromExpr(
        parser->p_joinlist,
        conditions == NIL ? nullptr : reinterpret_cast<Node*>(make_ands_explicit(conditions)));
    take_range_table(query, parser);
    return query;
  }

  // Reading a row from elsewhere checks its domains.
  void refuse_foreign_domains() const {
    TupleDesc columns = RelationGetDescr(table_);
    for (int i = 0; i < columns->natts; ++i) {
      const Form_pg_attribute column = TupleDescAttr(columns, i);
      if (!has_foreign_domain(column->atttypid, table_->rd_rel->relowner)) continue;
      ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
              errmsg("column \"%s\" has a domain whose checks would run as the table's owner, who "
                     "does not own it",
                     NameStr(column->attname)));
    }
  }

  // Under the restrictions that ANALYZE uses. After an error, the rollback lifts them.
  void read_remote() const {
    refuse_foreign_domains();
    Oid user = InvalidOid;
    int restrictions = 0;
    GetUserIdAndSecContext(&user, &restrictions);
    SetUserIdAndSecContext(table_->rd_rel->relowner, restrictions | SECURITY_LOCAL_USERID_CHANGE |
                                                         SECURITY_RESTRICTED_OPERATION |
                                                         SECURITY_NOFORCE_RLS);
    const int level = NewGUCNestLevel();
    set_config_option("constraint_exclusion", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
                      true, 0, false);

    constexpr const char* kLabel = "/* idgen reads a column */";
    PlannedStmt* plan = pg_plan_query(query(), kLabel, CURSOR_OPT_NO_SCROLL, nullptr);
    Portal cursor = CreateNewPortal();
    PortalDefineQuery(cursor, nullptr, kLabel, CMDTAG_SELECT, lappend(NIL, plan), nullptr);
    PortalStart(cursor, nullptr, 0, GetActiveSnapshot());
    for_each_row(cursor, [this](SpiRow row) {
      if (const auto value = row.nullable(1)) visit_(*value);
    });

    AtEOXact_GUC(false, level);
    SetUserIdAndSecContext(user, restrictions);
  }

  Relation table_;
  Form_pg_attribute column_;
  TypeCacheEntry* order_;
  const std::optional<Range>& range_;
  ValueVisitor visit_;
};

// InvalidAttrNumber if the table no longer has such a column.
AttrNumber find_in(Relation table, const IdColumn& column) {
  const AttrNumber number = get_attnum(RelationGetRelid(table), column.name);
  const bool same =
      number > 0 && getBaseType(get_atttype(RelationGetRelid(table), number)) == column.type;
  return same ? number : InvalidAttrNumber;
}

bool has_readable_rows(Relation table) {
  const char kind = table->rd_rel->relkind;
  return (kind == RELKIND_RELATION || kind == RELKIND_FOREIGN_TABLE) &&
         table->rd_rel->relpersistence != RELPERSISTENCE_TEMP &&
         (RelationIsPermanent(table) || !RecoveryInProgress());
}

void require_readable_by_owner(Relation table, AttrNumber number) {
  const Oid oid = RelationGetRelid(table);
  const Oid owner = table->rd_rel->relowner;
  if (pg_class_aclcheck(oid, owner, ACL_SELECT) != ACLCHECK_OK &&
      pg_attribute_aclcheck(oid, number, owner, ACL_SELECT) != ACLCHECK_OK) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, RelationGetRelationName(table));
  }
}

MemoryContext new_context(MemoryContext parent) {
  return AllocSetContextCreate(parent, "idgen table reader", ALLOCSET_DEFAULT_SIZES);
}

}  // namespace

void read_column(const IdColumn& column, const std::optional<Range>& range, ValueVisitor visit) {
  Relation root = try_relation_open(column.table, AccessShareLock);
  if (root == nullptr) return;
  const AttrNumber root_number = find_in(root, column);
  if (root_number != InvalidAttrNumber) require_readable_by_owner(root, root_number);
  relation_close(root, NoLock);
  if (root_number == InvalidAttrNumber) return;

  // They go with the subtransaction.
  MemoryContext for_table = new_context(CurTransactionContext);
  MemoryContext for_value = new_context(CurTransactionContext);
  const auto visit_and_forget = [&](Datum value) {
    MemoryContextReset(for_value);
    MemoryContext outer = MemoryContextSwitchTo(for_value);
    const Wanted wanted = visit(value);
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
    const AttrNumber number = find_in(table, column);
    if (number != InvalidAttrNumber && has_readable_rows(table)) {
      Scan(table, number, range, visit_and_forget).run();
    }
    relation_close(table, AccessShareLock);
    MemoryContextReset(for_table);
  }
  MemoryContextSwitchTo(caller);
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
