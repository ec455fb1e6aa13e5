// Numbering rows. A BEFORE trigger holds the series and *offers* its next number. The WHEN of an
// AFTER trigger, which is evaluated at once and only if the row was stored, *takes* it.
#include "store/nodes/node.hpp"
#include "store/numbering/numbered_column.hpp"

extern "C" {
#include "access/htup_details.h"
#include "access/sysattr.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

template <std::size_t Capacity>
class ShortText {
 public:
  void set(std::string_view text) { length_ = text.copy(bytes_.data(), Capacity); }
  std::string_view view() const { return {bytes_.data(), length_}; }

 private:
  std::size_t length_ = 0;
  std::array<char, Capacity> bytes_;
};

// The number that the latest row was offered. Its row may never be stored.
struct Offer {
  int trigger_depth = 0;
  ShortText<kMaxSeriesName> stem;

  CommandId statement = InvalidCommandId;
  Serial serial;
  ShortText<kMaxSeriesName> series;
  ShortText<SerialFormat::kMaxPrinted> number;

  bool was_of(std::string_view text) const {
    return statement == GetActiveSnapshot()->curcid && number.view() == text;
  }
  void withdraw() { statement = InvalidCommandId; }
};

// Statements in triggers have offers of their own. The reference lasts as long as the transaction.
Offer& offer_for(std::string_view stem, int trigger_depth) {
  static PallocVector<Offer*> offers;
  static LocalTransactionId transaction = InvalidLocalTransactionId;
  if (transaction != current_local_transaction()) offers = {};
  transaction = current_local_transaction();
  for (Offer* offer : offers) {
    if (offer->trigger_depth == trigger_depth && offer->stem.view() == stem) return *offer;
  }
  MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
  auto* offer = new (palloc(sizeof(Offer))) Offer;
  offer->trigger_depth = trigger_depth;
  offer->stem.set(stem);
  offers.push_back(offer);
  MemoryContextSwitchTo(caller);
  return *offer;
}

int current_trigger_depth() { return DatumGetInt32(DirectFunctionCall1(pg_trigger_depth, 0)); }

NumberedColumn& numbered_column(FunctionCallInfo fcinfo, Oid table, std::string_view stem) {
  auto& known = call_site<std::optional<NumberedColumn>>(fcinfo);
  if (unlikely(!known || known->table() != table)) known = NumberedColumn::of(table, stem);
  return *known;
}

[[noreturn]] void report_change(const NumberedColumn& column, std::string_view number) {
  ereport(ERROR, errcode(ERRCODE_INTEGRITY_CONSTRAINT_VIOLATION),
          errmsg("cannot change number \"%s\" in column \"%s\"", quotable(number), column.name()),
          errhint("To correct it, call idgen_stop_numbering first."));
  pg_unreachable();
}

[[noreturn]] void report_misuse(const char* function, const char* place) {
  ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
          errmsg("%s can only be called %s, as idgen_number_rows sets it up", function, place));
  pg_unreachable();
}

class RowBeforeStoring {
 public:
  RowBeforeStoring(NumberedColumn& column, const TriggerData& trigger)
      : column_(column),
        columns_(RelationGetDescr(trigger.tg_relation)),
        old_(TRIGGER_FIRED_BY_UPDATE(trigger.tg_event) ? trigger.tg_trigtuple : nullptr),
        new_(old_ == nullptr ? trigger.tg_trigtuple : trigger.tg_newtuple),
        offer_(offer_for(column.stem(), current_trigger_depth() - 1)) {}

  HeapTuple with_number() {
    std::array<DigitBuffer, 2> digits;
    const auto [place, type] = column_.column();
    const std::optional<Datum> old_value = old_ == nullptr ? std::nullopt : value_in(old_, place);
    const std::string_view old_number = number_text(type, old_value, digits[0]);
    const std::string_view number = number_text(type, value_in(new_, place), digits[1]);

    // ON CONFLICT DO UPDATE SET no = EXCLUDED.no passes on the offer to a row that was not stored.
    const bool is_passed_on = old_ != nullptr && offer_.was_of(number);
    offer_.withdraw();
    if (old_value && !old_number.empty()) {
      if (is_passed_on) return with(*old_value);
      if (number != old_number) report_change(column_, old_number);
      return new_;
    }
    if (number.empty() || is_passed_on) return with(make_offer());

    // Held from now, nobody else is offered the number that this row brings.
    if (const std::optional<Serial> own = column_.read(number)) hold(series(), own->period);
    return new_;
  }

