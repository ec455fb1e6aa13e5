#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string_view>

namespace idgen {

// The same numbers in every run and with every standard library.
class SeededRandom {
 public:
  std::uint64_t bits() { return engine_(); }
  std::uint64_t below(std::uint64_t bound) { return bits() % bound; }
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(below(static_cast<std::uint64_t>(high - low + 1)));
  }
  // Numbers of every length are about equally likely.
  std::uint64_t any_length_below(std::uint64_t bound) {
    const std::uint64_t shift = below(64);
    return (bits() >> shift) % bound;
  }

 private:
  std::mt19937_64 engine_{20171123};
};

struct BadInput {
  std::string_view text;
  std::string_view part_of_cause;
  std::size_t position;
};

template <class Parse>
void expect_refused(Parse parse, std::initializer_list<BadInput> inputs) {
  for (const BadInput& input : inputs) {
    SCOPED_TRACE(input.text);
    const auto result = parse(input.text);
    ASSERT_FALSE(result);
    const std::string_view cause = result.problem().cause;
    EXPECT_NE(cause.find(input.part_of_cause), std::string_view::npos) << cause;
    EXPECT_EQ(result.problem().position, input.position);
  }
}

}  // namespace idgen
