// What Citus, if it is installed, says about this database.
#pragma once

#include "pg/server.hpp"

namespace idgen {

// Empty without Citus. The coordinator's is 0.
std::optional<int> citus_group();

bool is_citus_worker();

// Whether the table's rows are in shards, which only a planned query finds.
bool is_citus_table(Oid table);

}  // namespace idgen
