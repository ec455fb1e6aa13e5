#include "store/numbering/setup.hpp"

#include "core/ascii.hpp"
#include "pg/call.hpp"
#include "pg/extension.hpp"
#include "pg/roles.hpp"
#include "pg/spi.hpp"
#include "store/catalog/rights.hpp"
#include "store/nodes/citus.hpp"

extern "C" {
#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

enum Argument : int {
  kStem,
  kFormat,
  kZone,
  kDatedBy,
  kPer,
  kPrinted,
  kStartAt,
  kSealed,
  kInOrder,
  kWidestCount,
  kTriggers,
  kArgumentCount
};

struct Parts {
  const Trigger* record = nullptr;
  int for_rows = 0;
  int for_statements = 0;
  int on_replicas = 0;
};

std::span<const Trigger> triggers_of(Relation table) {
  if (table->trigdesc == nullptr) return {};
  return {table->trigdesc->triggers, static_cast<std::size_t>(table->trigdesc->numtriggers)};
}

Parts parts_of(Relation table, std::string_view stem) {
  Parts parts;
  const Oid schema = get_namespace_oid("idgen_catalog", false);
  for (const Trigger& trigger : triggers_of(table)) {
    if (trigger.tgnargs == 0 || trigger.tgargs[kStem] != stem ||
        get_func_namespace(trigger.tgfoid) != schema) {
      continue;
    }
    if (trigger.tgnargs == kArgumentCount) parts.record = &trigger;
    if (trigger.tgenabled == TRIGGER_DISABLED) continue;
    const bool is_for_rows = TRIGGER_FOR_ROW(trigger.tgtype);
    if (trigger.tgenabled != TRIGGER_FIRES_ON_REPLICA) {
      ++(is_for_rows ? parts.for_rows : parts.for_statements);
    }
    if (is_for_rows && trigger.tgenabled != TRIGGER_FIRES_ON_ORIGIN) ++parts.on_replicas;
  }
  return parts;
}

const Trigger* record_for(Relation table, AttrNumber column) {
  const Oid schema = get_namespace_oid("idgen_catalog", false);
  for (const Trigger& trigger : triggers_of(table)) {
    if (trigger.tgnargs == kArgumentCount && trigger.tgnattr > 0 && trigger.tgattr[0] == column &&
        get_func_namespace(trigger.tgfoid) == schema) {
      return &trigger;
    }
  }
  return nullptr;
}

// A child may have a series of its own.
bool covers_children(Relation table, std::string_view stem) {
  if (!table->rd_rel->relhassubclass || table->rd_rel->relkind != RELKIND_RELATION) return true;
  const Trigger* record = parts_of(table, stem).record;
  if (record == nullptr || record->tgnattr < 1) return false;
  const char* column = get_attname(RelationGetRelid(table), record->tgattr[0], false);
  List* children = find_inheritance_children(RelationGetRelid(table), NoLock);
  for (int i = 0; i < list_length(children); ++i) {
    if (get_rel_persistence(list_nth_oid(children, i)) == RELPERSISTENCE_TEMP) continue;
    Relation child = try_relation_open(list_nth_oid(children, i), AccessShareLock);
    if (child == nullptr) continue;
    const bool is_covered =
        record_for(child, get_attnum(RelationGetRelid(child), column)) != nullptr;
    relation_close(child, AccessShareLock);
    if (!is_covered) return false;
  }
  return true;
}

// "{2,3}", counted from 1. The first column is the numbered one.
std::optional<Places> read_places(std::string_view text, std::size_t limit, int column_count) {
  Places places;
  for (text = ascii::slice(text, 1); text.size() > 1;) {
    const std::size_t end = std::min(text.find_first_of(",}"), text.size());
    const int place = ascii::read_digits<int>(ascii::slice(text, 0, end)).value_or(0);
    if (place < 2 || place > column_count || places.count == limit) return std::nullopt;
    places.all[places.count++] = static_cast<std::uint8_t>(place - 1);
    text = ascii::slice(text, end + 1);
  }
  return places;
}

}  // namespace

std::optional<Setup> read_setup(Relation table, std::string_view stem) {
  // It may open other tables, and so bring news that rebuilds this one's description.
  if (!covers_children(table, stem)) return std::nullopt;
  const Oid root = table->rd_rel->relispartition
                       ? llast_oid(get_partition_ancestors(RelationGetRelid(table)))
                       : RelationGetRelid(table);
  const bool is_shard = is_citus_shard(RelationGetRelid(table));
  const Parts parts = parts_of(table, stem);
  if (parts.record == nullptr) return std::nullopt;

  const Trigger& record = *parts.record;
  const auto number = [&](Argument place) {
    return ascii::read_digits<std::int64_t>(record.tgargs[place]).value_or(0);
  };
  const auto per = read_places(record.tgargs[kPer], kMaxPerColumns, record.tgnattr);
  const auto printed = read_places(record.tgargs[kPrinted], kMaxPrintedColumns, record.tgnattr);
  const bool is_sealed = record.tgargs[kSealed][0] == 't';
  // Citus keeps the trigger against truncating on the table, and gives its shard only the others.
  const int on_citus_table = is_shard && is_sealed ? 1 : 0;
  if (parts.for_rows != number(kTriggers) / 10 ||
      (!record.tgisclone && parts.for_statements + on_citus_table != number(kTriggers) % 10) ||
      (parts.on_replicas != 0 && parts.on_replicas != parts.for_rows) || !per || !printed ||
      record.tgnattr < 1 || std::cmp_greater(record.tgnattr, kMaxSetupColumns) ||
      number(kDatedBy) > record.tgnattr || number(kStartAt) < 1) {
    return std::nullopt;
  }
  return Setup{.format = record.tgargs[kFormat],
               .zone = record.tgargs[kZone],
               .columns = {record.tgattr, static_cast<std::size_t>(record.tgnattr)},
               .dated_by = number(kDatedBy) == 0
                               ? std::nullopt
                               : std::optional(static_cast<std::size_t>(number(kDatedBy) - 1)),
               .per = *per,
               .printed = *printed,
               .start_at = number(kStartAt),
               .widest_count = number(kWidestCount),
               .is_sealed = is_sealed,
               .is_in_order = record.tgargs[kInOrder][0] == 't',
               .has_condition = record.tgqual != nullptr &&
                                std::string_view(record.tgqual).starts_with("{BOOLEXPR"),
               .owner = owner_of(record.tgisclone ? root : RelationGetRelid(table))};
}

std::string_view stem_of(Relation table, AttrNumber column) {
  const Trigger* record = record_for(table, column);
  if (record == nullptr) refuse_row("incomplete", RelationGetRelid(table));
  return pstrdup(record->tgargs[kStem]);
}

Oid gapless_function() {
  return own_function("idgen_gapless",
                      std::array<Oid, 4>{TEXTOID, TEXTOID, TEXTOID, TIMESTAMPTZOID});
}

bool may_draw_gapless(Oid role, Oid function) { return may_call(role, "application", function); }

void refuse_row(const char* problem, Oid table, std::string_view number) {
  static constexpr std::array<Oid, 3> kTypes{TEXTOID, REGCLASSOID, TEXTOID};
  constinit static Statement refuse{"SELECT idgen_catalog.refuse_row($1, $2, $3)", kTypes};
  SPI_connect();
  refuse.run(
      std::array{text_datum(problem), ObjectIdGetDatum(table), text_datum(quotable(number))});
  elog(ERROR, "the row was not refused");
  pg_unreachable();
}

}  // namespace idgen
