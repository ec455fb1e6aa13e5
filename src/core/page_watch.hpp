// Notices, with no lock or pin, that a page in a pool of buffers has changed.
#pragma once

#include <atomic>
#include <cstring>

namespace idgen {

// A Frame points at one buffer, and has is_valid(), and tag() and lsn() as references into it.
template <class Frame>
class PageWatch {
 public:
  // The buffer is locked.
  void remember(Frame frame) {
    frame_ = frame;
    tag_ = frame.tag();
    lsn_ = frame.lsn();
  }

  // While the buffer is valid and bears the page's tag, it holds the page's latest state. If it
  // loses the page after those tests, what it holds instead has another LSN.
  bool unchanged() const {
    if (!frame_.is_valid()) return false;
    std::atomic_thread_fence(std::memory_order_acquire);
    if (std::memcmp(&frame_.tag(), &tag_, sizeof tag_) != 0) return false;
    std::atomic_thread_fence(std::memory_order_acquire);
    return std::memcmp(&frame_.lsn(), &lsn_, sizeof lsn_) == 0;
  }

 private:
  Frame frame_{};
  typename Frame::Tag tag_{};
  typename Frame::Lsn lsn_{};
};

}  // namespace idgen
