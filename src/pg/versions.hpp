// Everything that differs from PostgreSQL 14 to 19. Included by pg/server.hpp.
#pragma once

extern "C" {
#include "access/genam.h"
#include "access/tableam.h"
#include "commands/extension.h"
#include "parser/parse_node.h"
#include "utils/sortsupport.h"
#include "utils/syscache.h"
}

#define IDGEN_HAS_DSM_REGISTRY (PG_VERSION_NUM >= 170000)

#if PG_VERSION_NUM < 160000
// Soft errors begin in 16.
#define errsave(context, ...)    \
  do {                           \
    (void)(context);             \
    ereport(ERROR, __VA_ARGS__); \
  } while (0)
#endif

namespace idgen {

inline LocalTransactionId current_local_transaction() {
#if PG_VERSION_NUM >= 170000
  return MyProc->vxid.lxid;
#else
  return MyProc->lxid;
#endif
}

// A buffer's state has 64 bits from 19.
inline uint32 read_atomic(pg_atomic_uint32* word) { return pg_atomic_read_u32(word); }
inline uint64 read_atomic(pg_atomic_uint64* word) { return pg_atomic_read_u64(word); }

// Not during recovery.
inline TimeLineID current_timeline() {
#if PG_VERSION_NUM >= 150000
  return GetWALInsertionTimeLine();
#else
  return ThisTimeLineID;
#endif
}

inline bool rewritten_in_this_transaction(Relation relation) {
#if PG_VERSION_NUM >= 160000
  return relation->rd_firstRelfilelocatorSubid != InvalidSubTransactionId;
#else
  return relation->rd_firstRelfilenodeSubid != InvalidSubTransactionId;
#endif
}

inline IndexScanDesc begin_index_scan(Relation table, Relation index, Snapshot snapshot, int keys) {
#if PG_VERSION_NUM >= 190000
  return index_beginscan(table, index, snapshot, nullptr, keys, 0, SO_NONE);
#elif PG_VERSION_NUM >= 180000
  return index_beginscan(table, index, snapshot, nullptr, keys, 0);
#else
  return index_beginscan(table, index, snapshot, keys, 0);
#endif
}

inline TableScanDesc begin_table_scan(Relation table, Snapshot snapshot) {
#if PG_VERSION_NUM >= 190000
  return table_beginscan(table, snapshot, 0, nullptr, SO_NONE);
#else
  return table_beginscan(table, snapshot, 0, nullptr);
#endif
}

TM_Result delete_heap_tuple(Relation table, ItemPointerData row, bool wait);

PlannedStmt* plan_query(Query* query, const char* text, int cursor_options);

inline Oid primary_key_of(Relation table) {
#if PG_VERSION_NUM >= 180000
  return RelationGetPrimaryKeyIndex(table, false);
#else
  return RelationGetPrimaryKeyIndex(table);
#endif
}

inline void take_range_table(Query* query, const ParseState* parser) {
  query->rtable = parser->p_rtable;
#if PG_VERSION_NUM >= 160000
  query->rteperminfos = parser->p_rteperminfos;
#endif
}

// Empty for NULL. From 18 a generated column may have to be computed, by built-in functions only.
std::optional<Datum> column_in(Relation table, TupleTableSlot* row, AttrNumber column);

// Converts to the server's type for a walker, which has no parameters before 16.
struct Walker {
  bool (*function)(Node*, void*);

  template <class Function>
  operator Function*() const {
    return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(function));
  }
};

#if PG_VERSION_NUM < 160000
Oid get_extension_schema(Oid extension);
#endif

#if PG_VERSION_NUM < 150000
inline constexpr bits32 MAT_SRF_BLESS = 2;
void InitMaterializedSRF(FunctionCallInfo fcinfo, bits32 flags);

inline int ssup_datum_unsigned_cmp(Datum left, Datum right, SortSupport /*support*/) {
  return left < right ? -1 : static_cast<int>(left > right);
}
#endif

}  // namespace idgen
