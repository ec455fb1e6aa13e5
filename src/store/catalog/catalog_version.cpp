#include "store/catalog/catalog_version.hpp"

extern "C" {
#include "access/xact.h"
#include "utils/inval.h"
#include "utils/syscache.h"
}

namespace idgen {

std::uint64_t invalidations_seen = 1;

namespace {

bool change_pending = false;

void on_relation_change(Datum /*argument*/, Oid /*relation*/) { ++invalidations_seen; }

void on_transaction_event(XactEvent event, void* /*argument*/) {
  if (event == XACT_EVENT_COMMIT && change_pending) shared().catalog_commits.fetch_add(1);
  if (event == XACT_EVENT_COMMIT || event == XACT_EVENT_ABORT || event == XACT_EVENT_PREPARE) {
    change_pending = false;
  }
}

}  // namespace

void announce_change(Relation table) {
  shared();  // attaching can fail, which it must not do after the commit
  CacheInvalidateRelcache(table);
  change_pending = true;
}

void watch_catalog() {
  CacheRegisterRelcacheCallback(on_relation_change, 0);
  // A database's owner is a member of pg_database_owner. A domain's default can make a text key.
  for (const auto cache : {AUTHOID, AUTHMEMROLEMEM, DATABASEOID, PROCOID, SEQRELID, TYPEOID}) {
    CacheRegisterSyscacheCallback(
        cache, [](Datum, auto /*cache*/, uint32) { ++invalidations_seen; }, 0);
  }
  RegisterXactCallback(on_transaction_event, nullptr);
}

}  // namespace idgen
