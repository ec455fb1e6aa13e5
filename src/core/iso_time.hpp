// ISO 8601 times, read the same way under every setting of the server.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace idgen {

// A calendar, week or ordinal date, perhaps with a time after T or a space, and then perhaps with
// an offset. Without one it is in UTC. Returns Unix milliseconds, rounded down.
std::optional<std::int64_t> read_iso_time(std::string_view text);

}  // namespace idgen