 private:
  std::optional<Datum> value_in(HeapTuple row, AttrNumber place) const {
    bool is_null = false;
    const Datum value = heap_getattr(row, place, columns_, &is_null);
    return is_null ? std::nullopt : std::optional(value);
  }

  HeapTuple with(Datum number) const {
    int place = column_.column().number;
    bool is_null = false;
    return heap_modify_tuple_by_cols(new_, columns_, 1, &place, &number, &is_null);
  }

  std::string_view series() const {
    return column_.series_of(
        [&](std::size_t i) { return value_in(new_, column_.per()[i].number); });
  }

  HeldCount hold(std::string_view name, Period period) const {
    // Read-only transactions may write to temporary tables.
    require_writable("idgen_gapless()");
    column_.require_usable();
    return HeldCount({name, period});
  }

  Moment date() const {
    const auto [place, type] = column_.dated_by();
    if (place == InvalidAttrNumber) {
      return {TimestampTzGetDatum(GetCurrentTransactionStartTimestamp()), TIMESTAMPTZOID};
    }
    const std::optional<Datum> value = value_in(new_, place);
    if (!value) {
      ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
              errmsg("column \"%s\" must not be null in a row that is to be numbered",
                     NameStr(TupleDescAttr(columns_, place - 1)->attname)));
    }
    return {*value, type};
  }

  Datum make_offer() {
    const NodeNumber node = require_node("idgen_gapless()", NodeNeed::kCoordinator);
    const Period period = column_.set_date(date(), node.number_or_zero());
    const std::string_view name = series();
    const std::int64_t count = hold(name, period).next();
    const Datum number = column_.print(count);

    DigitBuffer digits;
    offer_.serial = {period, count};
    offer_.series.set(name);
    offer_.number.set(number_text(column_.column().type, number, digits));
    offer_.statement = GetActiveSnapshot()->curcid;
    return number;
  }

  NumberedColumn& column_;
  TupleDesc columns_;
  HeapTuple old_;
  HeapTuple new_;
  Offer& offer_;
};

// The arguments of idgen_take_number: table, stem, number and per columns, and after an update the
// old number and per columns.
class StoredRow {
 public:
  StoredRow(NumberedColumn& column, FunctionCallInfo fcinfo) : column_(column), call_(fcinfo) {}

  void require_types() const {
    if (call_->nargs != kNumber + width() && call_->nargs != kNumber + 2 * width()) refuse();
    for (int i = kNumber; i < call_->nargs; ++i) {
      if (getBaseType(get_fn_expr_argtype(call_->flinfo, i)) != type_of(i)) refuse();
    }
  }

  [[noreturn]] static void refuse() {
    report_misuse("idgen_take_number", "in the condition of an AFTER trigger");
  }

  void take_number() const {
    std::array<DigitBuffer, 2> digits;
    const std::string_view number = number_text(type_of(kNumber), value(kNumber), digits[0]);
    if (call_->nargs > kNumber + width()) {
      const std::string_view old_number =
          number_text(type_of(kNumber), value(kNumber + width()), digits[1]);
      if (!old_number.empty() && number != old_number) report_change(column_, old_number);
      if (!old_number.empty() && keeps_series()) return;
    }
    if (number.empty()) return;

    Offer& offer = offer_for(column_.stem(), current_trigger_depth());
    const bool was_offered = offer.was_of(number);
    offer.withdraw();
    const std::optional<Serial> serial = was_offered ? offer.serial : column_.read(number);
    if (!serial) return;
    const std::string_view series =
        column_.series_of([&](std::size_t i) { return value(kNumber + 1 + static_cast<int>(i)); });
    if (!was_offered) column_.require_usable();
    const HeldCount count({was_offered ? offer.series.view() : series, serial->period});
    if (was_offered && (series != offer.series.view() || count.last() != serial->count - 1)) {
      ereport(
          ERROR, errcode(ERRCODE_TRIGGERED_DATA_CHANGE_VIOLATION),
          errmsg("number \"%s\" was no longer the next when its row was stored", quotable(number)),
          errdetail("A later trigger has drawn from its series, or moved the row to another."),
          errhint("Give that trigger a name that sorts before \"~idgen\"."));
    }
    count.raise_to(serial->count);
  }

