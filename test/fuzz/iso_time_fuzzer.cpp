// The C library's calendar is the judge.
#include <ctime>
#include <functional>
#include <random>
#include <string>

#include "check.hpp"
#include "core/iso_time.hpp"

namespace idgen::fuzz {
namespace {

constexpr std::int64_t kDaySeconds = 86'400;
constexpr std::int64_t kFirstSecond = -62'135'596'800;  // of the year 1
constexpr std::int64_t kEndSecond = 253'402'300'800;    // of the year 9999

std::string print(std::time_t second, const char* form) {
  std::tm parts{};
  gmtime_r(&second, &parts);
  std::string text(64, '\0');
  text.resize(std::strftime(text.data(), text.size(), form, &parts));
  return text;
}

// In any form of the date, and with any offset.
void check_printing(std::int64_t second, std::mt19937_64& random) {
  constexpr const char* kForms[] = {"%4Y-%m-%dT%H:%M:%S", "%4Y%m%dt%H%M%S",  "%4G-W%V-%u %H:%M:%S",
                                    "%4GW%V%uT%H%M%S",    "%4Y-%jT%H:%M:%S", "%4Y%j %H%M%S"};
  const auto offset = static_cast<std::int64_t>(random() % 1440 * 60);
  const bool is_west = random() % 2 == 0;
  const auto microseconds = static_cast<std::int64_t>(random() % 1'000'000);
  const std::string text =
      print(is_west ? second - offset : second + offset, kForms[random() % std::size(kForms)]) +
      "." + std::to_string(1'000'000 + microseconds).substr(1) + (is_west ? "-" : " +") +
      print(offset, random() % 2 == 0 ? "%H:%M" : "%H%M");
  check(read_iso_time(text) == second * 1000 + microseconds / 1000, "a printed time reads back");
}

void check_reading(const std::string& text) {
  const auto ms = read_iso_time(text);
  if (!ms) return;
  // A time of day and an offset each move it by a day at most, and the last week ends in the next
  // year.
  const std::int64_t year = std::stoi(text.substr(0, 4));
  const auto year_at = [&](int days) {
    return std::stoi(print(*ms / 1000 + days * kDaySeconds, "%Y"));
  };
  check(year_at(-6) <= year && year <= year_at(6), "a time is in the year that it names");
  if (text.find_first_not_of("0123456789") == std::string::npos) {
    check(text == print(*ms / 1000, "%4Y%m%d") || text == print(*ms / 1000, "%4Y%j"),
          "only a date that exists is read");
  }
}

void check_time(std::string_view input) {
  std::mt19937_64 random(std::hash<std::string_view>{}(input));
  constexpr std::int64_t kMargin = 7 * kDaySeconds;
  constexpr std::uint64_t kSeconds = kEndSecond - kFirstSecond - 2 * kMargin;
  check_printing(kFirstSecond + kMargin + static_cast<std::int64_t>(random() % kSeconds), random);
  check_reading(std::string(input));
}

}  // namespace
}  // namespace idgen::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  idgen::fuzz::check_time(idgen::fuzz::as_text(data, size));
  return 0;
}
