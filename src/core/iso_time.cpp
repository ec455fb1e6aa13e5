#include "core/iso_time.hpp"

#include "core/ascii.hpp"
#include "core/local_hour.hpp"

namespace idgen {
namespace {

constexpr std::int64_t kMinuteMs = 60'000;
constexpr std::int64_t kHourMs = 60 * kMinuteMs;

class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : rest_(text) {}

  std::optional<std::int64_t> run() {
    const LocalHour day = read_date();
    if (failed_) return std::nullopt;
    std::int64_t ms =
        std::chrono::milliseconds{std::chrono::sys_days{day.date()}.time_since_epoch()}.count();
    if (skip("t") || (skip_space() && digits_ahead() > 0)) ms += read_time();
    ms -= read_offset();
    if (failed_ || !rest_.empty()) return std::nullopt;
    return ms;
  }

 private:
  bool skip(std::string_view word) {
    if (!ascii::starts_with_word(rest_, word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool skip_space() {
    const std::size_t before = rest_.size();
    rest_ = ascii::trim(rest_);
    return rest_.size() != before;
  }

  std::size_t digits_ahead() const {
    return std::min(rest_.find_first_not_of("0123456789"), rest_.size());
  }

  int take(std::size_t digits, int lowest, int highest) {
    const int value = ascii::read_digits<int>(ascii::slice(rest_, 0, digits)).value_or(-1);
    if (rest_.size() < digits || value < lowest || value > highest) failed_ = true;
    rest_ = ascii::slice(rest_, digits);
    return failed_ ? lowest : value;
  }

  bool has_next_part(std::string_view separator) { return skip(separator) || digits_ahead() > 0; }

  LocalHour read_date() {
    const int year = take(4, 1, 9999);
    skip("-");
    if (skip("w")) {
      const LocalHour monday = monday_of(year, take(2, 1, 53));
      failed_ |= monday.iso_year() != year;
      return monday.plus_days(has_next_part("-") ? take(1, 1, 7) - 1 : 0);
    }
    if (digits_ahead() == 3) {
      const LocalHour day = LocalHour{year}.plus_days(take(3, 1, 366) - 1);
      failed_ |= day.year != year;
      return day;
    }
    const int month = take(2, 1, 12);
    skip("-");
    const LocalHour day{year, month, take(2, 1, 31)};
    failed_ |= !day.date().ok();
    return day;
  }

  std::int64_t read_time() {
    std::int64_t unit = kHourMs;
    std::int64_t ms = take(2, 0, 24) * unit;
    while (unit > 1000 && has_next_part(":")) {
      unit /= 60;
      ms += take(2, 0, 59) * unit;
    }
    if (skip(".") || skip(",")) ms += read_fraction_of(unit);
    failed_ |= ms > 24 * kHourMs;
    return ms;
  }

  std::int64_t read_fraction_of(std::int64_t unit) {
    const std::size_t digits = std::clamp<std::size_t>(digits_ahead(), 1, 9);
    std::int64_t ms = take(digits, 0, 999'999'999) * unit;
    for (std::size_t i = 0; i < digits; ++i) ms /= 10;
    rest_.remove_prefix(digits_ahead());
    return ms;
  }

  std::int64_t read_offset() {
    skip_space();
    if (rest_.empty() || skip("z") || skip("utc")) return 0;
    const bool is_west = skip("-");
    failed_ |= !is_west && !skip("+");
    std::int64_t ms = take(2, 0, 23) * kHourMs;
    if (has_next_part(":")) ms += take(2, 0, 59) * kMinuteMs;
    return is_west ? -ms : ms;
  }

  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace

std::optional<std::int64_t> read_iso_time(std::string_view text) { return TimeReader(text).run(); }

}  // namespace idgen
