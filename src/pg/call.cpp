#include "pg/call.hpp"

extern "C" {
#include "access/detoast.h"
#include "access/htup_details.h"
#include "access/parallel.h"
#include "mb/pg_wchar.h"
#include "tcop/utility.h"
}

namespace idgen {
namespace {

TupleDesc result_columns(FunctionCallInfo fcinfo) {
  TupleDesc columns = nullptr;
  if (get_call_result_type(fcinfo, nullptr, &columns) != TYPEFUNC_COMPOSITE) {
    elog(ERROR, "return type must be a row type");
  }
  return BlessTupleDesc(columns);
}

}  // namespace

void require_writable(const char* caller) {
  require_writable_leader(caller);
  PreventCommandIfParallelMode(caller);
}

void require_writable_leader(const char* caller) {
  PreventCommandIfReadOnly(caller);
  PreventCommandDuringRecovery(caller);
  if (IsParallelWorker()) PreventCommandIfParallelMode(caller);
}

void report_null(const char* what) {
  ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("%s must not be null", what));
  pg_unreachable();
}

const char* quotable(std::string_view text) {
  constexpr int kLongest = 100;
  const int length = static_cast<int>(text.size());
  const int shown = pg_mbcliplen(text.data(), length, kLongest);
  return psprintf("%.*s%s", shown, text.data(), shown < length ? "..." : "");
}

int errdetail_problem(std::string_view input, Problem problem) {
  if (problem.position == 0) return errdetail("Found %s.", problem.cause);
  return errdetail("Found %s at position %d.", problem.cause,
                   pg_mbstrlen_with_len(input.data(), static_cast<int>(problem.position) - 1) + 1);
}

void require_range(const char* what, std::int64_t value, std::int64_t min, std::int64_t max,
                   int sqlstate) {
  if (value >= min && value <= max) return;
  ereport(ERROR, errcode(sqlstate), errmsg("%s " INT64_FORMAT " is out of range", what, value),
          errhint("Use a value from " INT64_FORMAT " to " INT64_FORMAT ".", min, max));
}

void require_length(const char* what, std::size_t bytes, std::size_t max_bytes) {
  if (bytes <= max_bytes) return;
  ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
          errmsg("%s is too long: %zu bytes, and the limit is %zu", what, bytes, max_bytes));
}

std::size_t length_in_bytes(Datum value) { return toast_raw_datum_size(value) - VARHDRSZ; }

std::string_view text_argument(FunctionCallInfo fcinfo, int index, const char* what,
                               std::size_t max_bytes) {
  const Datum value = required_argument(fcinfo, index, what);
  require_length(what, length_in_bytes(value), max_bytes);
  return view_of(value);
}

const TriggerData& trigger_data(FunctionCallInfo fcinfo) {
  if (!CALLED_AS_TRIGGER(fcinfo)) {
    ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
            errmsg("this function can only be called as a trigger"));
  }
  return *reinterpret_cast<TriggerData*>(fcinfo->context);
}

// get_fn_expr_arg_stable would also admit a PL/pgSQL variable, which changes between calls.
bool is_literal_argument(FunctionCallInfo fcinfo, int index) {
  const Node* call = fcinfo->flinfo->fn_expr;
  if (call == nullptr || !IsA(call, FuncExpr)) return false;
  const auto* function = reinterpret_cast<const FuncExpr*>(call);
  return function->funcid == fcinfo->flinfo->fn_oid && index < list_length(function->args) &&
         IsA(list_nth(function->args, index), Const);
}

Datum record_datum(FunctionCallInfo fcinfo, std::span<const Datum> values) {
  return record_datum(result_columns(fcinfo), values);
}

TupleDesc lasting_result_columns(FunctionCallInfo fcinfo) {
  TupleDesc columns = result_columns(fcinfo);
  MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
  columns = CreateTupleDescCopy(columns);
  MemoryContextSwitchTo(caller);
  return columns;
}

Datum record_datum(TupleDesc columns, std::span<const Datum> values) {
  std::array<bool, 8> nulls{};
  return HeapTupleGetDatum(
      heap_form_tuple(columns, const_cast<Datum*>(values.data()), nulls.data()));
}

RowSet::RowSet(FunctionCallInfo fcinfo)
    : result_(reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo)) {
  InitMaterializedSRF(fcinfo, MAT_SRF_BLESS);
}

void RowSet::add(std::initializer_list<std::optional<Datum>> columns) const {
  std::array<Datum, 16> values{};
  std::array<bool, 16> nulls{};
  std::ranges::transform(columns, values.begin(), [](auto column) { return column.value_or(0); });
  std::ranges::transform(columns, nulls.begin(), [](auto column) { return !column; });
  tuplestore_putvalues(result_->setResult, result_->setDesc, values.data(), nulls.data());
}

}  // namespace idgen
