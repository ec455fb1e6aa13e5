// Makes ids in the application, with no round trip for each. See docs/guides/cpp.md.
//
// The allocators may be shared between threads and carried across fork(): a child never goes on
// with what its parent holds, and gets its own at its first call.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <idgen/id.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace idgen {

class Error : public std::runtime_error {
 public:
  Error(std::string_view sqlstate, const std::string& message);

  std::string_view sqlstate() const noexcept { return {sqlstate_.data(), sqlstate_.size()}; }

  // Whether it may pass by itself, as an outage does.
  bool is_transient() const noexcept;

 private:
  std::array<char, 5> sqlstate_{};
};

struct ClientOptions {
  // How long a call waits for the database, reconnecting meanwhile, before it throws.
  std::chrono::milliseconds timeout{10'000};
};

// The class of an id: 1 to 3 base-36 digits, checked once.
class IdClass {
 public:
  explicit IdClass(std::string_view name);

  ClassNumber number() const noexcept { return number_; }

 private:
  ClassNumber number_ = 0;
};

// The id with these parts. Unlike Id::from_parts, it throws if one is out of range.
Id make_id(std::int64_t session, std::int64_t counter, IdClass id_class);

// The 15 characters that the server prints and reads.
std::string to_string(Id id);

// Leases a session and counts through it. Connects only to lease and to release.
class HighLowAllocator {
 public:
  explicit HighLowAllocator(std::string conninfo, ClientOptions options = {});
  HighLowAllocator(const HighLowAllocator&) = delete;
  HighLowAllocator& operator=(const HighLowAllocator&) = delete;
  // Tries once to give the rest of the session back.
  ~HighLowAllocator();

  Id next(IdClass id_class);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

// Hands out a sequence's values from one segment while a thread fetches the next.
class SegmentAllocator {
 public:
  // `sequence` is a name as SQL would write it.
  SegmentAllocator(std::string conninfo, std::string sequence, std::int64_t segment_size,
                   ClientOptions options = {});
  SegmentAllocator(const SegmentAllocator&) = delete;
  SegmentAllocator& operator=(const SegmentAllocator&) = delete;
  ~SegmentAllocator();

  std::int64_t next();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace idgen
