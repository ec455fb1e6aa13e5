// The triggers of version 1.1, which an update and a restore replace.
#include "pg/call.hpp"
#include "pg/roles.hpp"
#include "pg/spi.hpp"
#include "store/catalog/stored_version.hpp"

namespace idgen {
namespace {

[[noreturn]] void refuse() {
  require_stored_version(kLibraryVersion);
  ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
          errmsg("the table is numbered by triggers of an earlier version"),
          errhint("Call idgen_number_rows again, or idgen_stop_numbering."));
  pg_unreachable();
}

}  // namespace

IDGEN_FUNCTION(idgen_number_row) { refuse(); }
IDGEN_FUNCTION(idgen_has_number) { refuse(); }
IDGEN_FUNCTION(idgen_take_number) { refuse(); }

// pg_upgrade looks for these in a database that is not updated yet.
IDGEN_FUNCTION(idgen_number_rows) { refuse(); }
IDGEN_FUNCTION(idgen_stop_numbering) { refuse(); }
IDGEN_FUNCTION(idgen_holes) { refuse(); }

IDGEN_FUNCTION(idgen_convert_as_owner) {
  const Oid table = PG_GETARG_OID(0);
  run_as_table_owner(owner_of(table), [&] {
    SPI_connect();
    SPI_execute(psprintf("SELECT idgen_catalog.convert_old_setups(%u, 1)", table), false, 0);
    SPI_finish();
  });
  PG_RETURN_VOID();
}

}  // namespace idgen
