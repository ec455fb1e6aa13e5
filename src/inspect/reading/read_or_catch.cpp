#include "inspect/reading/read_or_catch.hpp"

#include "pg/spi.hpp"

extern "C" {
#include "access/xact.h"
#include "utils/guc.h"
#include "utils/resowner.h"
}

namespace idgen {

ErrorData* read_or_catch(FunctionRef<void()> read) {
  MemoryContext memory = CurrentMemoryContext;
  ResourceOwner resources = CurrentResourceOwner;
  ErrorData* volatile error = nullptr;

  BeginInternalSubTransaction(nullptr);
  MemoryContextSwitchTo(memory);
  PG_TRY();
  {
    set_config_option("transaction_read_only", "on", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL,
                      true, 0, false);
    read();
  }
  PG_CATCH();
  {
    MemoryContextSwitchTo(memory);
    error = CopyErrorData();
    FlushErrorState();
  }
  PG_END_TRY();
  RollbackAndReleaseCurrentSubTransaction();
  MemoryContextSwitchTo(memory);
  CurrentResourceOwner = resources;

  // Cancels and conflicts with recovery are meant for the whole statement.
  if (error != nullptr &&
      (error->sqlerrcode == ERRCODE_QUERY_CANCELED ||
       ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_TRANSACTION_ROLLBACK)) {
    ReThrowError(error);
  }
  return error;
}

Impatience::Impatience() {
  for_each_row("SELECT FROM idgen_catalog.locked_tables() LIMIT 1",
               [this](SpiRow) { timeout_ = "20ms"; });
}

bool Impatience::gives_up(FunctionRef<void()> read) const {
  ErrorData* error = read_or_catch([&] {
    set_config_option("lock_timeout", timeout_, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL, true,
                      0, false);
    read();
  });
  if (error != nullptr && error->sqlerrcode != ERRCODE_LOCK_NOT_AVAILABLE) ReThrowError(error);
  return error != nullptr;
}

}  // namespace idgen
