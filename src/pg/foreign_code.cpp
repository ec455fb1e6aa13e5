#include "pg/foreign_code.hpp"

#include "core/function_ref.hpp"

extern "C" {
#include "access/transam.h"
#include "catalog/pg_cast.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"
}

namespace idgen {
namespace {

bool any_type_within(Oid type, FunctionRef<bool(Oid)> test) {
  check_stack_depth();
  if (type < FirstNormalObjectId) return false;
  if (test(type)) return true;
  const Oid base = GetSysCacheOid1(TYPEOID, Anum_pg_type_typbasetype, ObjectIdGetDatum(type));
  for (const Oid part :
       {base, get_element_type(type), get_range_subtype(type), get_multirange_range(type)}) {
    if (any_type_within(part, test)) return true;
  }
  if (get_typtype(type) != TYPTYPE_COMPOSITE) return false;
  TupleDesc fields = lookup_rowtype_tupdesc_copy(type, -1);
  for (int i = 0; i < fields->natts; ++i) {
    if (any_type_within(TupleDescAttr(fields, i)->atttypid, test)) return true;
  }
  return false;
}

}  // namespace

bool has_foreign_domain(Oid type, Oid role) {
  return any_type_within(type, [role](Oid part) {
    return get_typtype(part) == TYPTYPE_DOMAIN &&
           !has_privs_of_role(
               GetSysCacheOid1(TYPEOID, Anum_pg_type_typowner, ObjectIdGetDatum(part)), role);
  });
}

// The type's owner can make the cast, from any function that it may call.
bool has_foreign_json_cast(Oid type, Oid role) {
  return any_type_within(type, [role](Oid part) {
    const Oid function = GetSysCacheOid2(CASTSOURCETARGET, Anum_pg_cast_castfunc,
                                         ObjectIdGetDatum(part), ObjectIdGetDatum(JSONOID));
    const auto is_foreign = [role](SysCacheIdentifier cache, AttrNumber owner, Oid object) {
      return !has_privs_of_role(GetSysCacheOid1(cache, owner, ObjectIdGetDatum(object)), role);
    };
    return function != InvalidOid && (is_foreign(TYPEOID, Anum_pg_type_typowner, part) ||
                                      is_foreign(PROCOID, Anum_pg_proc_proowner, function));
  });
}

}  // namespace idgen
