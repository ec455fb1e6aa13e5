// The input is a format and, after a line feed, a text to read with it.
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "check.hpp"
#include "core/serial_format.hpp"

namespace idgen::fuzz {
namespace {

constexpr ReadingContext kContext{1023, 2099};

std::string print(SerialFormat format, DatedSerial serial) {
  format.set_date(serial.date, kContext.node.value_or(0));
  // A buffer of the exact size, so that ASan sees one byte too many.
  std::vector<char> text(format.printed_length(serial.count));
  format.print(serial.count, text.data());
  check(text.size() <= format.longest_length(serial.count), "nothing prints longer than foreseen");
  return {text.begin(), text.end()};
}

// The years of every kind stay within the century that is read.
DatedSerial random_serial(const SerialFormat& format, std::minstd_rand& random) {
  const auto below = [&random](std::int64_t bound) { return static_cast<int>(random() % bound); };
  const LocalHour at = LocalHour{2001, 1, 1, below(24)}.plus_days(below(35'700));
  const int shift = below(30);
  return {{format.calendar().period_of(at), below(kCountsPerPeriod) >> shift}, at};
}

void check_printing(SerialFormat format, std::minstd_rand& random) {
  const DatedSerial serial = random_serial(format, random);
  const auto again = format.read(print(format, serial), kContext);
  check(again && again->value() == serial.value(), "a serial reads back, and so is unique");
  if (serial.period == 0) return;

  const DatedSerial other = random_serial(format, random);
  const LocalHour start = format.calendar().start_of(std::min(serial.period, other.period));
  format.set_date(start, kContext.node.value_or(0));
  check(print(format, serial) > format.sorting_prefix() &&
            print(format, other) > format.sorting_prefix(),
        "this period and later ones sort after the prefix");
}

void check_reading(const SerialFormat& format, std::string_view text) {
  const auto serial = format.read(text, kContext);
  check(!serial || print(format, *serial) == text, "only what could be printed is read");
  const auto unpadded = format.read_unpadded(text, kContext);
  check(!unpadded || print(format, *unpadded).ends_with(text),
        "only zeros are put before a number");
}

void check_format(std::string_view input) {
  const std::string_view text = input.substr(0, input.find('\n'));
  const auto format = SerialFormat::parse(text);
  if (!accepted(format, text)) return;
  std::minstd_rand random(std::hash<std::string_view>{}(input));
  check_printing(*format, random);
  if (text.size() < input.size()) check_reading(*format, input.substr(text.size() + 1));

  std::string damaged = print(*format, random_serial(*format, random));
  char& victim = damaged[random() % damaged.size()];
  victim = static_cast<char>('-' + random() % 14);
  check_reading(*format, damaged);
}

}  // namespace
}  // namespace idgen::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  idgen::fuzz::check_format(idgen::fuzz::as_text(data, size));
  return 0;
}
