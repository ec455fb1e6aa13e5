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
  const auto patience = [this] {
    return Patience{deadline_after(settings_.options.timeout), &abandon_};
  };
  if (!connection_) connection_.emplace(settings_.conninfo, patience());
  // A request that is given up while it waits for a standby skips its segment, and retries
  // through a long outage could use the sequence up.
  const Row row = connection_->call("idgen_segment($1::pg_catalog.regclass, $2::pg_catalog.int8)",
                                    {settings_.sequence.c_str(), std::to_string(size_).c_str()},
                                    patience(), /*patiently=*/true);
  return {std::stoll(row.at(0)), std::stoll(row.at(1)), std::stoll(row.at(2))};
}

}  // namespace idgen::client
