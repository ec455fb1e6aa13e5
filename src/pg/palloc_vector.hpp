// A growing array in the current memory context.
#pragma once

#include "pg/server.hpp"

namespace idgen {

template <class T>
class PallocVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  void push_back(const T& item) {
    if (size_ == capacity_) {
      capacity_ = std::max<std::size_t>(2 * capacity_, 4);
      const std::size_t bytes = capacity_ * sizeof(T);
      items_ = static_cast<T*>(items_ == nullptr ? palloc(bytes) : repalloc(items_, bytes));
    }
    items_[size_++] = item;
  }
  void pop_back() { --size_; }
  void release() {
    if (items_ != nullptr) pfree(items_);
    *this = {};
  }

  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  T& back() const { return items_[size_ - 1]; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace idgen
