// Gets segments of one sequence from the server, over a connection that it keeps.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "client.hpp"
#include "connection.hpp"

namespace idgen::client {

struct SegmentSettings {
  std::string conninfo;
  std::string sequence;
  std::int64_t segment_size;
  ClientOptions options;
};

struct Segment {
  std::int64_t first;
  std::int64_t last;
  std::int64_t step;
};

class SegmentSource {
 public:
  SegmentSource(const SegmentSettings& settings, const std::atomic<bool>& abandon)
      : settings_(settings), abandon_(abandon), size_(settings.segment_size) {}

  // One attempt. Near the end of the sequence the segment is shorter.
  Segment fetch();

 private:
  Segment request();

  const SegmentSettings& settings_;
  const std::atomic<bool>& abandon_;
  std::int64_t size_;
  std::optional<Connection> connection_;
};

}  // namespace idgen::client
