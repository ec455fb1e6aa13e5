#include "inspect/keyed_tables.hpp"

#include "inspect/column_default.hpp"
#include "pg/extension.hpp"
#include "pg/id_datum.hpp"
#include "store/catalog/catalog.hpp"
#include "store/nodes/citus.hpp"

extern "C" {
#include "catalog/indexing.h"
#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "catalog/pg_attrdef.h"
#include "catalog/pg_index.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_opclass.h"
#include "catalog/pg_partitioned_table.h"
#include "catalog/pg_type.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

// Any table may be dropped while this runs, so a missing row is never an error.

Node* tree_in(SysCacheIdentifier cache, Oid key, AttrNumber column) {
  HeapTuple row = SearchSysCache1(cache, ObjectIdGetDatum(key));
  if (row == nullptr) return nullptr;
  bool is_null = false;
  const Datum tree = SysCacheGetAttr(cache, row, column, &is_null);
  Node* node = is_null ? nullptr : static_cast<Node*>(stringToNode(TextDatumGetCString(tree)));
  ReleaseSysCache(row);
  return node;
}

// The rows of a catalog whose index begins with `column`.
void scan_by_oid(Oid catalog, Oid index, AttrNumber column, Oid value,
                 FunctionRef<void(Relation, HeapTuple)> visit) {
  Relation table = table_open(catalog, AccessShareLock);
  ScanKeyData key;
  ScanKeyInit(&key, column, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(value));
  SysScanDesc scan = systable_beginscan(table, index, true, nullptr, 1, &key);
  while (HeapTuple row = systable_getnext(scan)) visit(table, row);
  systable_endscan(scan);
  table_close(table, AccessShareLock);
}

Oid parent_of(Oid table) {
  Oid parent = InvalidOid;
  if (!get_rel_relispartition(table)) return parent;
  scan_by_oid(InheritsRelationId, InheritsRelidSeqnoIndexId, Anum_pg_inherits_inhrelid, table,
              [&](Relation, HeapTuple row) {
                const auto* link = reinterpret_cast<Form_pg_inherits>(GETSTRUCT(row));
                if (!link->inhdetachpending) parent = link->inhparent;
              });
  return parent;
}

Node* default_of(const FormData_pg_attribute& column) {
  Node* expression = nullptr;
  scan_by_oid(AttrDefaultRelationId, AttrDefaultIndexId, Anum_pg_attrdef_adrelid, column.attrelid,
              [&](Relation catalog, HeapTuple row) {
                if (reinterpret_cast<Form_pg_attrdef>(GETSTRUCT(row))->adnum != column.attnum)
                  return;
                expression = static_cast<Node*>(stringToNode(
                    TextDatumGetCString(column_of(catalog, row, Anum_pg_attrdef_adbin))));
              });
  return expression != nullptr ? expression
                               : tree_in(TYPEOID, column.atttypid, Anum_pg_type_typdefaultbin);
}

enum class Partitioning : std::uint8_t { kOther, kByClassOrder, kBySuffix };

// How the table is split with regard to the class of that column.
Partitioning partitioning_of(Oid table, const char* column, Oid schema) {
  HeapTuple row = SearchSysCacheCopy1(PARTRELID, ObjectIdGetDatum(table));
  if (row == nullptr) return Partitioning::kOther;
  const auto* key = reinterpret_cast<Form_pg_partitioned_table>(GETSTRUCT(row));
  const AttrNumber number = get_attnum(table, column);
  if (key->partnatts != 1 || number == InvalidAttrNumber) return Partitioning::kOther;

  bool is_null = false;
  const auto* classes = reinterpret_cast<oidvector*>(DatumGetPointer(
      SysCacheGetAttr(PARTRELID, row, Anum_pg_partitioned_table_partclass, &is_null)));
  if (key->partstrat == PARTITION_STRATEGY_RANGE && key->partattrs.values[0] == number &&
      classes->values[0] ==
          GetSysCacheOid3(CLAAMNAMENSP, Anum_pg_opclass_oid, ObjectIdGetDatum(BTREE_AM_OID),
                          CStringGetDatum("idgen_class_ops"), ObjectIdGetDatum(schema))) {
    return Partitioning::kByClassOrder;
  }
  Node* expressions = tree_in(PARTRELID, table, Anum_pg_partitioned_table_partexprs);
  if (key->partstrat != PARTITION_STRATEGY_LIST || expressions == nullptr)
    return Partitioning::kOther;
  const OwnCall call(static_cast<Node*>(linitial(castNode(List, expressions))), schema);
  if (!call.is("right") || call.value(1) != Int32GetDatum(kClassLength))
    return Partitioning::kOther;
  Node* id = without_casts(call.argument(0));
  return IsA(id, Var) && castNode(Var, id)->varattno == number ? Partitioning::kBySuffix
                                                               : Partitioning::kOther;
}

struct Classes {
  int lowest = 0;
  int highest = kClassCount - 1;

  void narrow(Classes to) { *this = {std::max(lowest, to.lowest), std::min(highest, to.highest)}; }
};

std::optional<Id> id_at(List* bound) {
  const auto* end = linitial_node(PartitionRangeDatum, bound);
  if (end->kind != PARTITION_RANGE_DATUM_VALUE) return std::nullopt;
  return id_of(castNode(Const, end->value)->constvalue);
}

Classes classes_within(const PartitionBoundSpec& bound, Partitioning partitioning) {
  Classes classes;
  if (bound.is_default) return classes;
  if (partitioning == Partitioning::kByClassOrder) {
    if (const auto lower = id_at(bound.lowerdatums)) classes.lowest = lower->class_number;
    if (const auto upper = id_at(bound.upperdatums)) {
      classes.highest = upper->class_number - (upper->ordinal == 0 ? 1 : 0);
    }
    return classes;
  }
  std::swap(classes.lowest, classes.highest);
  for (int i = 0; i < list_length(bound.listdatums); ++i) {
    const auto* suffix = list_nth_node(Const, bound.listdatums, i);
    if (suffix->constisnull) continue;
    if (const Result<ClassNumber> number = parse_class(view_of(suffix->constvalue))) {
      classes = {std::min<int>(classes.lowest, *number), std::max<int>(classes.highest, *number)};
    }
  }
  return classes;
}

KeyedTable describe(const FormData_pg_attribute& column, Oid type, std::int32_t type_modifier,
                    Oid schema) {
  const Oid table = column.attrelid;
  const char* name = NameStr(column.attname);
  Classes classes;
  if (type_modifier >= 0) classes = {type_modifier, type_modifier};

  // Where classes are told apart by partition, a default is only one of many.
  bool holds_many = partitioning_of(table, name, schema) != Partitioning::kOther;
  for (Oid child = table, parent = InvalidOid; (parent = parent_of(child)) != InvalidOid;
       child = parent) {
    const Partitioning partitioning = partitioning_of(parent, name, schema);
    if (partitioning == Partitioning::kOther) continue;
    holds_many = true;
    if (Node* bound = tree_in(RELOID, child, Anum_pg_class_relpartbound)) {
      classes.narrow(classes_within(*castNode(PartitionBoundSpec, bound), partitioning));
    }
  }

  KeyedTable keyed{table, column.attname, type, classes.lowest, classes.highest, {}};
  if (classes.lowest == classes.highest) {
    keyed.known_class = classes.lowest;
  } else if (!holds_many) {
    keyed.known_class = analyse_default(default_of(column), schema).id_class();
  }
  return keyed;
}

}  // namespace

