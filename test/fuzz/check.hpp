#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "core/result.hpp"

namespace idgen::fuzz {

inline void check(bool holds, const char* invariant) {
  if (holds) return;
  std::fprintf(stderr, "broken invariant: %s\n", invariant);
  std::abort();
}

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Whether the input was taken. A refusal must point into the input or at its end.
template <class T>
bool accepted(const Result<T>& result, std::string_view input) {
  if (result) return true;
  check(result.problem().position <= input.size() + 1, "a position lies in the input");
  return false;
}

}  // namespace idgen::fuzz
