// After a row is stored. The condition of an AFTER trigger is evaluated at once, and only for a row
// that was stored. It judges that row, and queues its trigger for what must wait for the
// statement's end.
#include "api/numbering/misuse.hpp"
#include "pg/roles.hpp"
#include "pg/spi.hpp"
#include "store/numbering/notes.hpp"

extern "C" {
#include "access/sysattr.h"
#include "catalog/pg_type.h"
#include "utils/lsyscache.h"
}

namespace idgen {
namespace {

// The arguments are the table, and for each row its columns and the set-up's condition, if any.
constexpr int kFirstRow = 1;

int row_width(const NumberedColumn& column) {
  return static_cast<int>(column.columns().size()) + (column.has_condition() ? 1 : 0);
}

// Only a trigger's condition reads a system column from the inner or the outer slot. So no direct
// call can take a number, nor name another table than the one that has stored a row.
AttrNumber numbered_column_in(FunctionCallInfo fcinfo, const char* function) {
  const auto* call = reinterpret_cast<const FuncExpr*>(fcinfo->flinfo->fn_expr);
  if (call == nullptr || !IsA(call, FuncExpr) || call->funcid != fcinfo->flinfo->fn_oid) {
    report_misuse(function);
  }
  const auto* table = static_cast<const Var*>(linitial(call->args));
  const auto* number = static_cast<const Var*>(lsecond(call->args));
  if (!IsA(table, Var) || (table->varno != OUTER_VAR && table->varno != INNER_VAR) ||
      table->varattno != TableOidAttributeNumber || !IsA(number, Var)) {
    report_misuse(function);
  }
  return number->varattno;
}

bool has_rows_of(FunctionCallInfo fcinfo, const NumberedColumn& column) {
  const int count = PG_NARGS() - kFirstRow;
  for (int i = 0; i < count; ++i) {
    const auto place = static_cast<std::size_t>(i % row_width(column));
    const Oid type = place < column.columns().size() ? column.columns()[place].type : BOOLOID;
    const Oid given = get_fn_expr_argtype(fcinfo->flinfo, kFirstRow + i);
    if (given != type && getBaseType(given) != type) return false;
  }
  return count > 0 && count % row_width(column) == 0;
}

// Null for the copy on which the root's condition is evaluated too, when a row changes partition.
NumberingSite* site_of(FunctionCallInfo fcinfo, const char* function) {
  const Oid table = PG_GETARG_OID(0);
  if (table == InvalidOid) return nullptr;
  auto& site = call_site<std::optional<NumberingSite>>(fcinfo);
  if (unlikely(!site || site->column.table() != table)) {
    site.emplace(table, numbered_column_in(fcinfo, function), current_trigger_depth());
    if (!has_rows_of(fcinfo, site->column)) {
      site.reset();
      report_misuse(function);
    }
  }
  return &*site;
}

std::optional<RowFacts> row_argument(FunctionCallInfo fcinfo, const NumberedColumn& column,
                                     int which) {
  const int first = kFirstRow + which * row_width(column);
  if (first >= PG_NARGS()) return std::nullopt;
  const auto value_at = [&](std::size_t place) {
    const NullableDatum given = fcinfo->args[first + static_cast<int>(place)];
    return given.isnull ? std::nullopt : std::optional(given.value);
  };
  return column.facts_of(value_at, !column.has_condition() ||
                                       DatumGetBool(value_at(column.columns().size()).value_or(0)));
}

class StoredRow {
 public:
  StoredRow(NumberingSite& site, const RowFacts& row)
      : site_(site),
        column_(site.column),
        note_(site.note),
        row_(row),
        drawn_(row.number == site.note.shown.get().number ? site.note.drawn : std::nullopt) {}

  // True if the statement's end has more to check.
  bool judge(const RowFacts* old) {
    const Change change = old == nullptr || old->is_blank() ? Change::kNew : change_from(*old);
    if (change == Change::kKept) return false;
    if (drawn_) return take_drawn(*drawn_);
    if (row_.is_blank()) {
      if (row_.is_due) column_.refuse("unnumbered");
      return false;
    }

    const std::optional<Serial> serial = column_.read(row_);
    const bool had_label = old != nullptr && old->is_due && old->number == row_.number;
    if (column_.is_sealed() && (serial || (row_.is_due && !had_label))) refuse("brought");
    if (!serial) return false;
    const RowFacts& shown = note_.shown.get();
    if (row_.number != shown.number || row_.series != shown.series) refuse("altered");
    if (change == Change::kNew && !column_.shows_its_columns(row_)) refuse("shown");
    if (change == Change::kNew && !column_.is_dated_in(row_, serial->period)) refuse("period");
    return take(*serial);
  }

 private:
  enum class Change : std::uint8_t { kKept, kRedated, kNew };

  [[noreturn]] void refuse(const char* problem) const { column_.refuse(problem, row_.number); }

  // For an update of a row that had a number or a label.
  Change change_from(const RowFacts& old) const {
    const bool is_same = row_.number == old.number && !drawn_;
    const bool is_redated = row_.date != old.date;
    const bool is_unmoved = !is_redated && row_.series == old.series && row_.printed == old.printed;
    if (is_same && is_unmoved && (old.is_due || !row_.is_due)) return Change::kKept;

    const std::optional<Serial> serial = column_.read(old);
    if (!serial && !old.is_due) return Change::kNew;
    if (column_.is_sealed() && !is_unmoved) column_.refuse("fixed", old.number);
    // A date that was of another period already may change within that.
    const bool moves = row_.series != old.series ||
                       (is_redated && serial && !column_.is_dated_in(row_, serial->period) &&
                        (!old.date || !column_.is_dated_in(old, column_.period_of(row_))));
    if (!is_same && !(drawn_ && moves)) column_.refuse("changed", old.number);
    if (!is_same || !serial) return Change::kNew;
    if (moves) refuse("moved");
    if (row_.printed != old.printed && column_.read(row_) != serial) refuse("reread");
    return is_redated && column_.is_in_order() ? Change::kRedated : Change::kKept;
  }

