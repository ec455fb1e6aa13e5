// idgen_number_rows and idgen_stop_numbering.
#include "inspect/numbers.hpp"
#include "pg/condition.hpp"
#include "pg/extension.hpp"
#include "pg/formats.hpp"
#include "pg/table_argument.hpp"
#include "store/nodes/node.hpp"
#include "store/numbering/numbered_column.hpp"

extern "C" {
#include "access/relation.h"
#include "access/sysattr.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

constexpr std::size_t kMaxCondition = 8192;

const char* string_argument(FunctionCallInfo fcinfo, int index, const char* what,
                            std::size_t max_bytes) {
  const std::string_view text = text_argument(fcinfo, index, what, max_bytes);
  return pnstrdup(text.data(), text.size());
}

void read_per_columns(Oid table, Datum names, Numbering& numbering) {
  ArrayIterator iterator = array_create_iterator(DatumGetArrayTypeP(names), 0, nullptr);
  Datum name = 0;
  bool is_null = false;
  while (array_iterate(iterator, &name, &is_null)) {
    if (is_null) report_null("a column in per");
    if (numbering.per_count == kMaxPerColumns) {
      ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
              errmsg("per cannot have more than %zu columns", kMaxPerColumns));
    }
    const AttrNumber column = column_named(table, name);
    if (column == numbering.column) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("the numbered column cannot be in per"));
    }
    numbering.per_columns[numbering.per_count++] = column;
  }
}

void require_free_column(Relation table, const char* name) {
  const AttrNumber column = get_attnum(RelationGetRelid(table), name);
  if (find_numbering(RelationGetRelid(table), column)) {
    ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
            errmsg("column \"%s\" of table \"%s\" is already numbered", name,
                   RelationGetRelationName(table)),
            errhint("Call idgen_stop_numbering first."));
  }
  // It would pass for a number that the row brings.
  if (has_value_by_default(table, column)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("column \"%s\" of table \"%s\" already gets its values in another way", name,
                   RelationGetRelationName(table)),
            errhint("Drop its default, identity or generation expression first."));
  }
  if (has_partition_attrs(table, bms_make_singleton(column - FirstLowInvalidHeapAttributeNumber),
                          nullptr)) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot number column \"%s\", by which table \"%s\" is partitioned", name,
                   RelationGetRelationName(table)));
  }
}

// Also keeps writers out of all partitions, as CREATE TRIGGER will.
void require_free_in_partitions(Relation table, const char* name) {
  require_free_column(table, name);
  if (table->rd_rel->relkind != RELKIND_PARTITIONED_TABLE) return;
  List* family = find_all_inheritors(RelationGetRelid(table), ShareRowExclusiveLock, nullptr);
  for (int i = 1; i < list_length(family); ++i) {
    Relation partition = relation_open(list_nth_oid(family, i), NoLock);
    require_free_column(partition, name);
    relation_close(partition, NoLock);
  }
}

void require_drawing(Relation table) {
  if (!may_draw_gapless(GetUserId())) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FUNCTION, "idgen_gapless");
  }
  if (!may_draw_gapless(table->rd_rel->relowner)) {
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
            errmsg("the owner of table \"%s\" may not execute idgen_gapless",
                   RelationGetRelationName(table)),
            errhint("Grant EXECUTE on that function to \"%s\".",
                    GetUserNameFromId(table->rd_rel->relowner, false)));
  }
}

// Of one table, or of any.
bool numbers_a_column(Oid table, std::string_view series) {
  bool found = false;
  for_each_numbering_trigger(table,
                             [&](const auto& trigger) { found |= trigger.series == series; });
  return found;
}

// Empty if none of its series has a count.
std::optional<PeriodLength> kept_length(const Numbering& numbering) {
  std::optional<PeriodLength> length;
  for_each_count_of(numbering, [&](auto, Serial last) { length = length_of(last.period); });
  return length;
}

