// Before a row is stored: a trigger holds its series and proposes the next number. The row may
// never be stored, so nothing is counted yet.
#include "api/numbering/misuse.hpp"
#include "store/numbering/notes.hpp"

extern "C" {
#include "access/htup_details.h"
#include "catalog/pg_trigger.h"
#include "utils/datum.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"
}

namespace idgen {
namespace {

// What a trigger cannot read from its row. The conditions of those right before it show that.
struct Shown {
  struct Value {
    Oid type = InvalidOid;
    std::optional<Datum> datum;
  };
  bool is_due = true;
  bool was_due = true;
  std::array<Value, kMaxSetupColumns> generated;
  MemoryContext memory = nullptr;
};
Shown shown;

bool boolean_argument(FunctionCallInfo fcinfo, int index) {
  return index < PG_NARGS() && !PG_ARGISNULL(index) && PG_GETARG_BOOL(index);
}

// As idgen_catalog.is_restoring.
bool is_restoring() {
  return !row_security && !check_function_bodies &&
         *GetConfigOption("search_path", false, false) == '\0';
}

class RowBeforeStoring {
 public:
  RowBeforeStoring(NumberingSite& site, const TriggerData& trigger)
      : site_(site),
        column_(site.column),
        note_(site.note),
        description_(RelationGetDescr(trigger.tg_relation)),
        old_(TRIGGER_FIRED_BY_UPDATE(trigger.tg_event) ? trigger.tg_trigtuple : nullptr),
        new_(old_ == nullptr ? trigger.tg_trigtuple : trigger.tg_newtuple) {}

  HeapTuple with_number() {
    RowFacts row = column_.facts_of([&](std::size_t place) { return new_value(place); },
                                    !column_.has_condition() || shown.is_due);
    const bool is_passed_on = begin_note(row);
    if (is_passed_on) {
      const bool keeps_old = old_ != nullptr && (!row.is_due || column_.is_fixed(note_.old.get()));
      set_number(row, keeps_old ? value_in(old_, 0) : std::nullopt);
    }

    if (unlikely(is_restoring())) {
      lock_for_restore();
    } else if (row.is_blank() && row.is_due) {
      draw(row);
    }
    if (!note_.drawn && (note_.step == RowNote::kInsert || row.number != note_.old.get().number)) {
      // Held from now, nobody else is given the number that this row brings.
      if (const std::optional<Serial> own = column_.read(row)) {
        note_.held_count = column_.hold({row.series, own->period}).last();
        column_.require_width(own->count);
      }
    }
    note_.shown.set(row);
    return new_;
  }

 private:
  std::optional<Datum> value_in(HeapTuple row, std::size_t place) const {
    bool is_null = false;
    const Datum value = heap_getattr(row, column_.columns()[place].number, description_, &is_null);
    return is_null ? std::nullopt : std::optional(value);
  }

  std::optional<Datum> new_value(std::size_t place) const {
    const auto columns = column_.columns();
    if (!columns[place].is_generated) return value_in(new_, place);
    const Shown::Value& value = shown.generated[static_cast<std::size_t>(
        std::ranges::count(columns.first(place), true, &NumberedColumn::Column::is_generated))];
    // As after DROP EXPRESSION on another of them.
    if (value.type != columns[place].type) column_.refuse("incomplete");
    return value.datum;
  }

  // True if the row has the proposal for one that was not stored. A move passes that on, and so
  // does ON CONFLICT DO UPDATE SET no = EXCLUDED.no.
  bool begin_note(const RowFacts& row) {
    const RowNote::Step earlier = note_.current_step();
    RowNote::Step step = old_ == nullptr ? RowNote::kInsert : RowNote::kUpdate;
    if (earlier == RowNote::kMove && step == RowNote::kInsert && note_.table != column_.table()) {
      step = RowNote::kMove;
    } else if (earlier != RowNote::kNone) {
      site_.settle_note();
    } else if (note_.step != RowNote::kNone && note_.drawn) {
      note_.displaced_from = note_.statement;
      note_.displaced.set(note_.shown.get());
    }
    note_.statement = GetActiveSnapshot()->curcid;
    const bool was_displaced = note_.displaced_from == note_.statement;
    if (was_displaced) note_.displaced_from = InvalidCommandId;
    const bool has_proposal = was_displaced || (earlier != RowNote::kNone && note_.drawn);
    const bool is_passed_on =
        has_proposal && step != RowNote::kInsert &&
        (was_displaced ? note_.displaced : note_.shown).get().number == row.number;
    note_.step = step;
    note_.table = column_.table();
    note_.drawn.reset();
    note_.held_count.reset();
    if (old_ != nullptr) {
      note_.old.set(column_.facts_of([&](std::size_t place) { return value_in(old_, place); },
                                     !column_.has_condition() || shown.was_due));
    }
    return is_passed_on;
  }