  bool take_drawn(Serial drawn) {
    const RowFacts& shown = note_.shown.get();
    if (!row_.is_due || row_.series != shown.series || row_.printed != shown.printed ||
        (row_.date != shown.date && (!row_.date || !column_.is_dated_in(row_, drawn.period)))) {
      refuse("altered");
    }
    return take(drawn);
  }

  bool take(Serial serial) const {
    const HeldCount held = column_.hold({row_.series, serial.period});
    if (note_.held_count && note_.held_count != held.last()) refuse("altered");
    const std::int64_t count = serial.count;
    const bool is_next = count > held.last();
    if (column_.is_in_order() && row_.date) {
      const TimestampTz at = column_.time_of(row_);
      if (is_next && at < held.dated_at()) refuse("order");
      // No row may have the count itself.
      if (count >= held.last() || at > held.dated_at()) held.set_dated_at(at);
    }
    if (is_next) {
      held.raise_to(count, std::min(count, column_.start_at()));
    } else {
      held.fail_older_snapshots();
      site_.notes.note_brought(row_, count);
    }
    return !is_next;
  }

  NumberingSite& site_;
  NumberedColumn& column_;
  const RowNote& note_;
  const RowFacts& row_;
  std::optional<Serial> drawn_;
};

void check_brought(const NumberedColumn& column, const Brought& brought) {
  static constexpr std::array<Oid, 6> kTypes{REGCLASSOID, TEXTOID, TEXTOID,
                                             INT8OID,     INT8OID, TEXTOID};
  constinit static Statement check{
      "SELECT idgen_catalog.check_brought($1, $2, nullif($3, $2), $4, $5, $6)", kTypes};
  const std::string_view series =
      brought.only_series == nullptr ? column.stem() : brought.only_series;
  check.run(std::array{ObjectIdGetDatum(column.table()), text_datum(column.stem()),
                       text_datum(series), Int64GetDatum(brought.lowest),
                       Int64GetDatum(brought.highest), text_datum(brought.example)});
}

void require_unused(const NumberedColumn& column, SeriesPeriod key, const Unstored& unstored) {
  static constexpr std::array<Oid, 5> kTypes{REGCLASSOID, TEXTOID, TEXTOID, INT8OID, TEXTOID};
  constinit static Statement check{"SELECT idgen_catalog.require_unused($1, $2, $3, $4, $5)",
                                   kTypes};
  check.run(std::array{ObjectIdGetDatum(column.table()), text_datum(column.stem()),
                       text_datum(key.series), Int64GetDatum(key.period),
                       text_datum(unstored.number.data())});
}

// The writer may not see the other rows.
void ask_as_owner(const NumberedColumn& column, FunctionRef<void()> ask) {
  run_as_table_owner(column.owner(), [&] {
    SPI_connect();
    ask();
    SPI_finish();
  });
}

}  // namespace

IDGEN_FUNCTION(idgen_judge) {
  NumberingSite* site = site_of(fcinfo, "judge");
  if (site == nullptr) PG_RETURN_BOOL(false);
  const RowFacts row = row_argument(fcinfo, site->column, 0).value_or(RowFacts{});
  const std::optional<RowFacts> old = row_argument(fcinfo, site->column, 1);

  const RowNote::Step step = site->note.current_step();
  if (step == RowNote::kNone || site->note.table != site->column.table()) {
    site->column.refuse("altered", row.number);
  }
  site->note.step = RowNote::kNone;
  const RowFacts* before = old ? &*old : nullptr;
  PG_RETURN_BOOL(
      StoredRow(*site, row).judge(step == RowNote::kMove ? &site->note.old.get() : before));
}

// A row that moves to another partition is deleted right after the step before its update.
IDGEN_FUNCTION(idgen_judge_deletion) {
  NumberingSite* site = site_of(fcinfo, "judge_deletion");
  if (site == nullptr) PG_RETURN_BOOL(false);
  const RowFacts old = row_argument(fcinfo, site->column, 0).value_or(RowFacts{});
  RowNote& note = site->note;
  const bool moves = note.current_step() == RowNote::kUpdate &&
                     note.table == site->column.table() && note.old.get().number == old.number &&
                     get_rel_relispartition(note.table);
  if (moves) {
    note.step = RowNote::kMove;
    note.old.set(old);
  } else {
    site->require_deletable(old);
  }
  PG_RETURN_BOOL(moves);
}

IDGEN_FUNCTION(idgen_end_statement) {
  const TriggerData& trigger = trigger_data(fcinfo);
  if (!TRIGGER_FIRED_AFTER(trigger.tg_event) || trigger.tg_trigger->tgnargs != 1) {
    report_misuse("end_statement");
  }
  const NumberingSite& site = NumberingSite::of_trigger(fcinfo);
  site.settle_note();
  site.note.step = RowNote::kNone;

  const NumberedColumn& column = site.column;
  if (const std::optional<Brought> brought =
          TRIGGER_FIRED_FOR_ROW(trigger.tg_event) ? site.notes.take_brought() : std::nullopt) {
    ask_as_owner(column, [&] { check_brought(column, *brought); });
  }
  site.notes.take_unstored([&](SeriesPeriod key, const Unstored& unstored) {
    if (own_count(key) != unstored.held_count) return;
    ask_as_owner(column, [&] { require_unused(column, key, unstored); });
  });
  return 0;
}

}  // namespace idgen
