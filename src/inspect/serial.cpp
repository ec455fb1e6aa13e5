// Serial and gapless numbers in the survey. A Highest holds a Serial's value.
#include <utility>

#include "inspect/sequence.hpp"
#include "pg/formats.hpp"
#include "pg/spi.hpp"
#include "store/clocks.hpp"

extern "C" {
#include "catalog/pg_type.h"
}

namespace idgen {
namespace {

constexpr SequenceRequest kMove{kCatchUp, SequenceUse::kSerial, ACL_NO_RIGHTS};
constexpr std::int64_t kLastCount = kCountsPerPeriod - 1;

// Hours from UTC, for when the zone is not known.
constexpr int kEarliestZone = -12;
constexpr int kLatestZone = 14;

Period period_in_utc(int hours_from_now, PeriodLength length) {
  return period_at(wall_ms() + std::int64_t{hours_from_now} * 3'600'000, read_zone("GMT"), length);
}

const char* known_zone(const Use& use) {
  const char* zone = use.call.zone;
  return zone != nullptr && pg_tzset(zone) != nullptr ? zone : nullptr;
}

Period current_period(const Use& use, int unknown_zone, PeriodLength length) {
  const char* zone = known_zone(use);
  return zone == nullptr ? period_in_utc(unknown_zone, length)
                         : period_at(wall_ms(), pg_tzset(zone), length);
}

const char* start_as_sql(Period period, const char* zone) {
  if (period == 0) return "now()";
  const LocalHour start = start_of(period);
  return psprintf("timestamp '%04d-%02d-%02d %02d:00' AT TIME ZONE %s", start.year, start.month,
                  start.day, start.hour, quote_literal_cstr(zone == nullptr ? "GMT" : zone));
}

PeriodLength length_in(const Use& use) { return read_format(use.call.format).period_length(); }

std::int64_t largest_count(const Use& use) {
  const std::optional<int> longest = use.column->longest_text();
  const SerialFormat format = read_format(use.call.format);
  std::int64_t count = kLastCount;
  while (longest && count > 0 && std::cmp_greater(format.printed_length(count), *longest)) {
    count /= 10;
  }
  return count;
}

// Selects at least the numbers from period `first` on, in a way that an index can serve.
const char* numbers_query(const IdColumn& column, SerialFormat format, Period first, int node) {
  const char* rows = psprintf("FROM %s WHERE %s IS NOT NULL", column.table, column.name);
  if (!column.is_text()) {
    // A cast to a number has dropped the leading zeros.
    return psprintf("SELECT repeat('0', %zu - length(%s::text)) || %s::text %s",
                    format.printed_length(0), column.name, column.name, rows);
  }
  if (first == 0) return psprintf("SELECT %s::text %s", column.name, rows);
  format.set_period(first, node);
  const std::string_view prefix = format.sorting_prefix();
  return psprintf("SELECT %s::text %s AND %s >= %s", column.name, rows, column.name,
                  quote_literal_cstr(pnstrdup(prefix.data(), prefix.size())));
}

class Formatted : public Generator {
 public:
  using Generator::Generator;

 protected:
  ~Formatted() = default;

  Gauge gauge_at(Serial last) const {
    Gauge gauge{last.count, kLastCount, 0, std::nullopt, ""};
    heed_columns(gauge, largest_count, [&](std::int64_t maximum) {
      return maximum == 0 ? 1 : static_cast<double>(last.count) / static_cast<double>(maximum);
    });
    if (last.period < current_period(uses().front(), kEarliestZone, length_of(last.period))) {
      gauge.more_room = nullptr;
    }
    return gauge;
  }

  // Keeps the highest number of each period from `first` on.
  void find_in_periods(const Use& use, Period first, PallocVector<Highest>& found) const {
    SerialFormat format = read_format(use.call.format);
    const int number = node().number_or_zero();
    const char* query = numbers_query(*use.column, format, first, number);
    // For two-digit years: a series may be drawn for a date ahead, a serial only for today.
    const int latest_year = static_cast<int>(period_in_utc(0, PeriodLength::kYear)) +
                            (kind() == GeneratorKind::kGapless ? 49 : 1);
    for_each_row(query, [&](SpiRow row) {
      const std::optional<Serial> serial = format.read(view_of(row.datum(1)), number, latest_year);
      if (serial && serial->period >= first) keep_highest(use, *serial, found);
    });

    for (Highest& highest : found) {
      const Serial serial = Serial::from_value(highest.value);
      format.set_period(serial.period, number);
      highest.printed = TextDatumGetCString(serial_datum(format, serial.count));
    }
  }

 private:
  static void keep_highest(const Use& use, Serial serial, PallocVector<Highest>& found) {
    const auto period_of = [](const Highest& of) { return Serial::from_value(of.value).period; };
    Highest* place = std::ranges::lower_bound(found, serial.period, {}, period_of);
    if (place != found.end() && period_of(*place) == serial.period) {
      place->value = std::max(place->value, serial.value());
      return;
    }
    const std::ptrdiff_t index = place - found.begin();
    found.push_back({&use, nullptr, serial.value()});
    std::rotate(found.begin() + index, found.end() - 1, found.end());
  }
};

class SerialNumbers final : public Formatted {
 public:
  using Formatted::Formatted;

