#include "store/drawing/random.hpp"

#include "pg/server.hpp"

namespace idgen {

void fill_random(void* bytes, std::size_t length) {
  if (!pg_strong_random(bytes, length)) {
    ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR), errmsg("could not generate random bytes"));
  }
}

}  // namespace idgen
