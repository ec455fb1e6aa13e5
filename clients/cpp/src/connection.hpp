// A connection to the first host that answers, in a database that has idgen. It keeps no
// state on the server between statements, so it works through a transaction pooler.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "channel.hpp"

namespace idgen::client {

std::int64_t to_integer(const std::string& field);

class Connection {
 public:
  // Any wait ends in an Error soon after `*abandon` turns true.
  Connection(const std::string& conninfo, Deadline deadline,
             const std::atomic<bool>* abandon = nullptr);

  // Calls one of the extension's functions, such as "idgen_lease()", in a transaction of its own.
  // Returns only once that has committed. After a transient Error the connection is of no use.
  Row call(std::string_view function_call, Parameters parameters, Deadline deadline);

  // The same, but waits for as long as the host answers a new connection within `timeout`.
  Row call_patiently(std::string_view function_call, Parameters parameters,
                     std::chrono::milliseconds timeout);

 private:
  void open(const Conninfo& address, Deadline deadline);
  void send_call(std::string_view function_call, Parameters parameters, Deadline deadline);
  bool host_answers(Deadline deadline) const;
  [[noreturn]] void give_up();
  Patience until(Deadline deadline) const { return {deadline, abandon_}; }

  const std::atomic<bool>* abandon_;
  std::optional<Conninfo> address_;
  std::optional<Channel> channel_;
  std::string quoted_schema_;
};

}  // namespace idgen::client
