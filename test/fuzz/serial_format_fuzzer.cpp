// The input is a format and, after a line feed, a text to read with it.
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "check.hpp"
#include "core/serial_format.hpp"

namespace idgen::fuzz {
namespace {

constexpr int kNode = 1023;
constexpr int kLatestYear = 2099;

std::string print(SerialFormat format, Serial serial) {
  format.set_period(serial.period, kNode);
  // A buffer of the exact size, so that ASan sees one byte too many.
  std::vector<char> text(format.printed_length(serial.count));
  format.print(serial.count, text.data());
  return {text.begin(), text.end()};
}

Serial random_serial(const SerialFormat& format, std::minstd_rand& random) {
  const auto below = [&random](std::int64_t bound) { return static_cast<int>(random() % bound); };
  const LocalHour at{kLatestYear - below(100), 1 + below(12), 1 + below(28), below(24)};
  const int shift = below(30);
  return {period_of(at, format.period_length()), below(kCountsPerPeriod) >> shift};
}

void check_printing(SerialFormat format, std::minstd_rand& random) {
  const Serial serial = random_serial(format, random);
  const auto again = format.read(print(format, serial), kNode, kLatestYear);
  check(again && again->value() == serial.value(), "a serial reads back, and so is unique");

  const Serial other = random_serial(format, random);
  format.set_period(std::min(serial.period, other.period), kNode);
  check(print(format, serial) > format.sorting_prefix() &&
            print(format, other) > format.sorting_prefix(),
        "this period and later ones sort after the prefix");
}

void check_reading(const SerialFormat& format, std::string_view text) {
  const auto serial = format.read(text, kNode, kLatestYear);
  check(!serial || print(format, *serial) == text, "only what could be printed is read");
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
