// Gapless series. A generator's name is its series.
#include "store/gapless.hpp"

#include "inspect/kinds/formatted.hpp"
#include "pg/extension.hpp"
#include "pg/spi.hpp"

extern "C" {
#include "catalog/pg_type.h"
}

namespace idgen {
namespace {

class GaplessSeries final : public Formatted {
 public:
  using Formatted::Formatted;

  std::optional<Gauge> gauge() const override {
    return gauge_at(latest_count(name(), PG_INT64_MAX));
  }

  bool is_usable_by(Oid role) const override {
    return may_execute(role, "idgen_gapless",
                       std::array<Oid, 4>{TEXTOID, TEXTOID, TEXTOID, TIMESTAMPTZOID});
  }

  // Any period may be drawn in again, also for a date ahead.
  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    find_in_periods(use, 0, 49, found);
  }

  Verdict judge(const Highest& highest) const override {
    const Serial serial = Serial::from_value(highest.value);
    if (serial.count <= count_in(serial.period)) return Verdict::kPassed;
    const Serial latest = latest_count(name(), PG_INT64_MAX);
    if (latest.value() != 0 && length_of(latest.period) != length_of(serial.period)) {
      return Verdict::kOtherPeriod;
    }
    return serial.count < kLastCount ? Verdict::kBehind : Verdict::kWouldExhaust;
  }

  void plan(std::span<const Highest> behind, PallocVector<Step>& steps) const override {
    std::optional<Period> planned;
    for (const Highest& highest : behind) {
      const Serial serial = Serial::from_value(highest.value);
      if (serial.period == planned) continue;
      planned = serial.period;
      steps.push_back(step_past(highest, count_in(serial.period), serial.count));
    }
  }

  void carry_out(const Step& step) const override {
    move_count(name(), 0, Serial::from_value(step.target.value));
  }

 private:
  std::int64_t count_in(Period period) const {
    const Serial latest = latest_count(name(), period);
    return latest.period == period ? latest.count : 0;
  }
};

extern const GeneratorKind kGapless;

std::optional<GeneratorCall> identify(const OwnCall& call) {
  const char* series = call.string(0);
  if (series == nullptr || std::strlen(series) > kMaxSeriesName) return std::nullopt;
  return with_format({&kGapless, series}, call);
}

void add_every_series(std::span<const IdColumn> /*columns*/, AddUse add) {
  for_each_row("SELECT series FROM idgen_catalog.gapless_series", [&](SpiRow row) {
    add({{&kGapless, row.text(1)}});
  });
}

const GeneratorKind kGapless{
    .name = "gapless",
    .rank = 50,
    .values = Values::kFormatted,
    .functions = {"idgen_gapless"},
    .identify = identify,
    .add_other_uses = add_every_series,
    .make = make_generator<GaplessSeries>,
};
const ListedKind kListed(kGapless);

}  // namespace
}  // namespace idgen
