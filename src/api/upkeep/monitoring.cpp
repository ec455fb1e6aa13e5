// idgen_status, and the findings of idgen_check that need the generators' state.
#include "inspect/survey.hpp"
#include "pg/call.hpp"
#include "pg/spi.hpp"
#include "store/snowflakes.hpp"

namespace idgen {
namespace {

class Findings {
 public:
  explicit Findings(FunctionCallInfo fcinfo) : rows_(fcinfo) {}

  void error(const char* object, const char* problem, const char* fix) const {
    add("error", object, problem, fix);
  }
  void warning(const char* object, const char* problem, const char* fix) const {
    add("warning", object, problem, fix);
  }

  void add(std::string_view severity, const char* object, const char* problem,
           std::string_view fix) const {
    rows_.add({text_datum(severity), text_datum(object), text_datum(problem),
               text_datum(fix.substr(0, fix.find_last_not_of(' ') + 1))});
  }

 private:
  RowSet rows_;
};

// Stored time never goes back, so the clock must come to it.
const char* waiting_statement(const char* moment) {
  return psprintf("SELECT pg_sleep_until(%s); -- or, if the server's clock is slow, correct it",
                  moment);
}

void check_clock(const Findings& findings) {
  const std::int64_t mark = snowflake_mark_ms();
  const std::int64_t lead = mark - wall_ms();
  if (lead <= kUsualLeadMs) return;
  findings.warning(
      "idgen_catalog.clock",
      psprintf("the snowflakes' stored clock is " INT64_FORMAT " s ahead of the real one",
               lead / 1000),
      waiting_statement(psprintf("to_timestamp(" INT64_FORMAT ")", mark / 1000)));
}

void check_gauge(const Findings& findings, const Generator& generator, const Gauge& gauge) {
  if (gauge.used_fraction > kNearlyUsed && gauge.more_room != nullptr) {
    findings.add(
        gauge.used_fraction < 1 ? "warning" : "error", generator.name(),
        psprintf("%s is %d%% used: at " INT64_FORMAT " of " INT64_FORMAT, generator.title(),
                 static_cast<int>(gauge.used_fraction * 100), gauge.position, gauge.maximum),
        *gauge.more_room != '\0' ? gauge.more_room : "-- Give new rows ids of another generator.");
  }
  if (gauge.ahead_until != nullptr) {
    findings.warning(generator.name(),
                     psprintf("the stored period of %s is ahead of the clock", generator.title()),
                     waiting_statement(gauge.ahead_until));
  }
}

void check_column(const Findings& findings, const Generator& generator, const Use& use) {
  const IdColumn& column = *use.column;
  const Reading reading = read_column(generator, use);
  if (reading.error != nullptr) {
    findings.warning(
        column.full_name(),
        psprintf("the table's owner cannot read the column: %s", reading.error->message),
        psprintf("SET ROLE %s; SELECT %s FROM %s LIMIT 1; -- shows what to mend",
                 quote_identifier(GetUserNameFromId(column.owner, false)), column.name,
                 column.table));
    return;
  }
  // The id stays out of the finding: a monitoring role may not read the table, nor unmask.
  for (const Highest& highest : reading.found) {
    const Standing standing = generator.standing(highest);
    if (standing == Standing::kPassed || standing == Standing::kPassedByClock) continue;
    const char* obstacle = obstacle_in(standing);
    const char* problem = psprintf("%s is behind the column's data", generator.title());
    const char* fix = psprintf("SELECT * FROM %s(%s);", qualified("idgen_catch_up"),
                               quote_literal_cstr(column.table));
    if (obstacle != nullptr) {
      problem = psprintf("%s and cannot pass it: %s", problem, obstacle);
      fix = psprintf("%s -- names the id to correct", fix);
    }
    findings.error(column.full_name(), problem, fix);
    return;
  }
}

}  // namespace

IDGEN_FUNCTION(idgen_list_generators) {
  const RowSet rows(fcinfo);
  SPI_connect();
  for (const Generator& generator : survey(list_id_columns(InvalidOid))) {
    const std::optional<Gauge> gauge = generator.gauge();
    if (!gauge) continue;
    const std::optional<SlotView>& slot = gauge->slot;
    rows.add({text_datum(generator.kind_name()), text_datum(generator.name()),
              Int64GetDatum(gauge->position), Int64GetDatum(gauge->maximum),
              Float8GetDatum(gauge->used_fraction),
              slot ? std::optional(UInt64GetDatum(slot->block.size)) : std::nullopt,
              UInt64GetDatum(slot ? slot->block.refills : 0),
              UInt64GetDatum(slot ? slot->slot->waits.load() : 0)});
  }
  SPI_finish();
  return 0;
}

IDGEN_FUNCTION(idgen_check) {
  const Findings findings(fcinfo);
  SPI_connect();
  const NodeState state = node_state();
  const char* query =
      psprintf("SELECT * FROM idgen_catalog.check_setup(%s::integer, %s, %s, %s::text)",
               state.copied_from ? sql_number(*state.copied_from) : "NULL",
               state.node.is_numbered() ? "true" : "false", state.citus_worker ? "true" : "false",
               quote_literal_cstr(numbering_statement()));
  for_each_row(
      query, [&](SpiRow row) { findings.add(row.text(1), row.text(2), row.text(3), row.text(4)); });
  check_clock(findings);

  for (const Generator& generator : survey(list_id_columns(InvalidOid))) {
    if (const char* repair = generator.uses().front().column ? generator.repair() : nullptr) {
      findings.error(generator.name(),
                     psprintf("%s cannot be drawn from with its options", generator.title()),
                     repair);
      continue;
    }
    if (const auto gauge = generator.gauge()) check_gauge(findings, generator, *gauge);
    // Until a copy has its number, nobody knows which ids are its own.
    if (state.copied_from) continue;
    for (const Use& use : generator.uses()) {
      if (use.holds_values && generator.is_usable_by(use.column->owner)) {
        check_column(findings, generator, use);
      }
    }
  }
  SPI_finish();
  return 0;
}

}  // namespace idgen
