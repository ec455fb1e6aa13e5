#include "inspect/survey.hpp"

#include "pg/spi.hpp"
#include "store/snowflakes.hpp"

extern "C" {
#include "catalog/pg_namespace.h"
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

// Null if the sequence is gone.
const char* generator_name(const GeneratorCall& call) {
  if (call.kind == GeneratorKind::kHighLow) return "idgen_next";
  if (call.kind == GeneratorKind::kGapless) return call.series;
  if (call.kind == GeneratorKind::kSnowflake) return layout_name(call.layout);
  const char* schema = get_namespace_name(get_rel_namespace(call.sequence));
  const char* name = get_rel_name(call.sequence);
  return schema == nullptr || name == nullptr ? nullptr : quote_qualified_identifier(schema, name);
}

PallocVector<Use> list_uses(const PallocVector<IdColumn>& columns) {
  PallocVector<Use> uses;
  const auto add = [&uses](const GeneratorCall& call, const IdColumn* column = nullptr,
                           bool holds_values = false) {
    if (const char* name = generator_name(call)) uses.push_back({call, name, column, holds_values});
  };
  for (const IdColumn& column : columns) {
    if (column.is_idgen) add({}, &column, column.holds_high_low());
    for (const GeneratorCall& call : column.source.calls) {
      if (column.is_idgen && call.kind == GeneratorKind::kHighLow) continue;
      add(call, &column, column.is_traceable());
    }
  }

  add({});
  for (const Layout& layout : layouts_in_use()) {
    add({.kind = GeneratorKind::kSnowflake, .layout = layout});
  }
  for (const SlotView& view : list_slots(SlotKind::kSequence)) {
    add({.kind = view.block.serial ? GeneratorKind::kSerial : GeneratorKind::kCounter,
         .sequence = view.key.relation});
  }
  for_each_row("SELECT series FROM idgen_catalog.gapless_series",
               [&](SpiRow row) { add({.kind = GeneratorKind::kGapless, .series = row.text(1)}); });
  return uses;
}

int compare_generators(const Use& left, const Use& right) {
  const int kinds = static_cast<int>(left.call.kind) - static_cast<int>(right.call.kind);
  return kinds != 0 ? kinds : std::strcmp(left.generator, right.generator);
}

const Generator* survey_one(std::span<const Use> uses, NodeNumber node, std::span<const Use> all) {
  switch (uses.front().call.kind) {
    case GeneratorKind::kHighLow:
      return survey_high_low(uses, node);
    case GeneratorKind::kSnowflake:
      return survey_snowflake(uses, node, all);
    case GeneratorKind::kCounter:
      return survey_counter(uses, node);
    case GeneratorKind::kSerial:
      return survey_serial(uses, node);
    case GeneratorKind::kGapless:
      return survey_gapless(uses, node);
  }
  pg_unreachable();
}

}  // namespace

const char* Generator::kind_name() const {
  constexpr std::array kNames{"high-low", "snowflake", "counter", "serial", "gapless"};
  return kNames[static_cast<std::size_t>(kind())];
}

void Generator::find_number(const Use& use, std::int64_t min, std::int64_t max,
                            const char* condition, PallocVector<Highest>& found) {
  const char* query = psprintf(
      "SELECT id::bigint FROM (SELECT %s AS id FROM %s) t WHERE id BETWEEN %s AND %s AND "
      "least(greatest(id, %s), %s)::bigint %s ORDER BY t.id DESC LIMIT 1",
      use.column->number_expression(), use.column->table, sql_number(min), sql_number(max),
      sql_number(min), sql_number(max), condition);
  for_each_row(query, [&](SpiRow row) {
    found.push_back({&use, row.text(1), DatumGetInt64(row.datum(1))});
  });
}

Generators survey(const PallocVector<IdColumn>& columns) {
  const NodeState state = node_state();
  const NodeNumber node{state.copied_from.value_or(state.node.number)};

  const PallocVector<Use> uses = list_uses(columns);
  // Columns go first, in their own order.
  std::sort(uses.begin(), uses.end(), [](const Use& left, const Use& right) {
    if (const int order = compare_generators(left, right)) return order < 0;
    return left.column != nullptr && (right.column == nullptr || left.column < right.column);
  });

  Generators generators;
  for (const Use *first = uses.begin(), *end = first; first != uses.end(); first = end) {
    while (end != uses.end() && compare_generators(*first, *end) == 0) ++end;
    generators.push_back(*survey_one({first, end}, node, {uses.begin(), uses.end()}));
  }
  return generators;
}

Reading read_column(const Generator& generator, const Use& use) {
  Reading reading;
  const bool coordinator_only =
      generator.kind() == GeneratorKind::kSerial || generator.kind() == GeneratorKind::kGapless;
  if (coordinator_only && node_state().citus_worker) return reading;
  reading.error = read_as_owner(*use.column, [&] { generator.find_highest(use, reading.found); });
  return reading;
}

const char* numbering_statement() {
  int number = 0;
  const char* query = psprintf(
      "SELECT greatest((SELECT max(node) FROM idgen_catalog.node), (SELECT max(node) FROM "
      "idgen_catalog.registry), max(session / %s))::integer + 1 FROM idgen_catalog.session",
      sql_number(kSessionsPerNode));
  for_each_row(query, [&](SpiRow row) { number = DatumGetInt32(row.datum(1)); });
  // Each member of a Citus cluster gets a different suggestion.
  if (get_relname_relid("pg_dist_local_group", PG_CATALOG_NAMESPACE) != InvalidOid) {
    for_each_row("SELECT groupid FROM pg_dist_local_group",
                 [&](SpiRow row) { number += DatumGetInt32(row.datum(1)); });
  }
  return psprintf("SELECT %s(%d); -- first make sure that no other database has this number",
                  qualified("idgen_set_node"), std::min(number, kNodeCount - 1));
}

}  // namespace idgen
