// Logging in. libpq goes through the hosts and their addresses.
#pragma once

#include <libpq-fe.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "timeouts.hpp"

namespace idgen::client {

using Handle = std::unique_ptr<PGconn, void (*)(PGconn*)>;
using Options = std::map<std::string, std::string>;  // they outrank the connection string

// The list of hosts, beginning with its first, with its second, and so on.
std::vector<Options> rotations(const std::string& conninfo);

Handle log_in(const std::string& conninfo, const Options& options, Patience patience);

}  // namespace idgen::client
