// This database's node number.
#include "pg/call.hpp"
#include "store/high_low.hpp"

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

}  // namespace idgen
