// Cryptographic random bits, fetched in bulk.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace idgen {

void fill_random(void* bytes, std::size_t length);

// Never call this in the postmaster: its children would inherit the same unused words.
inline std::uint64_t random_word() {
  static std::array<std::uint64_t, 2048> words;
  static std::size_t left = 0;
  if (left == 0) [[unlikely]] {
    fill_random(words.data(), sizeof words);
    left = words.size();
  }
  return words[--left];
}

}  // namespace idgen
