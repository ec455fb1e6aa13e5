#pragma once

#include "pg/server.hpp"

namespace idgen {

[[noreturn]] inline void report_misuse(const char* function) {
  ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
          errmsg("idgen_catalog.%s can only be called as idgen_number_rows sets it up", function));
  pg_unreachable();
}

}  // namespace idgen
