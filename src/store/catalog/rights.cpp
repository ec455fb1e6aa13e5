#include "store/catalog/rights.hpp"

#include "pg/extension.hpp"
#include "store/catalog/catalog.hpp"
#include "store/catalog/stored_version.hpp"
#include "store/nodes/citus.hpp"

extern "C" {
#include "catalog/pg_proc.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace idgen {
namespace {

bool holds(Oid role, Oid rights, AttrNumber column) {
  return pg_class_aclcheck(rights, role, ACL_REFERENCES) == ACLCHECK_OK ||
         pg_attribute_aclcheck(rights, column, role, ACL_REFERENCES) == ACLCHECK_OK;
}

// What the owner has given PUBLIC only lets a blanket grant pass.
bool was_granted(Oid role, Oid function) {
  HeapTuple row = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
  if (row == nullptr) return false;
  const Oid owner = reinterpret_cast<Form_pg_proc>(GETSTRUCT(row))->proowner;
  bool is_null = false;
  const Datum stored = SysCacheGetAttr(PROCOID, row, Anum_pg_proc_proacl, &is_null);
  Acl* acl = is_null ? make_empty_acl() : DatumGetAclPCopy(stored);
  ReleaseSysCache(row);
  return std::ranges::any_of(std::span(ACL_DAT(acl), ACL_NUM(acl)), [=](const AclItem& item) {
    return item.ai_grantee == ACL_ID_PUBLIC ? item.ai_grantor != owner
                                            : has_privs_of_role(role, item.ai_grantee);
  });
}

}  // namespace

bool may_call(Oid role, const char* preset, Oid function) {
  const Oid rights = catalog_relation("rights");
  if (holds(role, rights, get_attnum(rights, preset))) return true;
  const AttrNumber own = get_attnum(rights, get_func_name(function));
  return (own != InvalidAttrNumber && (holds(role, rights, own) || was_granted(role, function))) ||
         has_privs_of_role(role, installer());
}

void require_right(const char* preset, Oid function, const char* view) {
  require_stored_version(kLibraryVersion);
  if (may_call(GetUserId(), preset, function)) return;
  const char* grant =
      psprintf("SELECT %s(%s::regrole, '%s'::text);", qualified("idgen_grant"),
               quote_literal_cstr(quote_identifier(GetUserNameFromId(GetUserId(), false))), preset);
  ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
          errmsg("permission denied for %s %s", view != nullptr ? "view" : "function",
                 view != nullptr ? view : get_func_name(function)),
          is_citus_worker()
              ? errhint("Each Citus worker has its own presets. An admin can allow it with: "
                        "SELECT * FROM run_command_on_workers(%s);",
                        quote_literal_cstr(grant))
              : errhint("An admin can allow it with: %s", grant));
}

}  // namespace idgen
