// A connection to the first host that answers. It keeps no state on the server between
// statements, so it works through a transaction pooler.
#pragma once

#include <optional>

#include "login.hpp"

namespace idgen::client {

using Row = std::vector<std::string>;

class Connection {
 public:
  Connection(std::string conninfo, Patience patience);
  Connection(Connection&&) = delete;

  // Calls a function such as "idgen_lease()", and returns once that has committed. `patiently`
  // waits on until another connection finds that the call is not running. After a transient Error
  // the connection is of no use.
  Row call(const std::string& function_call, const std::vector<const char*>& parameters,
           Patience patience, bool patiently = false);

 private:
  void send(const std::string& sql, const std::vector<const char*>& parameters = {});
  bool await_row(Patience patience);
  std::optional<Row> ask(const std::string& sql, Patience patience) const;

  std::string conninfo_;
  Row greeting_;
  Row row_;
  std::optional<Error> error_;  // libpq holds its address
  Handle handle_{nullptr, nullptr};
};

}  // namespace idgen::client
