#include "pg/extension.hpp"

#include "pg/call.hpp"

extern "C" {
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace idgen {

Oid extension_schema() { return get_extension_schema(get_extension_oid("idgen", false)); }

Oid idgen_type() {
  return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("idgen"),
                         ObjectIdGetDatum(extension_schema()));
}

const char* qualified(const char* name) {
  return quote_qualified_identifier(get_namespace_name(extension_schema()), name);
}

const char* qualified_table(Oid table) {
  return quote_qualified_identifier(get_namespace_name(get_rel_namespace(table)),
                                    get_rel_name(table));
}

Oid own_function(const char* name, std::span<const Oid> argument_types) {
  const oidvector* types =
      buildoidvector(argument_types.data(), static_cast<int>(argument_types.size()));
  return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(name),
                         PointerGetDatum(types), ObjectIdGetDatum(extension_schema()));
}

}  // namespace idgen
