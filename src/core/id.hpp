// The high-low id: session, counter and class, and their base-36 text.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "result.hpp"

namespace idgen {

inline constexpr std::uint64_t kClassCount = 36ULL * 36 * 36;
inline constexpr std::uint64_t kCountersPerSession = kClassCount * kClassCount;
inline constexpr std::uint64_t kSessionCount = kCountersPerSession;
inline constexpr std::uint64_t kSessionsPerNode = kClassCount * 36;
inline constexpr int kNodeCount = 1024;

inline constexpr std::size_t kClassLength = 3;
inline constexpr std::size_t kIdLength = 15;

using ClassNumber = std::uint16_t;
using IdText = std::array<char, kIdLength>;

struct Id {
  std::uint64_t ordinal = 0;  // session * kCountersPerSession + counter
  ClassNumber class_number = 0;

  static constexpr Id from_parts(std::uint64_t session, std::uint64_t counter, ClassNumber number) {
    return {session * kCountersPerSession + counter, number};
  }
  constexpr std::uint64_t session() const { return ordinal / kCountersPerSession; }
  constexpr std::uint64_t counter() const { return ordinal % kCountersPerSession; }
  constexpr int node() const { return static_cast<int>(session() / kSessionsPerNode); }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 mistakes the generated "< 0".
  friend constexpr auto operator<=>(const Id&, const Id&) = default;
};

enum class Fill : char { kHash = '#', kZero = '0' };

Result<Id> parse_id(std::string_view text);
Result<ClassNumber> parse_class(std::string_view text);

IdText print_id(Id id, Fill fill = Fill::kHash);
std::array<char, kClassLength> print_class(ClassNumber number);

}  // namespace idgen
