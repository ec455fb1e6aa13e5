// What Citus, if it is installed, says about this database.
#pragma once

#include "pg/server.hpp"

namespace idgen {

// Empty without Citus. The coordinator's is 0.
std::optional<int> citus_group();

bool is_citus_worker();

// Whether the table's rows are in shards, which only a planned query finds.
bool is_citus_table(Oid table);

// Whether it holds rows of a table that `is_citus_table`, through which they are to be read.
bool is_citus_shard(Oid table);

// Citus gives each server a range of a sequence that it shares out. This is the last of ours.
std::optional<std::int64_t> citus_range_end(Oid sequence);

// The statement that gives the workers this mask key, when it is run on the coordinator.
const char* key_copying_statement(std::string_view name);

}  // namespace idgen
