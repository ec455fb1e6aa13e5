// Cryptographic random bits, fetched in bulk.
#pragma once

#include <cstdint>

namespace idgen {

// Never call this in the postmaster: its children would inherit the same unused words.
std::uint64_t random_word();

void fill_random(void* bytes, std::size_t length);

}  // namespace idgen
