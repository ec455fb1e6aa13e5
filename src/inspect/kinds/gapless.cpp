// Gapless series. A generator's name is its series, or what the series of a numbered column with
// per columns begin with.
#include "store/gapless/gapless.hpp"

#include "inspect/findings.hpp"
#include "inspect/kinds/formatted.hpp"
#include "inspect/numbers.hpp"
#include "inspect/survey.hpp"
#include "pg/extension.hpp"
#include "pg/spi.hpp"

extern "C" {
#include "catalog/pg_inherits.h"
#include "catalog/pg_trigger.h"
}

namespace idgen {
namespace {

class GaplessSeries final : public Formatted {
 public:
  using Formatted::Formatted;

  // Of several series, the fullest in the latest period.
  std::optional<Gauge> gauge() const override {
    Serial latest;
    const auto see = [&](std::string_view /*series*/, Serial last) {
      if (std::pair(last.period, last.count) > std::pair(latest.period, latest.count))
        latest = last;
    };
    const IdColumn* column = uses().front().column;
    if (column != nullptr && column->numbering != nullptr) {
      for_each_count_of(*column->numbering, see);
    } else {
      for_each_count(name(), name(), see);
    }
    return gauge_at(latest);
  }

  bool is_usable_by(Oid role) const override { return may_draw_gapless(role); }

  // Any period may be drawn in again, also for a date ahead.
  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    find_in_periods(use, 0, found);
  }

  Verdict judge(const Highest& highest) const override {
    const Serial serial = Serial::from_value(highest.value);
    if (serial.count <= count_at({highest.part, serial.period})) return Verdict::kPassed;
    if (const auto kept = period_length_of(highest.part);
        kept && kept != name_of(length_of(serial.period))) {
      return Verdict::kOtherPeriod;
    }
    return serial.count < kLastCount ? Verdict::kBehind : Verdict::kWouldExhaust;
  }

  void plan(std::span<const Highest> behind, PallocVector<Step>& steps) const override {
    if (behind.empty()) return;
    SeriesMap<bool> planned(CurrentMemoryContext);
    for (const Highest& highest : behind) {
      const Serial serial = Serial::from_value(highest.value);
      const SeriesPeriod key{highest.part, serial.period};
      if (std::exchange(planned[key].value, true)) continue;
      steps.push_back(step_past(highest, count_at(key), serial.count));
    }
  }

  void carry_out(const Step& step) const override {
    const Serial serial = Serial::from_value(step.target.value);
    HeldCount({step.target.part, serial.period}).raise_to(serial.count);
  }
};

extern const GeneratorKind kGapless;

std::optional<GeneratorCall> call_on_series(const char* series, const char* format,
                                            const char* zone) {
  if (series == nullptr || std::strlen(series) > kMaxSeriesName) return std::nullopt;
  return with_format({&kGapless, series}, format, zone);
}

void add_numberings_and_series(std::span<const IdColumn> columns, AddUse add) {
  for (const IdColumn& column : columns) {
    const Numbering* numbering = column.numbering;
    if (numbering == nullptr) continue;
    if (const auto call = call_on_series(numbering->series, numbering->format, numbering->zone)) {
      add({*call, &column, call->format != nullptr});
    }
  }
  for_each_row("SELECT series FROM idgen_catalog.gapless_series", [&](SpiRow row) {
    add({{&kGapless, row.text(1)}});
  });
}

void check_triggers(const IdColumn& column, const Findings& findings) {
  const std::string_view series = column.numbering->series;
  List* family = find_all_inheritors(column.table, NoLock, nullptr);
  bool is_broken = false;
  StringInfo fix = makeStringInfo();
  for (int i = 0; i < list_length(family); ++i) {
    const Oid table = list_nth_oid(family, i);
    if (has_working_triggers(table, series)) continue;
    for_each_numbering_trigger(table, [&](const NumberingTrigger& trigger) {
      is_broken |= trigger.series == series;
      if (trigger.series != series || trigger.enabled == TRIGGER_FIRES_ON_ORIGIN) return;
      appendStringInfo(fix, "ALTER TABLE %s ENABLE TRIGGER %s; ", qualified_table(table),
                       quote_identifier(trigger.name));
    });
  }
  if (!is_broken) return;
  findings.error(
      column.full_name(), "a trigger that numbers the column is missing or switched off",
      fix->len > 0 ? fix->data : "-- Call idgen_stop_numbering, and then idgen_number_rows.");
}

void check_numberings(const Survey& survey, const Findings& findings) {
  for (const IdColumn& column : survey.columns()) {
    if (column.numbering == nullptr) continue;
    check_triggers(column, findings);
    if (!may_draw_gapless(column.owner)) {
      findings.error(
          column.full_name(), "the column is numbered, but its owner may not execute idgen_gapless",
          psprintf("GRANT EXECUTE ON FUNCTION %s(text, text, text, timestamptz) TO %s; -- which "
                   "lets it draw from every series",
                   qualified("idgen_gapless"),
                   quote_identifier(GetUserNameFromId(column.owner, false))));
    }
    if (column.has_value_by_default) {
      findings.error(column.full_name(), "the column is numbered, but its default fills it first",
                     psprintf("ALTER TABLE %s ALTER COLUMN %s SET DEFAULT NULL;", column.table_name,
                              quote_identifier(column.name)));
    }
  }
}

const GeneratorKind kGapless{
    .name = "gapless",
    .rank = 50,
    .values = Values::kFormatted,
    .functions = {"idgen_gapless"},
    .identify =
        [](const OwnCall& call) {
          return call_on_series(call.string(0), call.string(1), call.string(2));
        },
    .add_other_uses = add_numberings_and_series,
    .make = make_generator<GaplessSeries>,
    .check = check_numberings,
};
const ListedKind kListed(kGapless);

}  // namespace
}  // namespace idgen
