// Snowflakes in the survey. A Highest holds an id.
#include "inspect/survey.hpp"
#include "pg/spi.hpp"
#include "store/snowflakes.hpp"

namespace idgen {
namespace {

class Snowflake final : public Generator {
 public:
  Snowflake(std::span<const Use> uses, NodeNumber node, std::span<const Use> all)
      : Generator(uses, node), all_(all) {}

  std::optional<Gauge> gauge() const override {
    const SnowflakeState state = inspect_snowflakes(layout());
    const Position next = std::max(state.next, layout().position_at(wall_ms()));
    const std::int64_t last = id_at(std::clamp<Position>(next, 1, layout().position_count()) - 1);
    Gauge gauge{last, layout().max_id(), 0, state.slot, ""};
    heed_columns(
        gauge, [](const Use& use) { return use.column->largest_number(); },
        [&](std::int64_t maximum) {
          return static_cast<double>(next) / static_cast<double>(layout().position_of(maximum) + 1);
        });
    if (gauge.maximum == layout().max_id()) gauge.more_room = lengthening_statements();
    return gauge;
  }

  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    const Position next = inspect_snowflakes(layout()).next;
    if (next >= layout().position_count()) return;
    const auto node_bits = static_cast<std::int64_t>(layout().node_mask() << layout().node_shift());
    const std::int64_t ours = std::int64_t{node().number_or_zero()} << layout().node_shift();
    find_number(use, id_at(next), layout().max_id(),
                psprintf("& %s = %s", sql_number(node_bits), sql_number(ours)), found);
  }

  Standing standing(const Highest& highest) const override {
    const Position position = layout().position_of(highest.value);
    if (position < inspect_snowflakes(layout()).next) return Standing::kPassed;
    const std::int64_t now = wall_ms();
    if (position < layout().position_at(now)) return Standing::kPassedByClock;

    // All layouts share one mark, so the move must not end any that still has time.
    const std::int64_t mark = layout().time_of(position) + kUsualLeadMs;
    const bool ends_a_layout = std::ranges::any_of(all_, [&](const Use& use) {
      const std::int64_t end = use.call.layout.time_of(use.call.layout.position_count());
      return use.call.kind == GeneratorKind::kSnowflake && now < end && end <= mark;
    });
    return ends_a_layout ? Standing::kWouldExhaust : Standing::kBehind;
  }

  Move move_past(const Highest& highest) const override {
    const Position before = std::max<Position>(inspect_snowflakes(layout()).next, 1);
    SnowflakeTap::of(layout()).advance_past(kCatchUp, highest.value);
    return {std::min(id_at(before - 1), highest.value), highest.value};
  }

 private:
  const Layout& layout() const { return call().layout; }

  std::int64_t id_at(Position position) const {
    return layout().make_id(position, node().number_or_zero() & layout().node_mask());
  }

  // With more time bits the same ids go on. Null once the defaults have moved to such a layout.
  const char* lengthening_statements() const {
    Layout longer = layout();
    longer.time_bits = 63 - longer.node_bits - longer.counter_bits;
    if (longer == layout()) return "";
    const char* statements = "";
    for (const Use& use : uses()) {
      if (!use.holds_values || use.column->source.mask_arguments != nullptr) continue;
      statements = psprintf("%sALTER TABLE %s ALTER COLUMN %s SET DEFAULT %s(%s); ", statements,
                            use.column->table, use.column->name, qualified("idgen_snowflake"),
                            quote_literal_cstr(layout_name(longer)));
    }
    const bool replaced =
        uses().front().column == nullptr &&
        std::ranges::any_of(all_, [&](const Use& use) { return use.call.layout == longer; });
    return replaced ? nullptr : statements;
  }

  std::span<const Use> all_;
};

}  // namespace

const Generator* survey_snowflake(std::span<const Use> uses, NodeNumber node,
                                  std::span<const Use> all) {
  return make_generator<Snowflake>(uses, node, all);
}

}  // namespace idgen
