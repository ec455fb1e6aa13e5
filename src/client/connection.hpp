// A connection to a database that has the extension. It never blocks past a deadline, and keeps
// no state on the server between statements, so it works through a transaction pooler.
#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "client/timeouts.hpp"

struct pg_conn;

namespace idgen::client {

using Row = std::vector<std::string>;

std::int64_t to_integer(const std::string& field);

class Connection {
 public:
  // Any wait ends in an Error soon after `*abandon` turns true.
  Connection(const std::string& conninfo, Deadline deadline,
             const std::atomic<bool>* abandon = nullptr);

  // Calls one of the extension's functions, such as "idgen_lease()", in a transaction of its own.
  // Returns only once that has committed.
  Row call(std::string_view function_call, std::initializer_list<const char*> parameters,
           Deadline deadline);

 private:
  struct Closer {
    void operator()(pg_conn* connection) const;
  };

  void connect(const std::string& conninfo, Deadline deadline);
  void send(const std::string& sql, std::initializer_list<const char*> parameters,
            Deadline deadline);
  Row receive(Deadline deadline);
  void await_socket(short events, Deadline deadline) const;

  const std::atomic<bool>* abandon_;
  std::unique_ptr<pg_conn, Closer> connection_;
  std::string quoted_schema_;
};

}  // namespace idgen::client
