#include "store/catalog/stored_version.hpp"

#include <cstdio>

#include "store/catalog/catalog.hpp"
#include "store/catalog/catalog_version.hpp"

extern "C" {
#include "catalog/pg_extension.h"
#include "utils/fmgroids.h"
}

namespace idgen {
namespace {

std::pair<int, int> numbers_of(const char* version) {
  std::pair<int, int> numbers;
  std::sscanf(version, "%d.%d", &numbers.first, &numbers.second);
  return numbers;
}

struct Installed {
  const char* version;
  Oid owner;
};

Installed read_installed() {
  Relation extensions = table_open(ExtensionRelationId, AccessShareLock);
  ScanKeyData key;
  ScanKeyInit(&key, Anum_pg_extension_extname, BTEqualStrategyNumber, F_NAMEEQ,
              CStringGetDatum("idgen"));
  // Opening the index would cost a new connection more than reading these few rows.
  SysScanDesc scan = systable_beginscan(extensions, InvalidOid, false, nullptr, 1, &key);
  HeapTuple row = systable_getnext(scan);
  if (row == nullptr) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("extension \"idgen\" does not exist"));
  }
  const Installed installed{
      TextDatumGetCString(column_of(extensions, row, Anum_pg_extension_extversion)),
      DatumGetObjectId(column_of(extensions, row, Anum_pg_extension_extowner))};
  systable_endscan(scan);
  table_close(extensions, AccessShareLock);
  return installed;
}

}  // namespace

Oid installer() { return read_installed().owner; }

void require_stored_version(const char* oldest) {
  // An update and a drop change the extension's relations. This version passes for any caller.
  static std::uint64_t current_as_of = 0;
  if (current_as_of == invalidations_seen) return;
  const std::uint64_t seen = invalidations_seen;
  const auto [version, owner] = read_installed();
  if (numbers_of(version) < numbers_of(oldest)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("this database has idgen %s, and the call needs %s", version, oldest),
            errdetail("The extension belongs to role \"%s\".", GetUserNameFromId(owner, false)),
            errhint("Run ALTER EXTENSION idgen UPDATE."));
  }
  if (numbers_of(version) > numbers_of(kLibraryVersion)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("this database has idgen %s, but the connection has loaded %s", version,
                   kLibraryVersion),
            errhint("Install the files of idgen %s on this server, and restart it.", version));
  }
  if (numbers_of(version) == numbers_of(kLibraryVersion)) current_as_of = seen;
  pfree(const_cast<char*>(version));
}

}  // namespace idgen
