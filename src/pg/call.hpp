// What every entry point needs: arguments, results, and errors for bad input.
#pragma once

#include "core/result.hpp"
#include "pg/server.hpp"

extern "C" {
#include "commands/trigger.h"
#include "utils/tuplestore.h"
}

#define IDGEN_FUNCTION(name)                \
  extern "C" {                              \
  PGDLLEXPORT Datum name(PG_FUNCTION_ARGS); \
  PG_FUNCTION_INFO_V1(name);                \
  }                                         \
  Datum name([[maybe_unused]] PG_FUNCTION_ARGS)

namespace idgen {

// Refuses a standby, a read-only transaction and a parallel query, as nextval does.
void require_writable(const char* caller);

// The same, but admits a parallel query's leader. Its workers share its heavyweight locks, so a
// mark's lock would not keep them apart.
void require_writable_leader(const char* caller);

[[noreturn]] void report_null(const char* what);

// For functions that are not STRICT, where a NULL must be an error rather than a NULL id.
inline Datum required_argument(FunctionCallInfo fcinfo, int index, const char* what) {
  if (unlikely(PG_ARGISNULL(index))) report_null(what);
  return PG_GETARG_DATUM(index);
}

inline bool is_toasted(Datum value) {
  return VARATT_IS_EXTERNAL(DatumGetPointer(value)) || VARATT_IS_COMPRESSED(DatumGetPointer(value));
}

// For text and bytea.
inline std::string_view view_of(Datum value) {
  auto* bytes = reinterpret_cast<varlena*>(DatumGetPointer(value));
  if (unlikely(is_toasted(value))) bytes = pg_detoast_datum_packed(bytes);
  return {VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes)};
}

inline std::string_view text_argument(FunctionCallInfo fcinfo, int index, const char* what) {
  return view_of(required_argument(fcinfo, index, what));
}

// Refuses a longer value without unpacking it.
std::string_view text_argument(FunctionCallInfo fcinfo, int index, const char* what,
                               std::size_t max_bytes);

inline Datum text_datum(std::string_view value) {
  return PointerGetDatum(cstring_to_text_with_len(value.data(), static_cast<int>(value.size())));
}

// For the caller to fill.
inline text* new_text(std::size_t bytes) {
  auto* result = static_cast<text*>(palloc(VARHDRSZ + bytes));
  SET_VARSIZE(result, VARHDRSZ + bytes);
  return result;
}

// The start of the text, for a message.
const char* quotable(std::string_view text);

// An errdetail with the cause and its position.
int errdetail_problem(std::string_view input, Problem problem);

void require_range(const char* what, std::int64_t value, std::int64_t min, std::int64_t max,
                   int sqlstate = ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE);

void require_length(const char* what, std::size_t bytes, std::size_t max_bytes);

// Of a text or a bytea, without unpacking it.
std::size_t length_in_bytes(Datum value);

// State that lasts as long as the place in the query that makes the call.
template <class State>
State& call_site(FunctionCallInfo fcinfo) {
  static_assert(std::is_trivially_destructible_v<State>);
  FmgrInfo* site = fcinfo->flinfo;
  if (unlikely(site->fn_extra == nullptr)) {
    site->fn_extra = new (MemoryContextAlloc(site->fn_mcxt, sizeof(State))) State;
  }
  return *static_cast<State*>(site->fn_extra);
}

// Raises an error unless the call comes from a trigger.
const TriggerData& trigger_data(FunctionCallInfo fcinfo);

bool is_literal_argument(FunctionCallInfo fcinfo, int index);

// The result of a function with OUT parameters.
Datum record_datum(FunctionCallInfo fcinfo, std::span<const Datum> values);

// The same for a function that is called often: looking its columns up is most of the work.
TupleDesc lasting_result_columns(FunctionCallInfo fcinfo);
Datum record_datum(TupleDesc columns, std::span<const Datum> values);

// The result of a set-returning function, which then returns 0.
class RowSet {
 public:
  explicit RowSet(FunctionCallInfo fcinfo);

  // std::nullopt is NULL.
  void add(std::initializer_list<std::optional<Datum>> columns) const;

 private:
  ReturnSetInfo* result_;
};

}  // namespace idgen
