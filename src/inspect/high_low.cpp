// High-low ids in the survey. A Highest holds an ordinal.
#include "store/high_low.hpp"
#include "inspect/survey.hpp"
#include "pg/id_datum.hpp"
#include "pg/spi.hpp"

extern "C" {
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

// Ordinals that have yet to be given out.
struct Unused {
  Span fresh;
  PallocVector<Span> begun;  // the rest of the server's session and of the parked ones
};

Unused unused_ordinals(NodeNumber node) {
  SessionTable sessions(node, Access::kRead);
  Unused unused{
      {sessions.frontier() * kCountersPerSession, node.end_session() * kCountersPerSession}, {}};
  if (const auto server = server_session(sessions)) {
    unused.begun.push_back({server->cursor, server->block.latest.limit});
  }
  for (const auto& [row, place] : sessions.entries()) {
    if (!sessions.is_parked(row)) continue;
    const Position first = row.session * kCountersPerSession;
    unused.begun.push_back({first + row.next_counter, first + kCountersPerSession});
  }
  sessions.release();
  return unused;
}

const char* within(Span ordinals) {
  const char* schema = quote_identifier(get_namespace_name(extension_schema()));
  const IdText first = print_id({ordinals.first, 0});
  const IdText last = print_id({ordinals.end - 1, kClassCount - 1});
  return psprintf("id OPERATOR(%s.>=) '%.15s'::%s.idgen AND id OPERATOR(%s.<=) '%.15s'::%s.idgen",
                  schema, first.data(), schema, schema, last.data(), schema);
}

class HighLow final : public Generator {
 public:
  using Generator::Generator;

  std::optional<Gauge> gauge() const override {
    SessionTable sessions(node(), Access::kRead);
    const std::uint64_t frontier = sessions.frontier();
    const std::optional<SlotView> slot = server_session(sessions);
    sessions.release();
    const std::uint64_t first = node().first_session();
    const std::uint64_t end = node().end_session();
    return Gauge{static_cast<std::int64_t>(frontier), static_cast<std::int64_t>(end - 1),
                 static_cast<double>(frontier - first) / static_cast<double>(end - first), slot,
                 node().is_numbered() ? numbering_statement() : ""};
  }

  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    const auto find = [&](const char* condition, const char* fence) {
      const char* query = psprintf(
          "SELECT id FROM (SELECT id FROM (SELECT %s AS id FROM %s) ids WHERE %s %s) unused "
          "ORDER BY id DESC LIMIT 1",
          use.column->id_expression(), use.column->table, condition, fence);
      for_each_row(query, [&](SpiRow row) {
        found.push_back(
            {&use, row.text(1), static_cast<std::int64_t>(id_of(row.datum(1)).ordinal)});
      });
    };
    const Unused unused = unused_ordinals(node());
    if (unused.fresh.first < unused.fresh.end) find(within(unused.fresh), "");
    if (!found.empty() || unused.begun.empty()) return;

    const char* condition = "false";
    for (const Span rest : unused.begun) condition = psprintf("%s OR %s", condition, within(rest));
    // OFFSET keeps the planner from walking the whole index in order.
    find(condition, "OFFSET 0");
  }

  Standing standing(const Highest& highest) const override {
    const auto ordinal = static_cast<Position>(highest.value);
    const auto holds = [ordinal](Span span) { return ordinal >= span.first && ordinal < span.end; };
    const Unused unused = unused_ordinals(node());
    if (!holds(unused.fresh) && std::ranges::none_of(unused.begun, holds)) return Standing::kPassed;
    return next_session(highest) < node().end_session() ? Standing::kBehind
                                                        : Standing::kWouldExhaust;
  }

  Move move_past(const Highest& highest) const override {
    const Id frontier{unused_ordinals(node()).fresh.first};
    return {static_cast<std::int64_t>(frontier.session()),
            static_cast<std::int64_t>(advance_frontier(kCatchUp, next_session(highest)))};
  }

 private:
  static std::uint64_t next_session(const Highest& highest) {
    return Id{static_cast<Position>(highest.value)}.session() + 1;
  }
};

}  // namespace

const Generator* survey_high_low(std::span<const Use> uses, NodeNumber node) {
  return make_generator<HighLow>(uses, node);
}

}  // namespace idgen
