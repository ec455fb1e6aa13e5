// Loading the library, and what the install script itself calls.
#include "pg/call.hpp"
#include "pg/minor_release.hpp"
#include "store/catalog/catalog.hpp"
#include "store/catalog/catalog_version.hpp"
#include "store/catalog/stamp.hpp"
#include "store/catalog/stored_version.hpp"
#include "store/gapless/gapless.hpp"
#include "store/sequences/last_key.hpp"
#include "store/sessions/parked_sessions.hpp"

extern "C" {
PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init();  // NOLINT(bugprone-reserved-identifier): the server's name for it
}

void _PG_init() {  // NOLINT(bugprone-reserved-identifier)
  idgen::require_safe_release();
  if (process_shared_preload_libraries_in_progress) idgen::request_shared_memory();
  idgen::watch_catalog();
  idgen::watch_parkings();
  idgen::watch_held_counts();
  idgen::watch_inserts();
}

namespace idgen {

IDGEN_FUNCTION(idgen_stamp) {
  const Stamp here = Stamp::here();
  return record_datum(fcinfo,
                      std::array{Int64GetDatum(here.system_id), ObjectIdGetDatum(here.database),
                                 ObjectIdGetDatum(here.timeline)});
}

IDGEN_FUNCTION(idgen_pin) {
  pin_catalog("node");
  require_stored_version(kLibraryVersion);
  PG_RETURN_VOID();
}

IDGEN_FUNCTION(idgen_announce) {
  announce_change(trigger_data(fcinfo).tg_relation);
  return 0;
}

}  // namespace idgen
