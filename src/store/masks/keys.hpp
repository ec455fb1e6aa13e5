// The masks' secret keys, in idgen_catalog.key.
#pragma once

#include "core/ff1.hpp"
#include "pg/server.hpp"

namespace idgen {

inline constexpr std::size_t kMaxKeyName = 255;

// Without a secret, a random one is made. Does nothing if the key exists and no other secret is
// asked for.
void create_key(std::string_view name, std::optional<std::string_view> secret);

void drop_key(std::string_view name);

// The reference holds until the next call.
const Ff1& cipher_named(std::string_view name);

}  // namespace idgen