  void set_number(RowFacts& row, std::optional<Datum> number) {
    int place = column_.columns()[0].number;
    Datum value = number.value_or(0);
    bool is_null = !number;
    new_ = heap_modify_tuple_by_cols(new_, description_, 1, &place, &value, &is_null);
    row.number = column_.number_in(number);
  }

  void draw(RowFacts& row) {
    const Period period = column_.period_of(row);
    const HeldCount count = column_.hold({row.series, period});
    const std::int64_t held = count.last();
    const Serial next{period, count.next(column_.start_at())};
    column_.require_width(next.count);
    set_number(row, column_.print(row, next.count));
    note_.held_count = held;
    note_.drawn = next;
  }

  NumberingSite& site_;
  NumberedColumn& column_;
  RowNote& note_;
  TupleDesc description_;
  HeapTuple old_;
  HeapTuple new_;
};

}  // namespace

// Its arguments are the number, whether the row is due, and the set-up's generated columns.
IDGEN_FUNCTION(idgen_show_new) {
  constexpr int kFirst = 2;
  shown.is_due = boolean_argument(fcinfo, 1);
  if (PG_NARGS() <= kFirst) PG_RETURN_BOOL(false);

  if (std::cmp_greater(PG_NARGS() - kFirst, shown.generated.size())) report_misuse("show_new");
  if (shown.memory == nullptr) {
    shown.memory = AllocSetContextCreate(TopMemoryContext, "idgen row", ALLOCSET_SMALL_SIZES);
  }
  shown.generated = {};
  MemoryContextReset(shown.memory);
  for (int i = kFirst; i < PG_NARGS(); ++i) {
    Shown::Value value{getBaseType(get_fn_expr_argtype(fcinfo->flinfo, i)), std::nullopt};
    if (!can_name_series(value.type) && !is_moment_type(value.type)) report_misuse("show_new");
    if (!PG_ARGISNULL(i)) {
      const Datum given = is_string_type(value.type)
                              ? text_datum(short_text(value.type, PG_GETARG_DATUM(i)))
                              : PG_GETARG_DATUM(i);
      const int length = get_typlen(value.type);
      const Datum flat = length == -1 ? PointerGetDatum(PG_DETOAST_DATUM(given)) : given;
      const bool is_by_value = get_typbyval(value.type);
      MemoryContext caller = MemoryContextSwitchTo(shown.memory);
      value.datum = datumCopy(flat, is_by_value, length);
      MemoryContextSwitchTo(caller);
    }
    shown.generated[static_cast<std::size_t>(i - kFirst)] = value;
  }
  PG_RETURN_BOOL(false);
}

IDGEN_FUNCTION(idgen_show_old) {
  shown.was_due = boolean_argument(fcinfo, 1);
  PG_RETURN_BOOL(false);
}

IDGEN_FUNCTION(idgen_propose) {
  const TriggerData& trigger = trigger_data(fcinfo);
  const TriggerEvent event = trigger.tg_event;
  if (!TRIGGER_FIRED_BEFORE(event) || !TRIGGER_FIRED_FOR_ROW(event) ||
      TRIGGER_FIRED_BY_DELETE(event) || trigger.tg_trigger->tgnargs != 1) {
    report_misuse("propose");
  }
  if (TRIGGER_FIRED_BY_UPDATE(event) && TRIGGER_FOR_INSERT(trigger.tg_trigger->tgtype)) {
    return PointerGetDatum(trigger.tg_newtuple);
  }
  NumberingSite& site = NumberingSite::of_trigger(fcinfo);
  return PointerGetDatum(RowBeforeStoring(site, trigger).with_number());
}

}  // namespace idgen
