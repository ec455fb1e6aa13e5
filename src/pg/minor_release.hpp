// The oldest minor releases that idgen is safe on. Earlier ones do not publish whether a
// synchronous standby is wanted in a form that it can read, so it would not wait for one.
#pragma once

namespace idgen {

// As server_version_num. debian/rules reads this line.
inline constexpr int kOldestReleases[] = {140018, 150013, 160009, 170005};

// Raises an error on a server that is older, whatever the library was built against.
void require_safe_release();

}  // namespace idgen
