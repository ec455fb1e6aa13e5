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

// Each type once, however many paths lead to it.
bool any_type_within(Oid outermost, FunctionRef<bool(Oid)> test) {
  List* types = NIL;
  const auto add = [&types](Oid part) {
    if (part >= FirstNormalObjectId) types = list_append_unique_oid(types, part);
  };
  add(outermost);
  for (int next = 0; next < list_length(types); ++next) {
    CHECK_FOR_INTERRUPTS();
    const Oid type = list_nth_oid(types, next);
    if (test(type)) return true;
    add(GetSysCacheOid1(TYPEOID, Anum_pg_type_typbasetype, ObjectIdGetDatum(type)));
    add(get_element_type(type));
    add(get_range_subtype(type));
    add(get_multirange_range(type));
    if (get_typtype(type) != TYPTYPE_COMPOSITE) continue;
    TupleDesc fields = lookup_rowtype_tupdesc(type, -1);
    for (int i = 0; i < fields->natts; ++i) add(TupleDescAttr(fields, i)->atttypid);
    ReleaseTupleDesc(fields);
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
