// The number that is taken modulo the shard count, for each type of id.
#pragma once

#include <cstdint>

#include "core/id.hpp"
#include "core/uuid.hpp"

namespace idgen {

constexpr std::uint64_t shard_key(std::int64_t id) { return static_cast<std::uint64_t>(id); }

// With the session added, short-lived leases do not all start in shard 0.
constexpr std::uint64_t shard_key(Id id) { return id.session() + id.counter(); }

// The last 7 bytes are random in versions 4 and 7.
constexpr std::uint64_t shard_key(Uuid id) { return id.low & ~0ULL >> 8; }

}  // namespace idgen
