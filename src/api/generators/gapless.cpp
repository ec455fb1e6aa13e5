// Gapless numbers.
#include "store/gapless/gapless.hpp"

#include "pg/dates.hpp"
#include "pg/formats.hpp"
#include "pg/parsed.hpp"
#include "pg/roles.hpp"
#include "pg/spi.hpp"
#include "store/nodes/node.hpp"
#include "store/numbering/setup.hpp"

extern "C" {
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
}

namespace idgen {
namespace {

struct Request {
  SeriesPeriod key;
  SerialFormat dated_format;
};

std::string_view series_argument(FunctionCallInfo fcinfo) {
  const Datum series = required_argument(fcinfo, 0, "series");
  require_length("series name", length_in_bytes(series), kMaxSeriesName);
  return view_of(series);
}

Request read_request(FunctionCallInfo fcinfo, const char* caller, ZonedFormat& zoned,
                     int at_index) {
  const std::string_view series = series_argument(fcinfo);
  auto& [format, zone] = zoned;
  const LocalHour date = date_given(format, moment_argument(fcinfo, at_index, "at"), zone);
  require_writable(caller);
  format.set_date(date, require_node(caller, NodeNeed::kCoordinator).number_or_zero());
  return {{series, format.calendar().period_of(date)}, format};
}

void run_sql_as_owner(FunctionRef<void()> statements) {
  run_as(owner_of(pin_gapless_tables(RowExclusiveLock)), [&] {
    SPI_connect();
    statements();
    SPI_finish();
  });
}

// With no zone, it has that of the columns that draw from the series.
ZonedFormat format_to_set(FunctionCallInfo fcinfo) {
  if (!PG_ARGISNULL(3)) return read_format_arguments(fcinfo, 2);
  static constexpr std::array<Oid, 2> kTypes{TEXTOID, TEXTOID};
  constinit static Statement find{"SELECT idgen_catalog.zone_of_series($1, $2)", kTypes};
  const std::string_view format = text_argument(fcinfo, 2, "format", SerialFormat::kMaxLength);
  ZonedFormat zoned{read_format(format), nullptr};
  run_sql_as_owner([&] {
    const auto row = find.run(std::array{text_datum(series_argument(fcinfo)), text_datum(format)});
    zoned.zone = read_zone(row ? row->text(1) : "");
  });
  return zoned;
}

// A call that comes from the catalog, as a default does, has no place in the statement's text.
bool has_default_call(Node* node, void* function) {
  if (node == nullptr) return false;
  const auto* call = reinterpret_cast<const FuncExpr*>(node);
  if (IsA(node, FuncExpr) && call->funcid == *static_cast<Oid*>(function) && call->location < 0) {
    return true;
  }
  return expression_tree_walker(node, Walker{has_default_call}, function);
}

void refuse_default_in_upsert(const SupportRequestSimplify& request) {
  const Query* query = request.root == nullptr ? nullptr : request.root->parse;
  if (query == nullptr || query->onConflict == nullptr) return;
  List* values = lappend(NIL, query->targetList);
  for (int i = 0; i < list_length(query->rtable); ++i) {
    values = lappend(values, list_nth_node(RangeTblEntry, query->rtable, i)->values_lists);
  }
  Oid function = gapless_function();
  if (!has_default_call(reinterpret_cast<Node*>(values), &function)) return;
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("a default cannot call idgen_gapless in a statement with ON CONFLICT"),
          errdetail("A row that is not inserted would leave a hole."),
          errhint("Let idgen_number_rows fill the column, in place of its default."));
}

}  // namespace

IDGEN_FUNCTION(idgen_gapless) {
  constinit static Parsed<ZonedFormat, 2> formats;
  ZonedFormat& zoned = formats.get(fcinfo, 1, [=] { return read_format_arguments(fcinfo, 1); });
  const Request request = read_request(fcinfo, "idgen_gapless()", zoned, 3);
  const HeldCount count(request.key);
  count.raise_to(count.next());
  return serial_datum(request.dated_format, count.last());
}

IDGEN_FUNCTION(idgen_gapless_set) {
  const std::int64_t last = DatumGetInt64(required_argument(fcinfo, 1, "last"));
  require_writable("idgen_gapless_set()");
  ZonedFormat zoned = format_to_set(fcinfo);
  const SeriesPeriod key = read_request(fcinfo, "idgen_gapless_set()", zoned, 4).key;
  static constexpr std::array<Oid, 3> kTypes{TEXTOID, INT8OID, INT8OID};
  constinit static Statement raise{"SELECT idgen_catalog.raise_to($1, $2, $3)", kTypes};
  std::int64_t count = 0;
  run_sql_as_owner([&] {
    const auto row = raise.run(
        std::array{text_datum(key.series), Int64GetDatum(key.period), Int64GetDatum(last)});
    count = row ? DatumGetInt64(row->datum(1)) : 0;
  });
  PG_RETURN_INT64(count);
}

IDGEN_FUNCTION(idgen_held_count) {
  require_writable("idgen_gapless_set()");
  require_range("period", PG_GETARG_INT64(1), 0,
                period_of({kLastYear, 12, 31, 23}, PeriodLength::kHour));
  const HeldCount count({series_argument(fcinfo), PG_GETARG_INT64(1)});
  const std::int64_t last = count.last();
  count.hand_over();
  PG_RETURN_INT64(last);
}

IDGEN_FUNCTION(idgen_gapless_drop) { PG_RETURN_BOOL(drop_series(series_argument(fcinfo))); }

IDGEN_FUNCTION(idgen_gapless_support) {
  const auto* request = reinterpret_cast<SupportRequestSimplify*>(PG_GETARG_POINTER(0));
  if (!IsA(request, SupportRequestSimplify)) return 0;
  refuse_default_in_upsert(*request);
  PG_RETURN_POINTER(keep_calendar_dates(*request->fcall));
}

IDGEN_FUNCTION(idgen_own_count) {
  const std::optional<std::int64_t> last = own_count({series_argument(fcinfo), PG_GETARG_INT64(1)});
  if (!last) PG_RETURN_NULL();
  PG_RETURN_INT64(*last);
}

IDGEN_FUNCTION(idgen_merge_gapless) {
  const TriggerData& trigger = trigger_data(fcinfo);
  if (!TRIGGER_FIRED_FOR_ROW(trigger.tg_event)) return 0;
  if (TRIGGER_FIRED_BY_UPDATE(trigger.tg_event)) {
    // A subscription goes on sending the lesser count after the first merge.
    const bool is_outdated =
        SessionReplicationRole == SESSION_REPLICATION_ROLE_REPLICA &&
        lowers_count(trigger.tg_relation, trigger.tg_trigtuple, trigger.tg_newtuple);
    return PointerGetDatum(is_outdated ? nullptr : trigger.tg_newtuple);
  }
  const bool merged = merge_gapless_row(trigger.tg_relation, trigger.tg_trigtuple);
  return PointerGetDatum(merged ? nullptr : trigger.tg_trigtuple);
}

}  // namespace idgen