// A column with numbers goes on with the series that last had its name, if it can. An empty one
// belongs to a new table, which starts at 1.
const char* choose_series(Oid table, Numbering numbering, PeriodLength length) {
  const char* stem = psprintf("%s.%s", qualified_table(table),
                              quote_identifier(get_attname(table, numbering.column, false)));
  const char* earlier = nullptr;
  for (int n = 1;; ++n) {
    numbering.series = n == 1 ? stem : psprintf("%s_%d", stem, n);
    const std::optional<PeriodLength> kept = kept_length(numbering);
    const bool is_in_use = numbers_a_column(InvalidOid, numbering.series);
    if (!kept && !is_in_use) break;
    earlier = !is_in_use && kept == length ? numbering.series : nullptr;
  }
  return earlier != nullptr && holds_text(numbered_id_column(table, numbering)) ? earlier
                                                                                : numbering.series;
}

void require_series(Oid table, const Numbering& numbering, PeriodLength length) {
  if (numbers_a_column(table, numbering.series)) {
    ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
            errmsg("%s already numbers a column of table \"%s\"", series_title(numbering.series),
                   get_rel_name(table)));
  }
  if (const auto kept = kept_length(numbering); kept && kept != length) {
    report_other_period(series_title(numbering.series), name_of(*kept), length);
  }
}

// Today's first number shows whether an integer column is wide enough.
void try_printing(NumberedColumn column) {
  if (!is_integer_type(column.column().type)) return;
  column.set_date({TimestampTzGetDatum(GetCurrentTimestamp()), TIMESTAMPTZOID},
                  node_state().own_or_original().number_or_zero());
  column.print(1);
}

void go_on_from_rows(Oid table, const Numbering& numbering) {
  const IdColumn column = numbered_id_column(table, numbering);
  const NumberSource source{column, numbering.series, numbering.format};
  bool found = false;
  read_numbers(source, [&](std::string_view series, Serial serial) {
    HeldCount({series, serial.period}).raise_to(serial.count);
    found = true;
  });
  if (!found) warn_if_nothing_matches(source);
}

}  // namespace

IDGEN_FUNCTION(idgen_number_rows) {
  require_writable("idgen_number_rows()");
  Relation relation = open_own_table(fcinfo, 0, ShareRowExclusiveLock);
  const Oid table = RelationGetRelid(relation);
  require_drawing(relation);

  Numbering numbering{
      .series = PG_ARGISNULL(7) ? "" : string_argument(fcinfo, 7, "series name", kMaxSeriesName),
      .format = string_argument(fcinfo, 2, "format", SerialFormat::kMaxLength),
      .zone = string_argument(fcinfo, 3, "zone", TZ_STRLEN_MAX),
      .column = column_named(table, required_argument(fcinfo, 1, "col"))};
  if (!PG_ARGISNULL(4)) read_per_columns(table, PG_GETARG_DATUM(4), numbering);
  if (!PG_ARGISNULL(5)) numbering.dated_by = column_named(table, PG_GETARG_DATUM(5));
  Node* condition =
      PG_ARGISNULL(6)
          ? nullptr
          : parse_condition(relation, string_argument(fcinfo, 6, "only_when", kMaxCondition));
  const NumberedColumn column(relation, numbering);
  require_free_in_partitions(relation, column.name());
  try_printing(column);

  const PeriodLength length = read_format(numbering.format).period_length();
  if (PG_ARGISNULL(7)) numbering.series = choose_series(table, numbering, length);
  require_series(table, numbering, length);
  create_numbering_triggers(relation, numbering, condition);
  relation_close(relation, NoLock);
  go_on_from_rows(table, numbering);
  PG_RETURN_VOID();
}

IDGEN_FUNCTION(idgen_stop_numbering) {
  require_writable("idgen_stop_numbering()");
  Relation relation = open_own_table(fcinfo, 0, AccessExclusiveLock);
  const Oid table = RelationGetRelid(relation);
  relation_close(relation, NoLock);
  const AttrNumber column = column_named(table, required_argument(fcinfo, 1, "col"));

  const char* series = nullptr;
  for_each_numbering_trigger(table, [&](const NumberingTrigger& trigger) {
    if (trigger.column == column) series = trigger.series;
  });
  if (series == nullptr) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
            errmsg("column \"%s\" of table \"%s\" is not numbered",
                   get_attname(table, column, false), get_rel_name(table)));
  }
  drop_numbering_triggers(table, series);
  PG_RETURN_VOID();
}

}  // namespace idgen
