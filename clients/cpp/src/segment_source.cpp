#include "segment_source.hpp"

#include <algorithm>

namespace idgen::client {

Segment SegmentSource::fetch() {
  for (;;) {
    try {
      const Segment segment = request();
      size_ = std::min(2 * size_, settings_.segment_size);
      return segment;
    } catch (const Error& error) {
      if (error.sqlstate() != sqlstate::kSequenceExhausted || size_ == 1) {
        // The next attempt may have to reach another server, or find the extension elsewhere.
        connection_.reset();
        throw;
      }
      size_ /= 2;
    }
  }
}

Segment SegmentSource::request() {
  if (!connection_) {
    connection_.emplace(settings_.conninfo, deadline_after(settings_.options.timeout), &abandon_);
  }
  // A request that is given up while it waits for a standby skips its segment, and retries
  // through a long outage could use the sequence up.
  const Row row = connection_->call_patiently(
      "idgen_segment($1::pg_catalog.regclass, $2::pg_catalog.int8)",
      {settings_.sequence.c_str(), std::to_string(size_).c_str()}, settings_.options.timeout);
  return {to_integer(row.at(0)), to_integer(row.at(1)), to_integer(row.at(2))};
}

}  // namespace idgen::client
