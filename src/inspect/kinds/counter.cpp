// Counters and segments. A Highest holds a value of the sequence.
#include "inspect/column_values.hpp"
#include "inspect/kinds/sequence.hpp"
#include "store/nodes/citus.hpp"

namespace idgen {
namespace {

constexpr SequenceRequest kMove{kCatchUp, SequenceUse::kCounter, ACL_NO_RIGHTS};

class Counter final : public Generator {
 public:
  using Generator::Generator;

  std::optional<Gauge> gauge() const override {
    const std::optional<SequenceState> state = inspect_sequence(call().sequence);
    if (!state) return std::nullopt;
    const Progression& values = state->values;
    const auto fraction = [&](std::int64_t maximum) {
      const std::uint64_t room = values.index_above(maximum);
      return room == 0 ? 1 : static_cast<double>(state->next) / static_cast<double>(room);
    };
    const std::int64_t last = values.value_at(values.size() - 1);
    Gauge gauge{last_passed(*state), last, 0, state->slot, ""};
    if (last <= PG_INT64_MAX - values.step() && fraction(last) > kNearlyUsed) {
      gauge.more_room = psprintf(
          "ALTER SEQUENCE %s AS bigint NO MAXVALUE; -- unless higher values are another node's",
          name());
    }
    fit_to_columns(
        gauge, PG_INT64_MAX, [](const Use& use) { return use.column->largest_number(); }, fraction);
    return gauge;
  }

  std::optional<Defect> defect() const override { return sequence_defect(call(), kMove.use); }

  bool is_usable_by(Oid role) const override { return may_draw_from(call().sequence, role); }

  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    const std::optional<SequenceState> state = inspect_sequence(call().sequence);
    if (!state || state->next >= state->values.size()) return;
    const Progression& values = state->values;
    const std::int64_t next = values.value_at(state->next);
    std::int64_t last = values.value_at(values.size() - 1);
    if (const auto end = citus_range_end(call().sequence); end && next <= *end)
      last = std::min(last, *end);
    std::optional<std::int64_t> highest = highest_in(use, values, next, last);
    // A full key may have been restarted below zero. It stays there while that leaves it more.
    if (next < 0 && highest > 0) {
      const std::optional<std::int64_t> below = highest_in(use, values, next, 0);
      if (std::min(last, use.column->largest_number()) - *highest + below.value_or(next) < 0)
        highest = below;
    }
    if (highest) found.push_back({&use, psprintf(INT64_FORMAT, *highest), *highest});
  }

  Verdict judge(const Highest& highest) const override {
    return judge_sequence(inspect_sequence(call().sequence), highest.value);
  }

  void plan(std::span<const Highest> behind, PallocVector<Step>& steps) const override {
    if (behind.empty()) return;
    if (const std::optional<SequenceState> state = inspect_sequence(call().sequence)) {
      steps.push_back(step_past(behind.front(), last_passed(*state), behind.front().value));
    }
  }

  void carry_out(const Step& step) const override {
    advance_sequence(call().sequence, kMove, step.target.value);
  }

 private:
  static std::optional<std::int64_t> highest_in(const Use& use, const Progression& values,
                                                std::int64_t from, std::int64_t to) {
    std::optional<std::int64_t> highest;
    search_numbers(*use.column, from, to, [&](std::int64_t value) -> std::optional<std::int64_t> {
      // Values between the steps belong to other nodes.
      if (values.value_at(values.index_above(value) - 1) != value) return value - 1;
      highest = std::max(highest.value_or(value), value);
      return std::nullopt;
    });
    return highest;
  }
};

const GeneratorKind kCounter{
    .name = "counter",
    .rank = 30,
    .values = Values::kNumbers,
    .functions = {"idgen_incr", "idgen_segment"},
    .identify =
        [](const OwnCall& call) {
          return call_on_sequence(kCounter, DatumGetObjectId(call.value(0).value_or(0)));
        },
    .add_other_uses = [](std::span<const IdColumn>,
                         AddUse add) { add_sequences_in_use(kCounter, kMove.use, add); },
    .make = make_generator<Counter>,
    .identify_owned = [](Oid sequence) { return call_on_sequence(kCounter, sequence); },
};
const ListedKind kListed(kCounter);

}  // namespace
}  // namespace idgen
