// High-low ids. A Highest holds an ordinal.
#include "store/sessions/high_low.hpp"

#include "inspect/column_values.hpp"
#include "inspect/findings.hpp"
#include "inspect/survey.hpp"
#include "pg/extension.hpp"
#include "pg/id_datum.hpp"
#include "store/sessions/leases.hpp"
#include "store/sessions/parked_sessions.hpp"

namespace idgen {
namespace {

// The first session that is far: passing it would take over half of those that are left.
std::uint64_t first_far_session(const SessionTable& sessions) {
  return sessions.frontier() + (sessions.node().end_session() - sessions.frontier()) / 2;
}

bool is_of_node(NodeNumber node, std::uint64_t session) {
  return session >= node.first_session() && session < node.end_session();
}

// The ordinals that have yet to be given out.
struct Unused {
  // In order: the rest of the parked sessions and of the server's, then all from the frontier on.
  PallocVector<Span> spans;
  Position far_from = 0;

  static Unused read(NodeNumber node) {
    SessionTable sessions(node, Access::kRead);
    ParkedSessions parked(sessions, Access::kRead);
    Unused unused{{}, first_far_session(sessions) * kCountersPerSession};
    for (const ParkedSession& one : parked.list()) {
      const Position first = one.session * kCountersPerSession;
      if (one.is_usable)
        unused.spans.push_back({first + one.next_counter, first + kCountersPerSession});
    }
    if (const auto server = server_session(sessions)) {
      unused.spans.push_back({server->cursor, server->block.latest.limit});
    }
    if (sessions.frontier() < node.end_session()) {
      unused.spans.push_back(
          {sessions.frontier() * kCountersPerSession, node.end_session() * kCountersPerSession});
    }
    parked.release();
    sessions.release();
    std::ranges::sort(unused.spans, {}, &Span::first);
    return unused;
  }
};

std::uint64_t session_of(const Highest& highest) {
  return Id{static_cast<Position>(highest.value)}.session();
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
                 node().is_numbered() ? survey().numbering_statement() : ""};
  }

  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    if (!unused_) unused_ = Unused::read(node());
    const PallocVector<Span>& spans = unused_->spans;
    if (spans.empty()) return;

    std::optional<Id> near;
    std::optional<Id> far;
    search_ids(*use.column, spans.begin()->first, spans.back().end - 1,
               [&](Id id) -> std::optional<Position> {
                 if (id.ordinal >= unused_->far_from) {
                   far = std::max(far.value_or(id), id);
                   return unused_->far_from - 1;
                 }
                 const Span span =
                     *(std::ranges::upper_bound(spans, id.ordinal, {}, &Span::first) - 1);
                 if (id.ordinal >= span.end) return span.end - 1;
                 near = std::max(near.value_or(id), id);
                 return std::nullopt;
               });
    for (const std::optional<Id>& id : {far, near}) {
      if (!id) continue;
      found.push_back({&use, pnstrdup(print_id(*id).data(), kIdLength),
                       static_cast<std::int64_t>(id->ordinal)});
    }
  }

  Verdict judge(const Highest& highest) const override {
    const Id id{static_cast<Position>(highest.value)};
    SessionTable sessions(node(), Access::kRead);
    ParkedSessions parked(sessions, Access::kRead);
    const auto server = server_session(sessions);
    const bool is_unused =
        id.session() >= sessions.frontier() || parked.holds(id) ||
        (server && id.ordinal >= server->cursor && id.ordinal < server->block.latest.limit);
    const bool is_far = id.session() >= first_far_session(sessions);
    parked.release();
    sessions.release();
    if (!is_unused) return Verdict::kPassed;
    if (is_far) return Verdict::kFar;
    return id.session() + 1 < node().end_session() ? Verdict::kBehind : Verdict::kWouldExhaust;
  }

  FarAdvice advise_on_far(const Highest& highest) const override {
    const std::uint64_t next = session_of(highest) + 1;
    return {
        "Passing it would use up over half of the sessions that are left. It was most likely "
        "typed in, masked, or made by another system or a numbered node.",
        next < node().end_session() ? advancing_statement(next)
                                    : "nothing, since idgen_advance cannot pass the last session"};
  }

  void plan(std::span<const Highest> behind, PallocVector<Step>& steps) const override {
    SessionTable sessions(node(), Access::kRead);
    auto frontier = static_cast<std::int64_t>(sessions.frontier());
    std::int64_t retired_below = 0;
    if (survey().covers_all_tables() || serves_a_column()) {
      if (const auto step = plan_dropping_leases(sessions)) {
        steps.push_back(*step);
        frontier = retired_below = step->to;
      }
    }
    sessions.release();
    if (behind.empty()) return;
    const auto next = static_cast<std::int64_t>(session_of(behind.front()) + 1);
    if (next > retired_below) {
      steps.push_back(step_past(behind.front(), frontier, std::max(frontier, next)));
    }
  }

  void carry_out(const Step& step) const override {
    const bool drops_leases = step.target.use == nullptr;
    advance_frontier(kCatchUp, drops_leases ? step.to : session_of(step.target) + 1);
    if (drops_leases) forget_leases_below(step.to);
  }

 private:
  static const char* advancing_statement(std::uint64_t session) {
    return psprintf("SELECT %s(" UINT64_FORMAT "::bigint);", qualified("idgen_advance"), session);
  }

  // A subscription copies leases and parked sessions, but not the frontier's moves past them.
  std::optional<Step> plan_dropping_leases(SessionTable& sessions) const {
    const PallocVector<Lease> leases = list_leases();
    ParkedSessions table(sessions, Access::kRead);
    const PallocVector<ParkedSession> parked = table.list();
    table.release();

    std::uint64_t end = 0;
    std::uint64_t far_end = 0;
    const auto pass = [&](std::uint64_t session) {
      if (!is_of_node(node(), session)) return;
      std::uint64_t& bound = session < first_far_session(sessions) ? end : far_end;
      bound = std::max({bound, sessions.frontier(), session + 1});
    };
    for (const Lease& lease : leases) pass(lease.session);
    for (const ParkedSession& one : parked) pass(one.session);
    if (far_end != 0) {
      ereport(
          WARNING,
          errmsg("not moving %s as far as session " UINT64_FORMAT ", which another database leased",
                 title(), far_end - 1),
          errhint("If this database replaces that one, move for good with: %s",
                  advancing_statement(far_end)));
    }
    if (end == 0) return std::nullopt;

    const auto is_dropped = [end](const auto& one) { return one.session < end; };
    return Step{this,
                static_cast<std::int64_t>(sessions.frontier()),
                static_cast<std::int64_t>(end),
                psprintf("dropped %zd leased and %zd parked sessions",
                         std::ranges::count_if(leases, is_dropped),
                         std::ranges::count_if(parked, is_dropped)),
                {}};
  }

  // Read once for all columns.
  mutable std::optional<Unused> unused_;
};

