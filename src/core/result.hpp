// Errors as values: the core runs inside the server, where nothing may throw.
#pragma once

#include <cstddef>

namespace idgen {

struct Problem {
  const char* cause = nullptr;  // a static, lower-case phrase
  std::size_t position = 0;     // 1-based byte of the input, or 0 for the input as a whole
};

template <class T>
class [[nodiscard]] Result {
 public:
  constexpr Result(const T& value) : value_(value) {}
  constexpr Result(Problem problem) : problem_(problem) {}

  constexpr explicit operator bool() const { return problem_.cause == nullptr; }
  constexpr const T& operator*() const { return value_; }
  constexpr const T* operator->() const { return &value_; }
  constexpr Problem problem() const { return problem_; }

 private:
  T value_{};
  Problem problem_;
};

}  // namespace idgen
