#include "store/random.hpp"

#include "store/server.hpp"

namespace idgen {
namespace {

std::array<std::uint64_t, 512> words;
std::size_t words_left = 0;

}  // namespace

void fill_random(void* bytes, std::size_t length) {
  if (!pg_strong_random(bytes, length)) {
    ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR), errmsg("could not generate random bytes"));
  }
}

std::uint64_t random_word() {
  if (unlikely(words_left == 0)) {
    fill_random(words.data(), sizeof words);
    words_left = words.size();
  }
  return words[--words_left];
}

}  // namespace idgen
