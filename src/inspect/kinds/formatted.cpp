#include "inspect/kinds/formatted.hpp"

#include "inspect/column_values.hpp"
#include "store/clocks.hpp"

namespace idgen {
namespace {

std::int64_t largest_count(const Use& use) {
  const std::optional<int> longest = use.column->longest_text();
  const SerialFormat format = read_format(use.call.format);
  std::int64_t count = kLastCount;
  while (longest && count > 0 && std::cmp_greater(format.printed_length(count), *longest)) {
    count /= 10;
  }
  return count;
}

void keep_highest(const Use& use, Serial serial, PallocVector<Highest>& found) {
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

}  // namespace

Period period_in_utc(int hours_from_now, PeriodLength length) {
  return period_at(wall_ms() + std::int64_t{hours_from_now} * 3'600'000, read_zone("GMT"), length);
}

Period period_in(const GeneratorCall& call, int unknown_zone, PeriodLength length,
                 std::int64_t ms_from_now) {
  if (call.zone != nullptr) return period_at(wall_ms() + ms_from_now, pg_tzset(call.zone), length);
  return period_in_utc(unknown_zone + static_cast<int>(ms_from_now / 3'600'000), length);
}

GeneratorCall with_format(GeneratorCall generator, const OwnCall& call) {
  const char* format = call.string(1);
  if (format != nullptr && SerialFormat::parse(format)) generator.format = format;
  const char* zone = call.string(2);
  if (zone != nullptr && pg_tzset(zone) != nullptr) generator.zone = zone;
  return generator;
}

Gauge Formatted::gauge_at(Serial last) const {
  Gauge gauge{last.count, kLastCount, 0, std::nullopt, ""};
  fit_to_columns(gauge, kLastCount, &largest_count, [&](std::int64_t maximum) {
    return maximum == 0 ? 1 : static_cast<double>(last.count) / static_cast<double>(maximum);
  });
  if (last.period < period_in(call(), kEarliestZone, length_of(last.period))) {
    gauge.more_room = nullptr;
  }
  return gauge;
}

void Formatted::find_in_periods(const Use& use, Period first, int years_ahead,
                                PallocVector<Highest>& found) const {
  // A worker draws none, and would read the coordinator's.
  if (node_state().citus_worker) return;
  SerialFormat format = read_format(use.call.format);
  const int number = node().number_or_zero();
  const int latest_year = static_cast<int>(period_in_utc(0, PeriodLength::kYear)) + years_ahead;
  format.set_period(first, number);

  MemoryContext results = CurrentMemoryContext;
  read_texts(*use.column, first == 0 ? "" : format.sorting_prefix(), format.printed_length(0),
             [&](std::string_view text) {
               const std::optional<Serial> serial = format.read(text, number, latest_year);
               if (!serial || serial->period < first) return;
               MemoryContext scratch = MemoryContextSwitchTo(results);
               keep_highest(use, *serial, found);
               MemoryContextSwitchTo(scratch);
             });

  std::reverse(found.begin(), found.end());
  for (Highest& highest : found) {
    const Serial serial = Serial::from_value(highest.value);
    format.set_period(serial.period, number);
    highest.printed = TextDatumGetCString(serial_datum(format, serial.count));
  }
}

}  // namespace idgen
