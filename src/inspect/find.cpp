#include "inspect/find.hpp"

#include "inspect/keyed_tables.hpp"
#include "inspect/reading/read_or_catch.hpp"
#include "inspect/reading/row_reader.hpp"
#include "inspect/reading/table_scan.hpp"
#include "pg/id_datum.hpp"
#include "store/catalog/catalog_version.hpp"

extern "C" {
#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "partitioning/partbounds.h"
#include "partitioning/partdesc.h"
#include "utils/acl.h"
#include "utils/datum.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/partcache.h"
}

namespace idgen {
namespace {

// The keyed tables that are not partitions of one, kept until any table changes.
std::span<const KeyedTable> top_tables() {
  static PallocVector<KeyedTable> tops;
  static std::uint64_t listed_at = 0;
  AcceptInvalidationMessages();
  if (const std::uint64_t version = invalidations_seen; version != listed_at) {
    listed_at = 0;
    tops.release();
    const PallocVector<KeyedTable> all = list_keyed_tables();
    MemoryContext caller = MemoryContextSwitchTo(CacheMemoryContext);
    for (const KeyedTable& table : all) {
      if (table.is_top) tops.push_back(table);
    }
    MemoryContextSwitchTo(caller);
    listed_at = version;
  }
  return {tops.begin(), tops.end()};
}

Oid partition_for(Relation table, const Key& id) {
  // A primary key holds every column of the partition key, unless it has just been dropped.
  PartitionKey key = RelationGetPartitionKey(table);
  const AttrNumber column = get_attnum(RelationGetRelid(table), id.column);
  for (int i = 0; i < key->partnatts; ++i) {
    if (column <= 0 || key->partattrs[i] != column || key->partopcintype[i] != id.value_type)
      return InvalidOid;
  }
  PartitionDesc partitions = RelationGetPartitionDesc(table, true);
  if (partitions->nparts == 0) return InvalidOid;
  PartitionBoundInfo bounds = partitions->boundinfo;
  std::array<Datum, PARTITION_MAX_KEYS> values{};
  std::array<bool, PARTITION_MAX_KEYS> nulls{};
  values.fill(id.value);

  int index = -1;
  bool equal = false;
  if (key->strategy == PARTITION_STRATEGY_HASH) {
    index = bounds->indexes[compute_partition_hash_value(key->partnatts, key->partsupfunc,
                                                         key->partcollation, values.data(),
                                                         nulls.data()) %
                            bounds->nindexes];
  } else if (key->strategy == PARTITION_STRATEGY_RANGE) {
    index =
        bounds->indexes[partition_range_datum_bsearch(key->partsupfunc, key->partcollation, bounds,
                                                      key->partnatts, values.data(), &equal) +
                        1];
  } else {
    const int place =
        partition_list_bsearch(key->partsupfunc, key->partcollation, bounds, id.value, &equal);
    if (place >= 0 && equal) index = bounds->indexes[place];
  }
  if (index < 0) index = bounds->default_index;
  return index < 0 ? InvalidOid : partitions->oids[index];
}

// Not locked: a table that the caller may not read must not hold it up.
bool may_select(Oid table, const char* column) {
  const Oid schema = get_rel_namespace(table);
  const AttrNumber number = get_attnum(table, column);
  if (schema == InvalidOid || number == InvalidAttrNumber) return false;
  const Datum may_use_schema =
      DirectFunctionCall2(has_schema_privilege_id, ObjectIdGetDatum(schema), text_datum("USAGE"));
  return DatumGetBool(may_use_schema) && may_select_column(GetUserId(), table, number);
}

class Search {
 public:
  explicit Search(Id id) : id_(id) {}

  const PallocVector<FoundRow>& found() const { return found_; }

  // A text key may have been given either spelling.
  void ask(const KeyedTable& table) {
    const char* column = NameStr(table.column);
    if (table.type != TEXTOID && table.type != VARCHAROID) {
      ask(table.oid, {column, table.type, table.type, id_datum(id_)});
      return;
    }
    ask(table.oid, {column, table.type, TEXTOID, id_text_datum(id_, Fill::kZero)});
    if (print_id(id_) != print_id(id_, Fill::kZero))
      ask(table.oid, {column, table.type, TEXTOID, id_text_datum(id_, Fill::kHash)});
  }

 private:
  // A partition's rows are read with the rights of `through`: the first table on the way down to it
  // that the caller may read, as a SELECT from that one would.
  void ask(Oid oid, const Key& key, Relation through = nullptr) {
    CHECK_FOR_INTERRUPTS();
    const bool is_partitioned = get_rel_relkind(oid) == RELKIND_PARTITIONED_TABLE;
    const bool opens_the_way = through == nullptr && may_select(oid, key.column);
    if (through == nullptr && !opens_the_way && !is_partitioned) return;
    Relation table = try_relation_open(oid, AccessShareLock);
    if (table == nullptr) return;
    if (opens_the_way) through = table;

    if (table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE) {
      if (const Oid partition = partition_for(table, key)) ask(partition, key, through);
    } else if (through != nullptr) {
      read_rows(table, through, key, [&](const Row& row) {
        const Datum data = jsonb_of_row(row);
        MemoryContext inner = MemoryContextSwitchTo(results_);
        found_.push_back({oid, datumCopy(data, false, -1)});
        MemoryContextSwitchTo(inner);
      });
    }
    relation_close(table, AccessShareLock);
  }

  Id id_;
  MemoryContext results_ = CurrentMemoryContext;
  PallocVector<FoundRow> found_;
};

}  // namespace

PallocVector<FoundRow> find_rows(Id id) {
  Search search(id);
  // A default only says what a table mostly holds, so those with another are asked last.
  for (const bool expected : {true, false}) {
    // Copied, since a policy may search too.
    PallocVector<KeyedTable> tables;
    for (const KeyedTable& table : top_tables()) {
      if (id.class_number >= table.lowest_class && id.class_number <= table.highest_class &&
          (table.known_class.value_or(id.class_number) == id.class_number) == expected) {
        tables.push_back(table);
      }
    }
    if (tables.empty()) continue;
    ErrorData* error = read_or_catch([&] {
      for (const KeyedTable& table : tables) search.ask(table);
    });
    if (error != nullptr) ReThrowError(error);
    if (!search.found().empty()) break;
  }
  return search.found();
}

}  // namespace idgen
