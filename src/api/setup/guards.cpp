// The entry points that are not for all. Each asks for its caller's rights and then calls the plain
// one. They have names of their own, so that a connection with an earlier library, which would ask
// nothing, cannot find them.
#include "pg/call.hpp"
#include "pg/roles.hpp"
#include "store/catalog/catalog.hpp"
#include "store/catalog/catalog_version.hpp"
#include "store/catalog/rights.hpp"

namespace idgen {
namespace {

class Guard {
 public:
  constexpr explicit Guard(const char* preset, const char* view = nullptr)
      : preset_(preset), view_(view) {}

  Datum as_caller(PGFunction plain, FunctionCallInfo fcinfo) {
    if (unlikely(version_ != catalog_version() || user_ != GetUserId())) admit(fcinfo);
    return plain(fcinfo);
  }

  Datum as_owner(PGFunction plain, FunctionCallInfo fcinfo) {
    admit(fcinfo);
    Datum result = 0;
    run_as(owner_of(pin_catalog("node")), [&] { result = plain(fcinfo); });
    return result;
  }

 private:
  void admit(FunctionCallInfo fcinfo) {
    const std::uint64_t version = catalog_version();
    require_right(preset_, fcinfo->flinfo->fn_oid, view_);
    version_ = version;
    user_ = GetUserId();
  }

  const char* preset_;
  const char* view_;
  std::uint64_t version_ = 0;
  Oid user_ = InvalidOid;
};

}  // namespace

#define IDGEN_GUARDED(name, runs, ...)         \
  extern "C" Datum name(PG_FUNCTION_ARGS);     \
  IDGEN_FUNCTION(guarded_##name) {             \
    constinit static Guard guard(__VA_ARGS__); \
    return guard.runs(name, fcinfo);           \
  }

IDGEN_GUARDED(idgen_lease, as_caller, "application")
IDGEN_GUARDED(idgen_release, as_caller, "application")
IDGEN_GUARDED(idgen_gapless, as_caller, "application")
IDGEN_GUARDED(idgen_mask, as_caller, "application")
IDGEN_GUARDED(idgen_unmask, as_caller, "application")
IDGEN_GUARDED(idgen_mask_bigint, as_caller, "application")
IDGEN_GUARDED(idgen_unmask_bigint, as_caller, "application")
IDGEN_GUARDED(idgen_mask_code, as_caller, "application")
IDGEN_GUARDED(idgen_unmask_code, as_caller, "application")
IDGEN_GUARDED(idgen_mask_uuid, as_caller, "application")
IDGEN_GUARDED(idgen_unmask_uuid, as_caller, "application")

IDGEN_GUARDED(idgen_list_sessions, as_caller, "monitor", "idgen_sessions")
IDGEN_GUARDED(idgen_list_generators, as_owner, "monitor", "idgen_status")
IDGEN_GUARDED(idgen_check, as_owner, "monitor")

IDGEN_GUARDED(idgen_gapless_set, as_caller, "admin")
IDGEN_GUARDED(idgen_create_key, as_caller, "admin")
IDGEN_GUARDED(idgen_drop_key, as_caller, "admin")
IDGEN_GUARDED(idgen_current_node, as_caller, "admin")
IDGEN_GUARDED(idgen_set_node, as_caller, "admin")
IDGEN_GUARDED(idgen_register_node, as_owner, "admin")
IDGEN_GUARDED(idgen_advance, as_caller, "admin")
IDGEN_GUARDED(idgen_snowflake_advance, as_caller, "admin")
IDGEN_GUARDED(idgen_catch_up, as_owner, "admin")
IDGEN_GUARDED(idgen_catch_up_plan, as_owner, "admin")

}  // namespace idgen