  std::optional<Gauge> gauge() const override {
    const std::optional<SequenceState> state = inspect_sequence(call().sequence);
    if (!state) return std::nullopt;
    const Serial last = Serial::from_value(last_passed(*state));
    Gauge gauge = gauge_at(last);
    gauge.slot = state->slot;
    if (last.period > current_period(uses().front(), kLatestZone, length_of(last.period))) {
      gauge.ahead_until = start_as_sql(last.period, known_zone(uses().front()));
    }
    return gauge;
  }

  const char* repair() const override { return sequence_repair(call().sequence, kMove.use); }
  bool is_usable_by(Oid role) const override { return may_draw_from(call().sequence, role); }

  // Periods that ended before yesterday, in any zone, will not be drawn in again.
  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    find_in_periods(use, period_in_utc(kEarliestZone - 24, length_in(use)), found);
  }

  Standing standing(const Highest& highest) const override {
    const std::optional<SequenceState> state = inspect_sequence(call().sequence);
    const PeriodLength length = length_in(*highest.use);
    if (state && state->next != 0 &&
        length_of(Serial::from_value(last_passed(*state)).period) != length) {
      return Standing::kOtherPeriod;
    }
    const Standing standing = sequence_standing(state, highest.value);
    if (standing != Standing::kBehind) return standing;
    const Serial serial = Serial::from_value(highest.value);
    if (serial.period < current_period(*highest.use, kEarliestZone, length)) {
      return Standing::kPassedByClock;
    }
    return serial.count < kLastCount ? Standing::kBehind : Standing::kWouldExhaust;
  }

  Move move_past(const Highest& highest) const override {
    const Move move = move_sequence(call().sequence, kMove, highest.value);
    const Serial from = Serial::from_value(move.from);
    const Serial to = Serial::from_value(move.to);
    return {from.period == to.period ? from.count : 0, to.count};
  }
};

class GaplessSeries final : public Formatted {
 public:
  using Formatted::Formatted;

  std::optional<Gauge> gauge() const override { return gauge_at(latest_up_to(PG_INT64_MAX)); }

  bool is_usable_by(Oid role) const override {
    const Oid function = own_function(
        "idgen_gapless", std::array<Oid, 4>{TEXTOID, TEXTOID, TEXTOID, TIMESTAMPTZOID});
    return DatumGetBool(DirectFunctionCall3(has_function_privilege_id_id, ObjectIdGetDatum(role),
                                            ObjectIdGetDatum(function), text_datum("EXECUTE")));
  }

  // Any period may be drawn in again.
  void find_highest(const Use& use, PallocVector<Highest>& found) const override {
    find_in_periods(use, 0, found);
  }

  Standing standing(const Highest& highest) const override {
    const Serial serial = Serial::from_value(highest.value);
    if (serial.count <= count_in(serial.period)) return Standing::kPassed;
    const Serial latest = latest_up_to(PG_INT64_MAX);
    if (latest.value() != 0 && length_of(latest.period) != length_of(serial.period)) {
      return Standing::kOtherPeriod;
    }
    return serial.count < kLastCount ? Standing::kBehind : Standing::kWouldExhaust;
  }

  Move move_past(const Highest& highest) const override {
    const Serial serial = Serial::from_value(highest.value);
    Datum at = 0;
    for_each_row(psprintf("SELECT %s", start_as_sql(serial.period, nullptr)),
                 [&](SpiRow row) { at = row.datum(1); });
    const Oid set = own_function("idgen_gapless_set", std::array<Oid, 5>{TEXTOID, INT8OID, TEXTOID,
                                                                         TEXTOID, TIMESTAMPTZOID});
    const std::int64_t before = count_in(serial.period);
    return {before, DatumGetInt64(OidFunctionCall5(
                        set, text_datum(name()), Int64GetDatum(serial.count),
                        text_datum(highest.use->call.format), text_datum("GMT"), at))};
  }

 private:
  Serial latest_up_to(Period period) const {
    Serial latest;
    for_each_row(psprintf("SELECT period, last FROM idgen_catalog.gapless_count WHERE series = %s "
                          "AND period <= %s ORDER BY period DESC LIMIT 1",
                          quote_literal_cstr(name()), sql_number(period)),
                 [&](SpiRow row) {
                   latest = {DatumGetInt64(row.datum(1)), DatumGetInt64(row.datum(2))};
                 });
    return latest;
  }

  std::int64_t count_in(Period period) const {
    const Serial latest = latest_up_to(period);
    return latest.period == period ? latest.count : 0;
  }
};

}  // namespace

const Generator* survey_serial(std::span<const Use> uses, NodeNumber node) {
  return make_generator<SerialNumbers>(uses, node);
}

const Generator* survey_gapless(std::span<const Use> uses, NodeNumber node) {
  return make_generator<GaplessSeries>(uses, node);
}

}  // namespace idgen
