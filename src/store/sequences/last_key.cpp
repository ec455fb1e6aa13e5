#include "store/sequences/last_key.hpp"

#include "pg/roles.hpp"
#include "store/catalog/catalog.hpp"
#include "store/catalog/catalog_version.hpp"
#include "store/catalog/durability.hpp"
#include "store/sequences/sequence_mark.hpp"

extern "C" {
#include "access/relation.h"
#include "access/sysattr.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/partition.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_inherits.h"
#include "commands/sequence.h"
#include "executor/executor.h"
#include "storage/bufmgr.h"
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

ExecutorFinish_hook_type next_hook = nullptr;

// Spares all other statements the look at drawn_keys.
bool may_have_keys = false;

struct Spare {
  Oid sequence = InvalidOid;
  std::int64_t step = 1;  // a script may have altered all of a database's sequences
};

Spare find_spare() {
  const Oid sequence = find_catalog_relation("last_key");
  // Whoever can drop the extension could make a relation of that name.
  if (sequence == InvalidOid || !superuser_arg(owner_of(sequence))) return {};
  const auto definition = read_definition(sequence);
  return definition ? Spare{sequence, definition->options.seqincrement} : Spare{};
}

Spare spare() {
  static Spare found;
  static std::uint64_t as_of = 0;
  if (const std::uint64_t seen = invalidations_seen; as_of != seen) {
    found = find_spare();
    as_of = seen;
  }
  return found;
}

// With no WAL, and so with no wait while the page is locked: the value need outlive nothing.
void write_page(Buffer buffer, FormData_pg_sequence_data data) {
  LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
  std::memcpy(const_cast<char*>(tuple_data(buffer, FirstOffsetNumber).data()), &data,
              offsetof(FormData_pg_sequence_data, is_called) + sizeof(bool));
  LockBuffer(buffer, BUFFER_LOCK_UNLOCK);
}

// What makes nextval give `value`. It logs nothing if it has been called and has a log_cnt left.
FormData_pg_sequence_data just_before(std::int64_t value) {
  std::int64_t before = 0;
  if (__builtin_sub_overflow(value, spare().step, &before)) return {value, 0, false};
  return {before, PG_INT32_MAX, true};
}

// Only nextval reaches what lastval() reads. Another connection may come between.
void set_lastval(std::int64_t value) {
  const Oid oid = spare().sequence;
  Relation sequence = oid == InvalidOid ? nullptr : try_relation_open(oid, RowExclusiveLock);
  if (sequence == nullptr) return;
  const Buffer buffer = ReadBuffer(sequence, 0);
  // Anyone may read the sequence, also on a standby, and its first nextval after a checkpoint logs.
  constexpr FormData_pg_sequence_data kBlank{1, 0, false};
  if (PageGetLSN(BufferGetPage(buffer)) <= GetRedoRecPtr()) nextval_internal(oid, false);
  const FormData_pg_sequence_data before = just_before(value);
  do {
    CHECK_FOR_INTERRUPTS();
    write_page(buffer, before);
  } while (nextval_internal(oid, false) != value);
  write_page(buffer, kBlank);
  ReleaseBuffer(buffer);
  relation_close(sequence, NoLock);
}

bool inherits_from(Relation child, Oid table) {
  const Oid type = get_rel_type_id(table);
  return type != InvalidOid && has_subclass(table) && has_superclass(RelationGetRelid(child)) &&
         typeInheritsFrom(child->rd_rel->reltype, type);
}

bool inserts_into(const QueryDesc& query, Oid table) {
  if (query.operation == CMD_UPDATE || query.operation == CMD_DELETE) return false;
  const List* targets = query.estate->es_opened_result_relations;
  for (int i = 0; i < list_length(targets); ++i) {
    Relation target = static_cast<ResultRelInfo*>(list_nth(targets, i))->ri_RelationDesc;
    const Oid oid = RelationGetRelid(target);
    if (oid == table ||
        (target->rd_rel->relispartition ? list_member_oid(get_partition_ancestors(oid), table)
                                        : inherits_from(target, table))) {
      return true;
    }
  }
  return false;
}

void publish_key(const QueryDesc& query) {
  bool has_keys = false;
  for (DrawnKey& key : drawn_keys) {
    if (key.table == InvalidOid) continue;
    if (inserts_into(query, key.table)) {
      set_lastval(std::exchange(key, {}).value);
      return;
    }
    has_keys = true;
  }
  may_have_keys = has_keys;
}

// First for the AFTER triggers, then for an insert in a WITH whose rows nobody read.
void finish_statement(QueryDesc* query) {
  if (may_have_keys) publish_key(*query);
  (next_hook != nullptr ? next_hook : standard_ExecutorFinish)(query);
  if (query->plannedstmt->hasModifyingCTE) publish_key(*query);
}

}  // namespace

void put_first(Oid table) {
  // In place of its earlier key, or else of a free place or the oldest key.
  auto* place = std::ranges::find(drawn_keys, table, &DrawnKey::table);
  if (place == drawn_keys.end()) {
    place = std::ranges::find(drawn_keys.begin(), place - 1, InvalidOid, &DrawnKey::table);
  }
  std::rotate(drawn_keys.begin(), place, place + 1);
  drawn_keys[0].table = table;
  may_have_keys = true;
}

Oid table_keyed_by(Oid sequence) {
  Oid table = InvalidOid;
  int32 column = 0;
  if (!sequenceIsOwned(sequence, DEPENDENCY_AUTO, &table, &column) &&
      !sequenceIsOwned(sequence, DEPENDENCY_INTERNAL, &table, &column)) {
    return InvalidOid;
  }
  Oid constraint = InvalidOid;
  const Bitmapset* key = get_primary_key_attnos(table, true, &constraint);
  return key == nullptr || bms_is_member(column - FirstLowInvalidHeapAttributeNumber, key)
             ? table
             : InvalidOid;
}

void watch_inserts() { next_hook = std::exchange(ExecutorFinish_hook, finish_statement); }

}  // namespace idgen
