// Turns what libpq reports into an Error.
#pragma once

#include <libpq-fe.h>

#include "client.hpp"

namespace idgen::client {

// For a connection whose verbosity is PQERRORS_VERBOSE.
Error connect_error(const PGconn* connection);

Error lost_connection_error(const PGconn* connection);
Error statement_error(const PGconn* connection, const PGresult* result);

}  // namespace idgen::client
