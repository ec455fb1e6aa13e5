// Gapless series. A generator's name is its series, or what the series of a numbered column with
// per columns begin with.
#include "store/gapless/gapless.hpp"

#include "inspect/findings.hpp"
#include "inspect/kinds/formatted.hpp"
#include "inspect/numbers.hpp"
#include "inspect/survey.hpp"
#include "pg/spi.hpp"
#include "store/numbering/row_format.hpp"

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
    // A period that has not begun has as much room as the next will.
    const char* format = call().format;
    if (latest.period == 0 && format != nullptr) {
      latest.period = period_in(call(), kEarliestZone, RowFormat(format).format().period_length());
    }
    return gauge_at(latest);
  }

  std::int64_t highest_count(Period period) const override { return last_gapless_count(period); }

  bool stands_for_several() const override {
    return std::ranges::all_of(uses(), [](const Use& use) {
      return use.column != nullptr && use.column->numbering != nullptr &&
             use.column->numbering->per_count > 0;
    });
  }

  bool is_usable_by(Oid role) const override { return may_draw_gapless(role); }

  // Any period may be drawn in again, also for a date ahead.
  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    find_in_periods(use, 0, found);
  }

  Verdict judge(const Highest& highest) const override {
    const Serial serial = serial_in(highest);
    if (serial.count <= count_at({highest.part, serial.period})) return Verdict::kPassed;
    if (const auto kept = period_length_of(highest.part);
        kept && kept != name_of(length_of(serial.period))) {
      return Verdict::kOtherPeriod;
    }
    return serial.count < highest_count(serial.period) ? Verdict::kBehind : Verdict::kWouldExhaust;
  }

  void plan(std::span<const Highest> behind, PallocVector<Step>& steps) const override {
    if (behind.empty()) return;
    SeriesMap<bool> planned(CurrentMemoryContext);
    for (const Highest& highest : behind) {
      const Serial serial = serial_in(highest);
      const SeriesPeriod key{highest.part, serial.period};
      if (std::exchange(planned[key].value, true)) continue;
      steps.push_back(step_past(highest, count_at(key), serial.count));
    }
  }

  void carry_out(const Step& step) const override {
    const Serial serial = serial_in(step.target);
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

void check_numberings(const Survey& /*survey*/, const Findings& findings) {
  findings.add_rows_of("SELECT * FROM idgen_catalog.check_numbering()");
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
