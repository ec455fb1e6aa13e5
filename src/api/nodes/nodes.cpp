// This database's node number, and those that it gives out.
#include "pg/call.hpp"
#include "store/nodes/registry.hpp"
#include "store/sessions/high_low.hpp"

namespace idgen {

IDGEN_FUNCTION(idgen_set_node) {
  const int number = DatumGetInt32(required_argument(fcinfo, 0, "node"));
  require_range("node", number, 0, kNodeCount - 1);
  require_writable("idgen_set_node()");
  number_database(NodeNumber{number});
  PG_RETURN_VOID();
}

IDGEN_FUNCTION(idgen_current_node) {
  const NodeNumber node = node_state().node;
  if (!node.is_numbered()) PG_RETURN_NULL();
  PG_RETURN_INT32(node.number);
}

IDGEN_FUNCTION(idgen_register_node) {
  constexpr std::size_t kMaxName = 1024;
  const Datum name = required_argument(fcinfo, 0, "node name");
  if (length_in_bytes(name) == 0 || length_in_bytes(name) > kMaxName) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a node name must have 1 to %zu bytes", kMaxName));
  }
  PG_RETURN_INT32(register_node(view_of(name)));
}

}  // namespace idgen
