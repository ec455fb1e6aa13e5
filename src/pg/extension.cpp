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

bool may_execute(Oid role, const char* function, std::span<const Oid> argument_types) {
  const oidvector* types =
      buildoidvector(argument_types.data(), static_cast<int>(argument_types.size()));
  const Oid oid = GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(function),
                                  PointerGetDatum(types), ObjectIdGetDatum(extension_schema()));
  return DatumGetBool(DirectFunctionCall3(has_function_privilege_id_id, ObjectIdGetDatum(role),
                                          ObjectIdGetDatum(oid), text_datum("EXECUTE")));
}

}  // namespace idgen