PallocVector<KeyedTable> list_keyed_tables() {
  const Oid schema = extension_schema();
  const Oid id_type = idgen_type();
  PallocVector<KeyedTable> tables;
  Relation indexes = table_open(IndexRelationId, AccessShareLock);
  scan_latest(indexes, [&](HeapTuple row) {
    const auto* index = reinterpret_cast<Form_pg_index>(GETSTRUCT(row));
    if (!index->indisprimary || index->indnkeyatts != 1 || index->indrelid < FirstNormalObjectId)
      return;
    HeapTuple attribute = SearchSysCacheCopyAttNum(index->indrelid, index->indkey.values[0]);
    if (attribute == nullptr || isOtherTempNamespace(get_rel_namespace(index->indrelid))) return;
    const auto* column = reinterpret_cast<Form_pg_attribute>(GETSTRUCT(attribute));
    std::int32_t type_modifier = column->atttypmod;
    const Oid type = getBaseTypeAndTypmod(column->atttypid, &type_modifier);
    if (is_citus_shard(index->indrelid)) return;
    if (type == id_type) {
      tables.push_back(describe(*column, type, type_modifier, schema));
    } else if (type == TEXTOID || type == VARCHAROID) {
      // Neither its type nor a partition's bounds tell a text key's class.
      const ColumnDefault source = analyse_default(default_of(*column), schema);
      if (!source.is_url) return;
      tables.push_back(
          {column->attrelid, column->attname, type, 0, kClassCount - 1, source.id_class()});
    }
  });
  table_close(indexes, AccessShareLock);
  std::ranges::sort(tables, {}, &KeyedTable::oid);
  for (KeyedTable& table : tables) {
    for (Oid above = table.oid; table.is_top && (above = parent_of(above)) != InvalidOid;)
      table.is_top = !std::ranges::binary_search(tables, above, {}, &KeyedTable::oid);
  }
  return tables;
}

}  // namespace idgen