// The server cannot take a session back from an application that holds it.
void check_leases(const Findings& findings) {
  const NodeState state = node_state();
  if (state.copied_from) return;
  SessionTable sessions(state.node, Access::kRead);
  const bool at_risk = sessions.was_restored_over(state.node.first_session()) &&
                       std::ranges::any_of(list_leases(), [&](const Lease& lease) {
                         return lease.stamp.same_database(sessions.here()) &&
                                is_of_node(state.node, lease.session) &&
                                sessions.was_restored_over(lease.session);
                       });
  sessions.release();
  if (!at_risk) return;
  findings.warning("idgen_sessions",
                   "leases from before a restore are still out, and may repeat its ids",
                   psprintf("SELECT * FROM %s(); -- first restart the applications that hold them",
                            qualified("idgen_catch_up")));
}

void check_class(const IdColumn& column, const Findings& findings) {
  const std::optional<ClassNumber> given = column.source.id_class();
  if (!column.is_idgen || column.type_modifier < 0 || !given || given == column.type_modifier)
    return;
  const char* admitted = class_name(static_cast<ClassNumber>(column.type_modifier));
  const char* id = psprintf("%s('%s'::text)", qualified("idgen_next"), admitted);
  if (const std::optional<Mask>& mask = column.source.mask) {
    id = psprintf("%s(%s, %s::text)", qualified("idgen_mask"), id, quote_literal_cstr(mask->key));
  }
  findings.error(column.full_name(),
                 psprintf("the default gives class \"%s\", but the type admits only \"%s\"",
                          class_name(*given), admitted),
                 psprintf("ALTER TABLE %s ALTER COLUMN %s SET DEFAULT %s;", column.table_name,
                          quote_identifier(column.name), id));
}

void check(const Survey& survey, const Findings& findings) {
  check_leases(findings);
  for (const IdColumn& column : survey.columns()) check_class(column, findings);
}

extern const GeneratorKind kHighLow;
constexpr GeneratorCall kOnlyCall{&kHighLow, "idgen_next"};

std::optional<GeneratorCall> identify(const OwnCall& call) {
  GeneratorCall named = kOnlyCall;
  const Result<ClassNumber> number = parse_class(call.value(0) ? call.string(0) : "");
  if (number) named.id_class = *number;
  return named;
}

// It is always listed, and any column of the type holds its ids.
void add_other_uses(std::span<const IdColumn> columns, AddUse add) {
  add({kOnlyCall});
  for (const IdColumn& column : columns) {
    if (column.is_idgen && !column.is_traceable()) {
      add({kOnlyCall, &column, column.holds_readable_ids()});
    }
  }
}

const GeneratorKind kHighLow{
    .name = "high-low",
    .rank = 10,
    .values = Values::kIds,
    .functions = {"idgen_next"},
    .identify = identify,
    .add_other_uses = add_other_uses,
    .make = make_generator<HighLow>,
    .check = check,
};
const ListedKind kListed(kHighLow);

}  // namespace
}  // namespace idgen
