#include "inspect/holes.hpp"

#include "inspect/numbers.hpp"
#include "inspect/reading/table_scan.hpp"
#include "store/gapless/gapless.hpp"

extern "C" {
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/tuplesort.h"
}

namespace idgen {
namespace {

// A plain gapless default counts as a numbering with no per columns.
std::optional<Numbering> numbering_of(const IdColumn& column) {
  if (column.numbering != nullptr) return *column.numbering;
  if (!column.is_traceable()) return std::nullopt;
  const GeneratorCall& call = *column.source.calls.begin();
  if (call.kind->functions[0] != "idgen_gapless") return std::nullopt;
  return Numbering{.series = call.name, .format = call.format};
}

// Rows that the caller cannot see would pass for holes, or show through them.
void require_all_rows(const IdColumn& column) {
  const auto require_column = [&](const char* name) {
    if (!may_select_column(GetUserId(), column.table, get_attnum(column.table, name))) {
      aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, get_rel_name(column.table));
    }
  };
  require_column(column.name);
  for (const Companion& companion : column.companions) require_column(companion.name);
  if (check_enable_rls(column.table, InvalidOid, true) == RLS_ENABLED) {
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
            errmsg("cannot find holes in table %s under row-level security", column.table_name),
            errhint("Use a role that its policies do not apply to."));
  }
}

std::pair<IdColumn, Numbering> named_column(Oid table, AttrNumber number) {
  const char* name = get_attname(table, number, false);
  for (const IdColumn& column : list_id_columns(table)) {
    if (column.table != table || std::strcmp(column.name, name) != 0) continue;
    if (const auto numbering = numbering_of(column)) return {column, *numbering};
  }
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("column \"%s\" of table \"%s\" has no gapless numbers", name, get_rel_name(table)),
          errdetail("It is not numbered, and its default is no plain call of idgen_gapless with "
                    "constant arguments."));
  pg_unreachable();
}

// All counts in one line: each period of each series has a stretch of kCountsPerPeriod.
class NumberLine {
 public:
  explicit NumberLine(const Numbering& numbering) {
    for_each_count_of(numbering, [&](std::string_view series, Serial last) {
      auto& entry = stretches_[{series, last.period}];
      entry.value = {static_cast<std::int64_t>(in_order_.size()) * kCountsPerPeriod,
                     std::min(last.count, kLastCount)};
      in_order_.push_back(&entry);
    });
  }

  void mark(std::string_view series, Serial serial) const {
    const auto* entry = stretches_.find({series, serial.period});
    if (entry == nullptr || serial.count > entry->value.last) return;
    tuplesort_putdatum(marks_, Int64GetDatum(entry->value.start + serial.count), false);
  }

  void for_each_gap(FunctionRef<void(SeriesPeriod, std::int64_t, std::int64_t)> visit) const {
    tuplesort_performsort(marks_);
    std::int64_t mark = next_mark();
    for (const auto* entry : in_order_) {
      const auto [start, last] = entry->value;
      std::int64_t expected = 1;
      for (; mark - start <= last; mark = next_mark()) {
        if (mark - start > expected) visit(entry->key, expected, mark - start - 1);
        expected = mark - start + 1;
      }
      if (expected <= last) visit(entry->key, expected, last);
    }
    tuplesort_end(marks_);
  }

 private:
  struct Stretch {
    std::int64_t start;
    std::int64_t last;
  };

  std::int64_t next_mark() const {
    const std::optional<Datum> mark = next_sorted_datum(marks_);
    return mark ? DatumGetInt64(*mark) : PG_INT64_MAX;
  }

  SeriesMap<Stretch> stretches_{CurrentMemoryContext};
  PallocVector<const SeriesMap<Stretch>::Entry*> in_order_;
  Tuplesortstate* marks_ =
      tuplesort_begin_datum(INT8OID, Int8LessOperator, InvalidOid, false, work_mem, nullptr, {});
};

}  // namespace

void find_holes(
    Oid table, AttrNumber column,
    FunctionRef<void(SeriesPeriod where, std::int64_t first, std::int64_t last)> visit) {
  LockRelationOid(table, AccessShareLock);
  const auto [named, numbering] = named_column(table, column);
  require_all_rows(named);
  // Otherwise a default would show anyone the count of any series.
  if (!may_draw_gapless(named.owner) && !may_draw_gapless(GetUserId())) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FUNCTION, "idgen_gapless");
  }

  // The counts are read first, so that a number drawn meanwhile is no hole.
  const NumberLine line(numbering);
  const auto mark_numbers_in = [&line](const IdColumn& source, const Numbering& own) {
    read_numbers({source, own.series, own.format},
                 [&line](std::string_view series, Serial serial) { line.mark(series, serial); });
  };
  mark_numbers_in(named, numbering);

  // Tables can share a series. Only a role that can draw from it may fill its holes.
  for (const IdColumn& other : list_id_columns(InvalidOid)) {
    const std::optional<Numbering> own = numbering_of(other);
    if (!own || std::strcmp(own->series, numbering.series) != 0 || !may_draw_gapless(other.owner) ||
        (other.table == table && std::strcmp(other.name, named.name) == 0)) {
      continue;
    }
    require_all_rows(other);
    mark_numbers_in(other, *own);
  }
  line.for_each_gap(visit);
}

}  // namespace idgen
