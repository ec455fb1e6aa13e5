#include "libpq_error.hpp"

#include <string>

#include "core/ascii.hpp"
#include "sqlstate.hpp"

namespace idgen::client {
namespace {

std::string trimmed(const char* message) { return std::string(ascii::trim(message)); }

}  // namespace

Error connect_error(const PGconn* connection) {
  const std::string message = trimmed(PQerrorMessage(connection));
  if (PQconnectionNeedsPassword(connection) != 0) return {sqlstate::kInvalidPassword, message};
  // libpq gives the code of a refusal only in the text: "FATAL:  3D000: database ...".
  // These classes are a bad value in `options`, an unknown role or a wrong password, an unknown
  // database, and an unknown setting or a missing privilege.
  for (const std::string code_class : {"22", "28", "3D", "42"}) {
    const std::size_t found = message.find(":  " + code_class);
    if (found != std::string::npos && ascii::slice(message, found + 8).starts_with(": ")) {
      return {message.substr(found + 3, 5), message};
    }
  }
  return {sqlstate::kCannotConnect, message};
}

Error lost_connection_error(const PGconn* connection) {
  return {sqlstate::kConnectionFailure, trimmed(PQerrorMessage(connection))};
}

Error statement_error(const PGconn* connection, const PGresult* result) {
  const char* code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const char* primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  if (code == nullptr || primary == nullptr) return lost_connection_error(connection);
  std::string message = primary;
  for (const char field : {PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    if (const char* text = PQresultErrorField(result, field)) message.append("\n").append(text);
  }
  return {code, message};
}

}  // namespace idgen::client
