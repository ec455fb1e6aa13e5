#include "inspect/reading/table_scan.hpp"

#include "pg/palloc_vector.hpp"
#include "store/nodes/citus.hpp"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/stratnum.h"
#include "access/tableam.h"
#include "catalog/pg_am.h"
#include "catalog/pg_index.h"
#include "utils/acl.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
}

namespace idgen {

TableScan::TableScan(Relation table, AttrNumber column, const std::optional<Range>& range)
    : table_(table),
      column_(TupleDescAttr(RelationGetDescr(table), column - 1)),
      order_(lookup_type_cache(getBaseType(column_->atttypid), TYPECACHE_BTREE_OPFAMILY)),
      range_(range) {}

void TableScan::read_locally(RowVisitor visit) const {
  TupleTableSlot* row = table_slot_create(table_, nullptr);
  if (Relation index = range_ ? open_ordered_index() : nullptr) {
    read_index(index, row, visit);
    index_close(index, AccessShareLock);
  } else {
    read_all(row, visit);
  }
  ExecDropSingleTupleTableSlot(row);
}

void TableScan::select(std::span<const AttrNumber> columns, RowSecurity security,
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

// Only a superuser can add to an operator family.
Oid TableScan::comparison(int strategy) const {
  return get_opfamily_member(order_->btree_opf, order_->btree_opintype, range_->type,
                             static_cast<int16>(strategy));
}

// The index's predicate is only tested for: reading it would run the functions in it.
bool TableScan::is_ordered_by_column(Relation index) const {
  const Form_pg_index facts = index->rd_index;
  return index->rd_rel->relam == BTREE_AM_OID && facts->indisvalid &&
         facts->indkey.values[0] == column_->attnum && index->rd_opfamily[0] == order_->btree_opf &&
         index->rd_indcollation[0] == column_->attcollation &&
         heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr) &&
         (!facts->indcheckxmin ||
          TransactionIdPrecedes(HeapTupleHeaderGetXmin(index->rd_indextuple->t_data),
                                TransactionXmin));
}

Relation TableScan::open_ordered_index() const {
  List* indexes = RelationGetIndexList(table_);
  for (int i = 0; i < list_length(indexes); ++i) {
    Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
    if (is_ordered_by_column(index)) return index;
    index_close(index, AccessShareLock);
  }
  return nullptr;
}

void TableScan::read_all(TupleTableSlot* row, RowVisitor visit) const {
  TableScanDesc scan = begin_table_scan(table_, GetActiveSnapshot());
  while (table_scan_getnextslot(scan, ForwardScanDirection, row)) {
    CHECK_FOR_INTERRUPTS();
    if (visit(row).which == Wanted::kNothing) break;
  }
  table_endscan(scan);
}

// From the highest value down.
void TableScan::read_index(Relation index, TupleTableSlot* row, RowVisitor visit) const {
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
  const ScanDirection down =
      (index->rd_indoption[0] & INDOPTION_DESC) != 0 ? ForwardScanDirection : BackwardScanDirection;

  seek(range_->highest.value_or(0));
  while (index_getnext_slot(scan, down, row)) {
    CHECK_FOR_INTERRUPTS();
    const Wanted wanted = visit(row);
    if (wanted.which == Wanted::kNothing || wanted.which == Wanted::kNoneLower) break;
    if (wanted.which == Wanted::kUpTo) {
      seek(datumCopy(wanted.highest, get_typbyval(range_->type), get_typlen(range_->type)));
    }
  }
  index_endscan(scan);
}

bool is_remote(Relation table) {
  return table->rd_rel->relkind == RELKIND_FOREIGN_TABLE || is_citus_table(RelationGetRelid(table));
}

bool has_readable_rows(Relation table) {
  const char kind = table->rd_rel->relkind;
  return (kind == RELKIND_RELATION || kind == RELKIND_FOREIGN_TABLE) &&
         !RELATION_IS_OTHER_TEMP(table) && (RelationIsPermanent(table) || !RecoveryInProgress());
}

AttrNumber find_in(Relation table, const char* name, Oid type) {
  const AttrNumber number = get_attnum(RelationGetRelid(table), name);
  const bool same = number > 0 && getBaseType(get_atttype(RelationGetRelid(table), number)) == type;
  return same ? number : InvalidAttrNumber;
}

bool may_select_column(Oid role, Oid table, AttrNumber column) {
  bool is_missing = false;
  return pg_class_aclcheck_ext(table, role, ACL_SELECT, &is_missing) == ACLCHECK_OK ||
         pg_attribute_aclcheck_ext(table, column, role, ACL_SELECT, &is_missing) == ACLCHECK_OK;
}

}  // namespace idgen
