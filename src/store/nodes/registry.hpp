// The node numbers that this database has given out.
#pragma once

#include "pg/server.hpp"

namespace idgen {

// The name's number, which is the lowest free one if it is new. It runs as idgen's owner.
int register_node(std::string_view name);

}  // namespace idgen
