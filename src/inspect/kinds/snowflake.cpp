// Snowflakes. A generator's name is its layout, and a Highest holds an id.
#include "inspect/column_values.hpp"
#include "inspect/findings.hpp"
#include "inspect/survey.hpp"
#include "pg/extension.hpp"
#include "pg/formats.hpp"
#include "store/snowflakes/snowflake_clock.hpp"
#include "store/snowflakes/snowflakes.hpp"

namespace idgen {
namespace {

// More than a burst, a reservation and the longest tick can put the mark ahead of the clock.
constexpr std::int64_t kUsualLeadMs = 5000;

extern const GeneratorKind kSnowflake;

class Snowflake final : public Generator {
 public:
  using Generator::Generator;

  std::optional<Gauge> gauge() const override {
    const SnowflakeState state = inspect_snowflakes(layout_);
    const Position next = std::max(state.next, layout_.position_at(wall_ms()));
    const std::int64_t last = id_at(std::clamp<Position>(next, 1, layout_.position_count()) - 1);
    Gauge gauge{last, layout_.max_id(), 0, state.slot, ""};
    fit_to_columns(
        gauge, layout_.max_id(), [](const Use& use) { return use.column->largest_number(); },
        [&](std::int64_t maximum) {
          return static_cast<double>(next) / static_cast<double>(layout_.position_of(maximum) + 1);
        });
    if (gauge.maximum == layout_.max_id() && gauge.used_fraction > kNearlyUsed) {
      gauge.more_room = lengthening_statements(next);
    }
    return gauge;
  }

  int highest_node() const override {
    return static_cast<int>(std::min<std::uint64_t>(layout_.node_mask(), kNodeCount - 1));
  }

  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    const Position next = inspect_snowflakes(layout_).next;
    if (next >= layout_.position_count()) return;
    const Position far_from = first_far_position();
    std::int64_t near = -1;
    std::int64_t far = -1;
    search_numbers(*use.column, id_at(next), layout_.max_id(),
                   [&](std::int64_t id) -> std::optional<std::int64_t> {
                     if (std::cmp_not_equal(layout_.node_of(id), node().number_or_zero()))
                       return id - 1;
                     if (layout_.position_of(id) < far_from) {
                       near = std::max(near, id);
                       return std::nullopt;
                     }
                     far = std::max(far, id);
                     return layout_.make_id(far_from, 0) - 1;
                   });
    for (const std::int64_t id : {far, near}) {
      if (id >= 0) found.push_back({&use, psprintf(INT64_FORMAT, id), id});
    }
  }

  Verdict judge(const Highest& highest) const override {
    const Position position = layout_.position_of(highest.value);
    if (position < inspect_snowflakes(layout_).next) return Verdict::kPassed;
    if (position < layout_.position_at(wall_ms())) return Verdict::kPassedByClock;
    if (position >= first_far_position()) return Verdict::kFar;
    return position + 1 < layout_.position_count() ? Verdict::kBehind : Verdict::kWouldExhaust;
  }

  FarAdvice advise_on_far(const Highest& highest) const override {
    const std::int64_t lead = layout_.time_of(layout_.position_of(highest.value)) - wall_ms();
    return {
        psprintf("In this layout its time is " INT64_FORMAT " days ahead of the clock. It was "
                 "most likely made with another layout or epoch.",
                 lead / kFarAheadMs),
        psprintf("SELECT %s(" INT64_FORMAT "::bigint, %s);", qualified("idgen_snowflake_advance"),
                 highest.value, quote_literal_cstr(name()))};
  }

  void plan(std::span<const Highest> behind, PallocVector<Step>& steps) const override {
    if (behind.empty()) return;
    const Highest& highest = behind.front();
    const Position before = std::max<Position>(inspect_snowflakes(layout_).next, 1);
    steps.push_back(step_past(highest, std::min(id_at(before - 1), highest.value), highest.value));
  }

  void carry_out(const Step& step) const override {
    advance_snowflakes(kCatchUp, layout_, step.target.value);
  }

 private:
  Position first_far_position() const {
    return layout_.position_at(wall_ms() + kFarAheadMs + layout_.tick_ms);
  }

  std::int64_t id_at(Position position) const {
    return layout_.make_id(position, node().number_or_zero() & layout_.node_mask());
  }

  // With more time bits the same ids go on. Null once the defaults have moved to such a layout.
  const char* lengthening_statements(Position next) const {
    const Layout longer = layout_.lengthened();
    if (longer == layout_) return "";
    const char* longer_name = layout_name(longer);
    if (!serves_a_column()) {
      return std::ranges::any_of(survey().generators(),
                                 [&](const Generator* other) {
                                   return other->uses().front().call.kind == &kSnowflake &&
                                          std::strcmp(other->name(), longer_name) == 0;
                                 })
                 ? nullptr
                 : "";
    }
    // That layout is another generator, and must catch up with this one, which it does not from
    // afar.
    if (layout_.time_of(next) > wall_ms() + kFarAheadMs) return "";
    StringInfo statements = makeStringInfo();
    for (const Use& use : uses()) {
      if (!use.holds_values || use.column->source.mask) continue;
      appendStringInfo(statements, "ALTER TABLE %s ALTER COLUMN %s SET DEFAULT %s(%s); %s",
                       use.column->table_name, quote_identifier(use.column->name),
                       qualified("idgen_snowflake"), quote_literal_cstr(longer_name),
                       use.column->call_on_table("idgen_catch_up"));
    }
    return statements->data;
  }

  Layout layout_ = read_layout(name());
};

void check_shared_clock(const Findings& findings) {
  const std::int64_t mark = shared_clock_ms();
  const std::int64_t lead = mark - wall_ms();
  if (lead <= kUsualLeadMs) return;
  findings.warning(
      "idgen_catalog.clock",
      psprintf("the snowflakes' stored clock is " INT64_FORMAT " s ahead of the real one",
               lead / 1000),
      waiting_statement(psprintf("to_timestamp(" INT64_FORMAT "::float8)", mark / 1000)));
}

void check_epochs(const Survey& survey, const Findings& findings) {
  for (const Generator* generator : survey.generators()) {
    if (generator->uses().front().call.kind != &kSnowflake) continue;
    const Layout layout = read_layout(generator->name());
    if (!layout.has_epoch_like_seconds()) continue;
    findings.warning(generator->name(),
                     psprintf("the epoch of %s looks like seconds, but is read as milliseconds",
                              generator->title()),
                     psprintf("-- Keep it for columns that have its ids, which are above those of "
                              "epoch=" INT64_FORMAT "000. Use that for new ones.",
                              layout.epoch_ms));
  }
}

std::optional<GeneratorCall> identify(const OwnCall& call) {
  if (!call.value(0)) return std::nullopt;
  const Result<Layout> layout = Layout::parse(call.string(0));
  if (!layout) return std::nullopt;
  return GeneratorCall{&kSnowflake, layout_name(*layout)};
}

void add_layouts_in_use(std::span<const IdColumn> /*columns*/, AddUse add) {
  for (const Layout& layout : layouts_in_use()) add({{&kSnowflake, layout_name(layout)}});
}

const GeneratorKind kSnowflake{
    .name = "snowflake",
    .rank = 20,
    .values = Values::kNumbers,
    .functions = {"idgen_snowflake"},
    .identify = identify,
    .add_other_uses = add_layouts_in_use,
    .make = make_generator<Snowflake>,
    .check =
        [](const Survey& survey, const Findings& findings) {
          check_shared_clock(findings);
          check_epochs(survey, findings);
        },
};
const ListedKind kListed(kSnowflake);

}  // namespace
}  // namespace idgen
