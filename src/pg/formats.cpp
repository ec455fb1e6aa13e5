#include "pg/formats.hpp"

#include "core/ascii.hpp"

extern "C" {
#include "utils/timestamp.h"
}

namespace idgen {
namespace {

constexpr std::int64_t kServerEpochMs =
    std::int64_t{POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE} * SECS_PER_DAY * 1000;

// The server takes any other text with a digit for a POSIX rule, and so reads '+07', 'UTC+7' and
// 'Etc/GMT+5:30' as west of Greenwich. Asking pg_timezone_names would load every zone's file.
bool is_zone_name(std::string_view zone) {
  if (std::ranges::none_of(zone, ascii::is_digit)) return !zone.starts_with(':');
  if (ascii::starts_with_word(zone, "posix/")) zone.remove_prefix(std::strlen("posix/"));
  constexpr std::array<std::string_view, 10> kOldNames{
      "gmt0",      "gmt+0",   "gmt-0",   "etc/gmt0", "etc/gmt+0",
      "etc/gmt-0", "est5edt", "cst6cdt", "mst7mdt",  "pst8pdt"};
  if (std::ranges::any_of(kOldNames, [zone](auto name) { return ascii::is_word(zone, name); })) {
    return true;
  }
  const bool is_west = ascii::starts_with_word(zone, "etc/gmt+");
  const std::string_view hours = ascii::slice(zone, std::strlen("etc/gmt+"));
  return (is_west || ascii::starts_with_word(zone, "etc/gmt-")) && !hours.starts_with('0') &&
         ascii::read_digits<int>(hours).value_or(99) <= (is_west ? 12 : 14);
}

constexpr const char* kColumnHint =
    "Only idgen_number_rows prints columns. Here, join the value to the format or to the result.";

template <class Value>
Value parsed_or_error(const char* what, std::string_view text, const char* hint) {
  const Result<Value> value = Value::parse(text);
  if (!value) {
    ereport(
        ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
        errmsg("invalid %s \"%s\"", what, quotable(text)), errdetail_problem(text, value.problem()),
        errhint("%s", std::string_view(value.problem().cause) == SerialFormat::kColumn ? kColumnHint
                                                                                       : hint));
  }
  return *value;
}

}  // namespace

SerialFormat read_format(std::string_view text) {
  return parsed_or_error<SerialFormat>(
      "format", text,
      "Fields are one counter such as {0000}; dates from YYYY, YY, Q, MM, MON, RM, DD, HH24, IYYY, "
      "IY, IW, FYYY and FY; {node} and {luhn}. Options are fiscal, reset and day_starts.");
}

Layout read_layout(std::string_view text) {
  return parsed_or_error<Layout>(
      "layout", text,
      "Use twitter, discord, instagram, pgedge, sonyflake, sonyflake2, tsid, mastodon, js53, or a "
      "spec such as 'epoch=2024-01-01 time=41 node=10 counter=12'.");
}

const char* layout_name(const Layout& layout) {
  char name[Layout::kMaxLength];
  return pnstrdup(name, layout.describe(name));
}

const pg_tz* read_zone(std::string_view name) {
  const std::string_view trimmed = ascii::trim(name);
  pg_tz* zone = trimmed.empty() || trimmed.size() > TZ_STRLEN_MAX || !is_zone_name(trimmed)
                    ? nullptr
                    : pg_tzset(pnstrdup(trimmed.data(), trimmed.size()));
  if (zone == nullptr || !pg_tz_acceptable(zone)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("time zone \"%s\" not recognized", quotable(name)),
            errhint("Use a name from pg_timezone_names, such as 'Asia/Jakarta', not an offset."));
  }
  return zone;
}

ZonedFormat read_format_arguments(FunctionCallInfo fcinfo, int index) {
  return {read_format(text_argument(fcinfo, index, "format", SerialFormat::kMaxLength)),
          read_zone(text_argument(fcinfo, index + 1, "zone"))};
}

std::int64_t unix_ms_of(TimestampTz at) {
  if (TIMESTAMP_NOT_FINITE(at)) {
    ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("time must be finite"));
  }
  return thousands_in(at) + kServerEpochMs;
}

Datum timestamp_datum(std::int64_t unix_ms) {
  if (unix_ms - kServerEpochMs >= END_TIMESTAMP / 1000) {
    ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("timestamp out of range"));
  }
  return TimestampTzGetDatum((unix_ms - kServerEpochMs) * 1000);
}

void report_other_period(const char* owner, const char* kept, PeriodLength asked) {
  ereport(
      ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
      errmsg("the period of %s is \"%s\", but the format's is \"%s\"", owner, kept, name_of(asked)),
      errhint("Each length of period needs a count of its own."));
  pg_unreachable();
}

void report_period_full(const char* owner, std::int64_t maximum) {
  ereport(ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
          errmsg("%s has reached its maximum of " INT64_FORMAT " in one period", owner, maximum));
  pg_unreachable();
}

void require_count(std::int64_t last) { require_range("count", last, 0, kLastCount); }

}  // namespace idgen
