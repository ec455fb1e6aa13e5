// Gapless counts: ordinary rows, changed in the caller's transaction. The caller is SECURITY
// DEFINER, with a fixed search_path.
#pragma once

#include "core/serial_format.hpp"
#include "pg/server.hpp"

namespace idgen {

// Adds `step` to the count of `at_least`'s period, lifts it to `at_least`, and returns it. Holds
// the series until the transaction ends.
std::int64_t move_count(std::string_view series, std::int64_t step, Serial at_least);

// For a message: series "invoice".
const char* series_title(std::string_view series);

}  // namespace idgen
