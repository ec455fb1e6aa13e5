#include "client/libpq_error.hpp"

#include <memory>
#include <new>
#include <string_view>

#include "client/sqlstate.hpp"
#include "core/ascii.hpp"

namespace idgen::client {
namespace {

std::string trimmed(const char* message) { return std::string(ascii::trim(message)); }

}  // namespace

void check_conninfo(const std::string& conninfo) {
  char* message = nullptr;
  if (PQconninfoOption* options = PQconninfoParse(conninfo.c_str(), &message)) {
    PQconninfoFree(options);
    return;
  }
  if (message == nullptr) throw std::bad_alloc();
  const std::unique_ptr<char, void (*)(void*)> owner(message, PQfreemem);
  throw Error(sqlstate::kInvalidParameter, "invalid connection string: " + trimmed(message));
}

Error connect_error(const PGconn* connection) {
  const std::string message = trimmed(PQerrorMessage(connection));
  if (PQconnectionNeedsPassword(connection) != 0) return {sqlstate::kInvalidPassword, message};
  // libpq gives the code of a refusal only in the text: "FATAL:  3D000: database ...".
  // These are an unknown role, a wrong password, an unknown database and a missing privilege.
  for (const std::string code : {"28000", "28P01", "3D000", "42501"}) {
    if (message.find(":  " + code + ": ") != std::string::npos) return {code, message};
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
