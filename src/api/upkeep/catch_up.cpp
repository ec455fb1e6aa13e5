// idgen_catch_up reads everything before it moves anything, since no rollback undoes a move.
#include "inspect/survey.hpp"
#include "pg/call.hpp"
#include "pg/spi.hpp"
#include "store/durability.hpp"
#include "store/high_low.hpp"
#include "store/leases.hpp"

extern "C" {
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

struct Lag {
  const Generator* generator;
  Highest highest;
};

void require_table(Oid table) {
  const char* name = get_rel_name(table);
  if (name == nullptr) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
            errmsg("table with OID %u does not exist", table));
  }
  const char kind = get_rel_relkind(table);
  if (kind != RELKIND_RELATION && kind != RELKIND_PARTITIONED_TABLE &&
      kind != RELKIND_FOREIGN_TABLE) {
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("\"%s\" is not a table", name));
  }
  if (get_rel_persistence(table) == RELPERSISTENCE_TEMP) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot catch up with temporary table \"%s\"", name));
  }
}

PallocVector<IdColumn> columns_to_read(Oid table) {
  const PallocVector<IdColumn> columns = list_id_columns(table);
  if (table != InvalidOid && columns.empty()) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("table \"%s\" has no idgen column and no default that calls a generator",
                   get_rel_name(table)),
            errhint("Set the column's default first."));
  }
  for (const IdColumn& column : columns) {
    if (!column.source.draws_stored_state || column.holds_high_low() || column.is_traceable())
      continue;
    ereport(WARNING, errmsg("skipping column %s", column.full_name()),
            errdetail("Its default is not a plain call of a generator with constant arguments."),
            errhint("Move the generator with setval, idgen_advance, idgen_serial_set or "
                    "idgen_gapless_set."));
  }
  return columns;
}

void find_lags(const Generator& generator, const Use& use, PallocVector<Lag>& lags) {
  if (generator.repair() != nullptr || !generator.is_usable_by(use.column->owner)) {
    ereport(WARNING, errmsg("skipping column %s", use.column->full_name()),
            errdetail("The table's owner cannot draw from %s.", generator.title()));
    return;
  }
  const Reading reading = read_column(generator, use);
  if (reading.error != nullptr) {
    ereport(ERROR, errcode(reading.error->sqlerrcode),
            errmsg("could not read column %s: %s", use.column->full_name(), reading.error->message),
            errdetail("A table is read as its owner."));
  }
  for (const Highest& highest : reading.found) {
    const Standing standing = generator.standing(highest);
    if (const char* obstacle = obstacle_in(standing)) {
      ereport(
          ERROR,
          errcode(standing == Standing::kWouldExhaust ? ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED
                                                      : ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("cannot move %s past %s in column %s: %s", generator.title(), highest.printed,
                 use.column->full_name(), obstacle),
          errhint("Correct the row or the default. Nothing has been moved."));
    }
    if (standing != Standing::kPassed) lags.push_back({&generator, highest});
  }
}

void report(const RowSet& rows, const Generator& generator, Move move, const char* cause) {
  rows.add({text_datum(generator.kind_name()), text_datum(generator.name()),
            Int64GetDatum(move.from), Int64GetDatum(move.to), text_datum(cause)});
}

// A subscription copies leases and parked sessions, but not the frontier's moves past them.
void drop_leases(const RowSet& rows, const Generator& high_low) {
  const NodeNumber node = require_node(kCatchUp, NodeNeed::kAny);
  SessionTable sessions(node, Access::kMove);
  const std::uint64_t before = sessions.frontier();
  std::uint64_t end = 0;
  const auto pass = [&](std::uint64_t session) {
    if (session >= node.first_session() && session < node.end_session()) {
      end = std::max({end, before, session + 1});
    }
  };
  for (const Lease& lease : list_leases()) pass(lease.session);
  for (const auto& [row, place] : sessions.entries()) {
    if (row.state == SessionRow::State::kParked) pass(row.session);
  }
  if (end == 0) {
    sessions.release();
    return;
  }

  const XLogRecPtr lsn = retire_sessions_below(sessions, end);
  const std::int64_t parked = sessions.remove_dead_rows();
  sessions.release();
  const std::int64_t leased = forget_leases(end);
  await_durable(lsn);
  report(rows, high_low, {static_cast<std::int64_t>(before), static_cast<std::int64_t>(end)},
         psprintf("dropped " INT64_FORMAT " leased and " INT64_FORMAT " parked sessions", leased,
                  parked));
}

}  // namespace

IDGEN_FUNCTION(idgen_catch_up) {
  const RowSet rows(fcinfo);
  require_writable(kCatchUp);
  require_node(kCatchUp, NodeNeed::kDistinct);
  const Oid table = PG_ARGISNULL(0) ? InvalidOid : PG_GETARG_OID(0);
  if (!PG_ARGISNULL(0)) require_table(table);

  SPI_connect();
  const Generators generators = survey(columns_to_read(table));
  PallocVector<Lag> lags;
  for (const Generator& generator : generators) {
    const std::ptrdiff_t first = lags.end() - lags.begin();
    for (const Use& use : generator.uses()) {
      if (use.holds_values) find_lags(generator, use, lags);
    }
    // The highest goes first, so that one move does for all.
    std::sort(lags.begin() + first, lags.end(), [](const Lag& left, const Lag& right) {
      return left.highest.value > right.highest.value;
    });
  }

  const Generator& high_low = *generators.begin();
  if (table == InvalidOid || high_low.uses().front().column != nullptr) drop_leases(rows, high_low);
  for (const auto& [generator, highest] : lags) {
    if (generator->standing(highest) == Standing::kPassed) continue;
    report(rows, *generator, generator->move_past(highest),
           psprintf("%s holds %s", highest.use->column->full_name(), highest.printed));
  }
  SPI_finish();
  return 0;
}

}  // namespace idgen
