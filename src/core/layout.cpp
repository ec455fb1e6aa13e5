#include "core/layout.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>
#include <optional>

#include "core/ascii.hpp"
#include "core/iso_time.hpp"

namespace idgen {
namespace {

struct NamedLayout {
  std::string_view name;
  Layout layout;
};

constexpr std::array<NamedLayout, 9> kNamedLayouts{{
    {"twitter", {1288834974657, 1, 41, 10, 12, false}},
    {"discord", {1420070400000, 1, 41, 10, 12, false}},
    {"instagram", {1314220021721, 1, 40, 13, 10, false}},
    {"pgedge", {1672531200000, 1, 41, 10, 12, false}},
    {"sonyflake", {1409529600000, 10, 39, 16, 8, true}},
    {"sonyflake2", {1735689600000, 10, 39, 16, 8, true}},
    {"tsid", {1577836800000, 1, 41, 10, 12, false}},
    {"mastodon", {0, 1, 47, 0, 16, false}},
    {"js53", {1767225600000, 10, 38, 5, 10, false}},
}};

constexpr std::int64_t kLatestEpochMs = 253402300799999;  // the end of 9999
constexpr std::int64_t kWidestInteger = 31;               // node and counter decode as integer

class SpecParser {
 public:
  explicit SpecParser(std::string_view input) : input_(input), rest_(input) {}

  Result<Layout> run() {
    for (skip(kSeparators); !rest_.empty(); skip(kSeparators)) {
      if (const Problem problem = read_setting(); problem.cause != nullptr) return problem;
    }
    if (!values_[kEpoch]) return Problem{"no epoch"};
    if (values_[kTime].value_or(0) == 0) return Problem{"no time field"};
    if (values_[kCounter].value_or(0) == 0) return Problem{"no counter field"};
    const std::int64_t node_bits = values_[kNode].value_or(0);
    const std::int64_t lower_bits = node_bits + *values_[kCounter];
    if (*values_[kTime] + lower_bits > 64) return Problem{"fields of more than 64 bits in all"};
    // The time's highest bit of 64 is the sign, at which the layout runs out.
    const std::int64_t time_bits = std::min(*values_[kTime], 63 - lower_bits);
    if (node_bits > kWidestInteger || *values_[kCounter] > kWidestInteger) {
      return Problem{"a node or counter field of more than 31 bits"};
    }
    return Layout{*values_[kEpoch],
                  static_cast<std::int32_t>(values_[kTick].value_or(1)),
                  static_cast<std::uint8_t>(time_bits),
                  static_cast<std::uint8_t>(node_bits),
                  static_cast<std::uint8_t>(*values_[kCounter]),
                  node_lowest_ && node_bits > 0};
  }

 private:
  enum Setting : std::size_t { kEpoch, kTick, kTime, kNode, kCounter };
  static constexpr std::array<std::string_view, 5> kSettings{"epoch", "tick", "time", "node",
                                                             "counter"};
  static constexpr std::string_view kSpace = " \t\n\v\f\r";
  static constexpr std::string_view kSeparators = ", \t\n\v\f\r";

  Problem at(std::string_view part, const char* cause) const {
    return {cause, ascii::position_in(input_, part)};
  }

  void skip(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }

  std::string_view take_word() {
    skip(kSpace);
    const std::string_view word = ascii::slice(rest_, 0, rest_.find_first_of("=, \t\n\v\f\r"));
    rest_.remove_prefix(word.size());
    skip(kSpace);
    return word;
  }

  static const std::string_view* find_setting(std::string_view name) {
    return std::ranges::find_if(
        kSettings, [name](std::string_view setting) { return ascii::is_word(name, setting); });
  }

  // A time may hold spaces and a comma, so it ends before the next setting's name.
  std::string_view take_epoch() {
    skip(kSpace);
    const std::size_t sign = rest_.find('=');
    std::string_view text = ascii::trim(ascii::slice(rest_, 0, sign));
    const std::size_t last_word = text.find_last_of(kSeparators) + 1;
    if (sign != std::string_view::npos ||
        find_setting(ascii::slice(text, last_word)) != kSettings.end()) {
      text = ascii::slice(text, 0, last_word);
    }
    text = ascii::slice(text, 0, text.find_last_not_of(kSeparators) + 1);
    rest_.remove_prefix(text.size());
    return text;
  }

  Problem read_setting() {
    const std::string_view name = take_word();
    const auto* found = find_setting(name);
    if (found == kSettings.end()) return at(name, "an unknown setting");
    const auto setting = static_cast<Setting>(found - kSettings.begin());
    if (values_[setting]) return at(name, "a setting that is given twice");
    if (!rest_.starts_with('=')) return at(name, "a setting with no value");
    rest_.remove_prefix(1);
    if (setting > kTime && !values_[kTime]) return at(name, "a field before the time field");
    if (setting == kNode) node_lowest_ = values_[kCounter].has_value();
    return read_value(setting, setting == kEpoch ? take_epoch() : take_word());
  }

  Problem read_value(Setting setting, std::string_view text) {
    std::optional<std::int64_t> value = ascii::read_digits<std::int64_t>(text);
    if (setting == kEpoch) {
      if (!value) value = read_iso_time(text);
      if (!value || *value < 0 || *value > kLatestEpochMs) {
        return at(text, "an epoch that is neither Unix milliseconds nor an ISO date from 1970 on");
      }
    } else if (!value) {
      return at(text, "a value that is not a whole number");
    } else if (setting == kTick && (*value < 1 || *value > Layout::kLongestTickMs)) {
      return at(text, "a tick outside 1 to 1000 milliseconds");
    } else if (setting != kTick && *value > 63) {
      return at(text, "a field of more than 63 bits");
    }
    values_[setting] = value;
    return {};
  }

  std::string_view input_;
  std::string_view rest_;
  std::array<std::optional<std::int64_t>, kSettings.size()> values_{};
  bool node_lowest_ = false;
};

}  // namespace

Result<Layout> Layout::parse(std::string_view text) {
  if (text.size() > kMaxLength) return Problem{"more than 256 bytes"};
  if (text.find('=') != std::string_view::npos) return SpecParser(text).run();
  for (const NamedLayout& named : kNamedLayouts) {
    if (ascii::is_word(ascii::trim(text), named.name)) return named.layout;
  }
  return Problem{"an unknown name"};
}

std::size_t Layout::describe(char (&out)[kMaxLength]) const {
  for (const NamedLayout& named : kNamedLayouts) {
    if (named.layout == *this) return named.name.copy(out, kMaxLength);
  }
  return static_cast<std::size_t>(std::snprintf(
      out, kMaxLength, "epoch=%" PRId64 " tick=%d time=%d %s=%d %s=%d", epoch_ms, tick_ms,
      time_bits, node_lowest ? "counter" : "node", node_lowest ? counter_bits : node_bits,
      node_lowest ? "node" : "counter", node_lowest ? node_bits : counter_bits));
}

}  // namespace idgen
