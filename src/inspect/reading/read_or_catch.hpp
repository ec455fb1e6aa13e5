// Keeps the trouble of one table from ending a call that reads many.
#pragma once

#include "core/function_ref.hpp"
#include "pg/server.hpp"

namespace idgen {

// Runs `read` read-only, and then releases its locks. Returns the error, if there was one.
ErrorData* read_or_catch(FunctionRef<void()> read);

// For readers that must not wait for DDL. Made between SPI_connect and SPI_finish.
class Impatience {
 public:
  Impatience();

  // Whether `read` gave up rather than wait for a lock. Any other error stays one.
  bool gives_up(FunctionRef<void()> read) const;

 private:
  // Unless some table is known to be locked, a wait is more likely for a busy drawer.
  const char* timeout_ = "1s";
};

}  // namespace idgen
