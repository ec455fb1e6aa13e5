#include "inspect/kinds/formatted.hpp"

#include "core/ascii.hpp"
#include "inspect/numbers.hpp"
#include "inspect/reading/read_or_catch.hpp"
#include "pg/dates.hpp"
#include "pg/series_map.hpp"
#include "store/drawing/clocks.hpp"

extern "C" {
#include "mb/pg_wchar.h"
}

namespace idgen {
namespace {

std::int64_t largest_count(const Use& use) {
  const IdColumn& column = *use.column;
  SerialFormat format = read_format(use.call.format);
  // August is the longest month in Roman numerals.
  format.set_date({date_at(wall_ms(), pg_tzset("GMT"), {}).year, 8, 1}, 0);
  const auto fits = [&](std::int64_t count) {
    const std::string_view text = view_of(serial_datum(format, count));
    if (column.is_text()) {
      return pg_mbstrlen_with_len(text.data(), static_cast<int>(text.size())) <=
             column.longest_text().value_or(PG_INT32_MAX);
    }
    const std::optional<std::int64_t> number = ascii::read_digits<std::int64_t>(text);
    return number ? *number <= column.largest_number() : !format.prints_only_digits();
  };
  if (fits(kLastCount)) return kLastCount;
  std::int64_t largest = 0;
  for (std::int64_t step = 1 << 29; step > 0; step /= 2) {
    if (largest + step < kLastCount && fits(largest + step)) largest += step;
  }
  return largest;
}

}  // namespace

Period period_in(const GeneratorCall& call, int unknown_zone, PeriodLength length,
                 std::int64_t ms_from_now) {
  Calendar calendar = call.format == nullptr ? Calendar{} : read_format(call.format).calendar();
  if (calendar.length != length) calendar = {length};
  if (call.zone == nullptr) ms_from_now += std::int64_t{unknown_zone} * 3'600'000;
  const pg_tz* zone = pg_tzset(call.zone == nullptr ? "GMT" : call.zone);
  return calendar.period_of(date_at(wall_ms() + ms_from_now, zone, calendar));
}

GeneratorCall with_format(GeneratorCall generator, const char* format, const char* zone) {
  if (format != nullptr && SerialFormat::parse(format)) generator.format = format;
  if (zone != nullptr && pg_tzset(zone) != nullptr) generator.zone = zone;
  return generator;
}

void Formatted::warn_if_nothing_is_its_own(const Use& use) const {
  read_or_catch([&] { warn_if_nothing_matches({*use.column, name(), use.call.format}); });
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

void Formatted::find_in_periods(const Use& use, Period first, PallocVector<Highest>& found) const {
  struct Top {
    std::int64_t count;
    LocalHour date;
  };
  SeriesMap<Top> tops(CurrentMemoryContext);
  const auto note = [&](std::string_view series, DatedSerial serial) {
    Top& top = tops[{series, serial.period}].value;
    if (serial.count >= top.count) top = {serial.count, serial.date};
  };
  read_numbers({*use.column, name(), use.call.format}, note, first);

  SerialFormat format = read_format(use.call.format);
  tops.for_each([&](const auto& entry) {
    format.set_date(entry.value.date, node().number_or_zero());
    found.push_back({&use, TextDatumGetCString(serial_datum(format, entry.value.count)),
                     Serial{entry.key.period, entry.value.count}.value(), entry.key.series.data()});
  });
  std::ranges::sort(found, std::ranges::greater{}, &Highest::value);
}

}  // namespace idgen
