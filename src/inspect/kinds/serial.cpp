// Serial numbers.
#include "inspect/kinds/formatted.hpp"
#include "inspect/kinds/sequence.hpp"

namespace idgen {
namespace {

constexpr SequenceRequest kMove{kCatchUp, SequenceUse::kSerial, ACL_NO_RIGHTS};

PeriodLength length_in(const Use& use) { return read_format(use.call.format).period_length(); }

const char* start_as_sql(Period period, const GeneratorCall& call) {
  Calendar calendar = call.format == nullptr ? Calendar{} : read_format(call.format).calendar();
  if (calendar.length != length_of(period) || calendar.length == PeriodLength::kHour) {
    calendar = {length_of(period)};
  }
  const LocalHour start = calendar.start_of(period);
  return psprintf("timestamp '%04d-%02d-%02d %02d:%02d' AT TIME ZONE %s", start.year, start.month,
                  start.day, start.hour + calendar.day_starts_minute / 60,
                  calendar.day_starts_minute % 60,
                  quote_literal_cstr(call.zone == nullptr ? "GMT" : call.zone));
}

class SerialNumbers final : public Formatted {
 public:
  using Formatted::Formatted;

  std::optional<Gauge> gauge() const override {
    const std::optional<SequenceState> state = inspect_sequence(call().sequence);
    if (!state) return std::nullopt;
    const Serial last = Serial::from_value(last_passed(*state));
    Gauge gauge = gauge_at(last);
    gauge.slot = state->slot;
    if (is_ahead(last.period) && is_date(last.period)) {
      gauge.ahead_until = start_as_sql(last.period, call());
    }
    return gauge;
  }

  std::optional<Defect> defect() const override {
    if (const auto defect = sequence_defect(call(), kMove.use)) return defect;
    const Period period = last().period;
    if (!is_ahead(period) || is_date(period)) return std::nullopt;
    return Defect{"in a period that is no date", psprintf("-- %s", kSerialValueHint)};
  }

  bool is_usable_by(Oid role) const override { return may_draw_from(call().sequence, role); }

  // Periods that ended before yesterday, in any zone, will not be drawn in again.
  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    GeneratorCall anywhere = use.call;
    anywhere.zone = nullptr;
    find_in_periods(use, period_in(anywhere, kEarliestZone - 24, length_in(use)), found);
  }

  Verdict judge(const Highest& highest) const override {
    const std::optional<SequenceState> state = inspect_sequence(call().sequence);
    const PeriodLength length = length_in(*highest.use);
    if (state && state->next != 0 &&
        length_of(Serial::from_value(last_passed(*state)).period) != length) {
      return Verdict::kOtherPeriod;
    }
    const Verdict verdict = judge_sequence(state, highest.value);
    if (verdict != Verdict::kBehind) return verdict;
    const Serial serial = Serial::from_value(highest.value);
    const GeneratorCall& call = highest.use->call;
    if (serial.period < period_in(call, kEarliestZone, length)) return Verdict::kPassedByClock;
    // Within the period that it is in, a move changes no date.
    if (serial.period >
        std::max(period_in(call, kLatestZone, length, kFarAheadMs), last().period)) {
      return Verdict::kFar;
    }
    return serial.count < kLastCount ? Verdict::kBehind : Verdict::kWouldExhaust;
  }

  FarAdvice advise_on_far(const Highest& highest) const override {
    return {
        "Its period begins over a day from now, and every number until then would bear that "
        "date. It was most likely typed in, or made with another format.",
        psprintf("SELECT setval(%s::regclass, " INT64_FORMAT "::bigint);",
                 quote_literal_cstr(name()), highest.value)};
  }

  void plan(std::span<const Highest> behind, PallocVector<Step>& steps) const override {
    if (behind.empty()) return;
    const Serial from = last();
    const Serial to = Serial::from_value(behind.front().value);
    steps.push_back(step_past(behind.front(), from.period == to.period ? from.count : 0, to.count));
  }

  void carry_out(const Step& step) const override {
    advance_sequence(call().sequence, kMove, step.target.value);
  }

 private:
  Serial last() const {
    const std::optional<SequenceState> state = inspect_sequence(call().sequence);
    return state ? Serial::from_value(last_passed(*state)) : Serial{};
  }

  bool is_ahead(Period period) const {
    return period > period_in(call(), kLatestZone, length_of(period));
  }
};

const GeneratorKind kSerial{
    .name = "serial",
    .rank = 40,
    .values = Values::kFormatted,
    .functions = {"idgen_serial"},
    .identify =
        [](const OwnCall& call) {
          const auto named = call_on_sequence(kSerial, DatumGetObjectId(call.value(0).value_or(0)));
          return named ? std::optional(with_format(*named, call.string(1), call.string(2)))
                       : std::nullopt;
        },
    .add_other_uses = [](std::span<const IdColumn>,
                         AddUse add) { add_sequences_in_use(kSerial, kMove.use, add); },
    .make = make_generator<SerialNumbers>,
};
const ListedKind kListed(kSerial);

}  // namespace
}  // namespace idgen