 private:
  static constexpr int kNumber = 2;

  int width() const { return 1 + static_cast<int>(column_.per().size()); }

  Oid type_of(int argument) const {
    const auto place = static_cast<std::size_t>((argument - kNumber) % width());
    return (place == 0 ? column_.column() : column_.per()[place - 1]).type;
  }

  std::optional<Datum> value(int argument) const {
    const NullableDatum given = call_->args[argument];
    return given.isnull ? std::nullopt : std::optional(given.value);
  }

  bool keeps_series() const {
    for (int i = kNumber + 1; i < kNumber + width(); ++i) {
      const std::optional<Datum> now = value(i);
      const std::optional<Datum> before = value(i + width());
      const Oid type = type_of(i);
      if (now && before ? !datum_image_eq(*now, *before, get_typbyval(type), get_typlen(type))
                        : now != before) {
        return false;
      }
    }
    return true;
  }

  NumberedColumn& column_;
  FunctionCallInfo call_;
};

// Only the condition of an AFTER trigger reads a system column from the outer slot. So no direct
// call can take a number, nor name another table than the one that has stored a row.
bool is_called_after_storing(FunctionCallInfo fcinfo) {
  const auto* call = reinterpret_cast<const FuncExpr*>(fcinfo->flinfo->fn_expr);
  if (call == nullptr || !IsA(call, FuncExpr) || call->funcid != fcinfo->flinfo->fn_oid) {
    return false;
  }
  const auto* table = static_cast<const Var*>(linitial(call->args));
  return IsA(table, Var) && table->varno == OUTER_VAR &&
         table->varattno == TableOidAttributeNumber && is_literal_argument(fcinfo, 1);
}

}  // namespace

IDGEN_FUNCTION(idgen_has_number) {
  if (PG_ARGISNULL(0)) PG_RETURN_BOOL(false);
  auto& type = call_site<std::optional<Oid>>(fcinfo);
  if (!type) type = getBaseType(get_fn_expr_argtype(fcinfo->flinfo, 0));
  DigitBuffer unused;
  PG_RETURN_BOOL(!is_string_type(*type) || !number_text(*type, PG_GETARG_DATUM(0), unused).empty());
}

IDGEN_FUNCTION(idgen_number_row) {
  const TriggerData& trigger = trigger_data(fcinfo);
  const TriggerEvent event = trigger.tg_event;
  if (!TRIGGER_FIRED_BEFORE(event) || !TRIGGER_FIRED_FOR_ROW(event) ||
      TRIGGER_FIRED_BY_DELETE(event) || trigger.tg_trigger->tgnargs != 3) {
    report_misuse("idgen_number_row", "before a row is stored");
  }
  NumberedColumn& column =
      numbered_column(fcinfo, RelationGetRelid(trigger.tg_relation), trigger.tg_trigger->tgargs[0]);
  return PointerGetDatum(RowBeforeStoring(column, trigger).with_number());
}

// Always false, so that no trigger is queued.
IDGEN_FUNCTION(idgen_take_number) {
  const bool is_first_call = fcinfo->flinfo->fn_extra == nullptr;
  if (is_first_call && !is_called_after_storing(fcinfo)) StoredRow::refuse();

  // For a row that moves to another partition, the root's condition is evaluated too, on a copy.
  if (PG_GETARG_OID(0) == InvalidOid) PG_RETURN_BOOL(false);

  auto& known = call_site<std::optional<NumberedColumn>>(fcinfo);
  if (unlikely(!known || known->table() != PG_GETARG_OID(0))) {
    NumberedColumn column =
        NumberedColumn::of(PG_GETARG_OID(0), text_argument(fcinfo, 1, "series"));
    StoredRow(column, fcinfo).require_types();
    known = column;
  }
  StoredRow(*known, fcinfo).take_number();
  PG_RETURN_BOOL(false);
}

}  // namespace idgen
