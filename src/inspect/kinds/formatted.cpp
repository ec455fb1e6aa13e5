#include "inspect/kinds/formatted.hpp"

#include "core/ascii.hpp"
#include "inspect/numbers.hpp"
#include "inspect/reading/read_or_catch.hpp"
#include "pg/dates.hpp"
#include "pg/series_map.hpp"
#include "store/drawing/clocks.hpp"
#include "store/numbering/row_format.hpp"

extern "C" {
#include "mb/pg_wchar.h"
}

namespace idgen {
namespace {

std::int64_t largest_count(const Use& use, std::int64_t highest) {
  const IdColumn& column = *use.column;
  SerialFormat format = RowFormat(use.call.format).format();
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
  if (fits(highest)) return highest;
  std::int64_t largest = 0;
  for (std::int64_t step = std::int64_t{1} << 59; step > 0; step /= 2) {
    if (largest + step < highest && fits(largest + step)) largest += step;
  }
  return largest;
}

}  // namespace

Period period_in(const GeneratorCall& call, int unknown_zone, PeriodLength length,
                 std::int64_t ms_from_now) {
  Calendar calendar =
      call.format == nullptr ? Calendar{} : RowFormat(call.format).format().calendar();
  if (calendar.length != length) calendar = {length};
  if (call.zone == nullptr) ms_from_now += std::int64_t{unknown_zone} * 3'600'000;
  const pg_tz* zone = pg_tzset(call.zone == nullptr ? "GMT" : call.zone);
  return calendar.period_of(date_at(wall_ms() + ms_from_now, zone, calendar));
}

GeneratorCall with_format(GeneratorCall generator, const char* format, const char* zone) {
  if (format != nullptr && RowFormat::is_valid(format)) generator.format = format;
  if (zone != nullptr && pg_tzset(zone) != nullptr) generator.zone = zone;
  return generator;
}

void Formatted::warn_if_nothing_is_its_own(const Use& use) const {
  read_or_catch([&] { warn_if_nothing_matches({*use.column, name(), use.call.format}); });
}

Gauge Formatted::gauge_at(Serial last) const {
  const std::int64_t highest = highest_count(last.period);
  Gauge gauge{last.count, highest, 0, std::nullopt, ""};
  const auto capacity = [=](const Use& use) { return largest_count(use, highest); };
  fit_to_columns(gauge, highest, capacity, [&](std::int64_t maximum) {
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
    std::array<char, SerialFormat::kMaxPrinted + 1> text;
  };
  SeriesMap<Top> tops(CurrentMemoryContext);
  const auto note = [&](std::string_view series, Serial serial, std::string_view text) {
    if (serial.count > highest_count(serial.period)) return;
    Top& top = tops[{series, serial.period}].value;
    if (serial.count < top.count) return;
    top.count = serial.count;
    top.text[text.copy(top.text.data(), SerialFormat::kMaxPrinted)] = '\0';
  };
  read_numbers({*use.column, name(), use.call.format}, note, first);

  tops.for_each([&](const auto& entry) {
    found.push_back({&use, entry.value.text.data(),
                     Serial{entry.key.period, entry.value.count}.value(), entry.key.series.data(),
                     entry.key.period});
  });
  std::ranges::sort(found, std::ranges::greater{}, &Highest::value);
}

}  // namespace idgen
