// Counters in the survey.
#include "inspect/sequence.hpp"
#include "pg/spi.hpp"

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
      gauge.more_room = psprintf("ALTER SEQUENCE %s AS bigint NO MAXVALUE; ", name());
    }
    heed_columns(
        gauge, [](const Use& use) { return use.column->largest_number(); }, fraction);
    return gauge;
  }

  const char* repair() const override { return sequence_repair(call().sequence, kMove.use); }
  bool is_usable_by(Oid role) const override { return may_draw_from(call().sequence, role); }

  // Values between the steps belong to other nodes.
  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    const std::optional<SequenceState> state = inspect_sequence(call().sequence);
    if (!state || state->next >= state->values.size()) return;
    const Progression& values = state->values;
    const std::int64_t next = values.value_at(state->next);
    // The remainder of a negative number is negative.
    const std::int64_t rest = next % values.step();
    const std::int64_t other_rest = rest < 0 ? rest + values.step() : rest - values.step();
    find_number(use, next, values.value_at(values.size() - 1),
                psprintf("%% %s IN (%s, %s)", sql_number(values.step()), sql_number(rest),
                         sql_number(other_rest)),
                found);
  }

  Standing standing(const Highest& highest) const override {
    return sequence_standing(inspect_sequence(call().sequence), highest.value);
  }

  Move move_past(const Highest& highest) const override {
    return move_sequence(call().sequence, kMove, highest.value);
  }
};

}  // namespace

const Generator* survey_counter(std::span<const Use> uses, NodeNumber node) {
  return make_generator<Counter>(uses, node);
}

}  // namespace idgen
