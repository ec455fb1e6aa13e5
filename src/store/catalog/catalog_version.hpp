// One number that changes whenever something that a connection has cached may be out of date.
#pragma once

#include "store/drawing/shared.hpp"

namespace idgen {

extern std::uint64_t invalidations_seen;

// Never 0. Read it before the state that it is to guard.
//
// The server's invalidations arrive only when a transaction starts or takes a new lock. The shared
// part makes a change to idgen's own tables count from its commit, in mid-statement too.
inline std::uint64_t catalog_version() {
  return invalidations_seen + shared().catalog_commits.load(std::memory_order_acquire);
}

// Makes every connection read `table` again once this transaction has committed.
void announce_change(Relation table);

void watch_catalog();

}  // namespace idgen
