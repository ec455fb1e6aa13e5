// What SQL cannot do about grants: see which a statement names, and make them as another role.
#include "pg/call.hpp"
#include "pg/roles.hpp"
#include "pg/spi.hpp"

extern "C" {
#include "catalog/dependency.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "commands/extension.h"
#include "tcop/deparse_utility.h"
#include "utils/acl.h"
}

namespace idgen {
namespace {

bool running_own_grants = false;

Oid catalog_of(ObjectType type) {
  if (type == OBJECT_FUNCTION || type == OBJECT_ROUTINE) return ProcedureRelationId;
  if (type == OBJECT_TABLE || type == OBJECT_SEQUENCE) return RelationRelationId;
  return type == OBJECT_SCHEMA ? NamespaceRelationId : InvalidOid;
}

}  // namespace

IDGEN_FUNCTION(idgen_named_in) {
  const RowSet rows(fcinfo);
  const auto* command = reinterpret_cast<const CollectedCommand*>(PG_GETARG_POINTER(0));
  if (running_own_grants || creating_extension || command->type != SCT_Grant) return 0;
  const InternalGrant& grant = *command->d.grant.istmt;
  const Oid catalog = catalog_of(grant.objtype);
  const Oid extension = get_extension_oid("idgen", true);
  const AclMode privileges =
      grant.all_privs ? ACL_ALL_RIGHTS_RELATION | ACL_EXECUTE | ACL_USAGE : grant.privileges;
  for (int i = 0; catalog != InvalidOid && i < list_length(grant.objects); ++i) {
    const Oid object = list_nth_oid(grant.objects, i);
    if (getExtensionOfObject(catalog, object) != extension) continue;
    for (int k = 0; k < list_length(grant.grantees); ++k) {
      const AclItem item{list_nth_oid(grant.grantees, k), GetUserId(),
                         privileges | (grant.grant_option ? ACL_GRANT_OPTION_FOR(privileges) : 0)};
      rows.add({ObjectIdGetDatum(object), PointerGetDatum(&item),
                BoolGetDatum(grant.behavior == DROP_CASCADE)});
    }
  }
  return 0;
}

IDGEN_FUNCTION(idgen_run_grants) {
  if (!superuser()) aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FUNCTION, "run_grants");
  if (PG_ARGISNULL(0)) PG_RETURN_VOID();
  const char* statements = TextDatumGetCString(PG_GETARG_DATUM(0));
  const bool was_running = std::exchange(running_own_grants, true);
  const bool was_creating = std::exchange(creating_extension, false);
  PG_TRY();
  {
    run_as(PG_ARGISNULL(1) ? GetUserId() : PG_GETARG_OID(1), [=] {
      SPI_connect();
      SPI_execute(statements, false, 0);
      SPI_finish();
    });
  }
  PG_FINALLY();
  {
    running_own_grants = was_running;
    creating_extension = was_creating;
  }
  PG_END_TRY();
  PG_RETURN_VOID();
}

}  // namespace idgen
