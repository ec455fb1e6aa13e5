// One libpq connection to one address. No call waits longer than it is told to.
#pragma once

#include <atomic>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "conninfo.hpp"
#include "timeouts.hpp"

struct pg_conn;

namespace idgen::client {

using Row = std::vector<std::string>;
using Parameters = std::initializer_list<const char*>;

// A wait ends at the deadline, or soon after `*abandon` turns true.
struct Patience {
  Deadline deadline;
  const std::atomic<bool>* abandon = nullptr;

  bool is_over() const { return Clock::now() >= deadline || (abandon != nullptr && *abandon); }
};

class Channel {
 public:
  // Only starts to connect.
  explicit Channel(const Conninfo& address);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // The waits return false if the patience is over first, and throw if the connection fails.
  bool await_login(Patience patience);

  void send(const std::string& sql, Parameters parameters, Patience patience);

  // True once the statement's transaction has ended. May be called again after false.
  bool await_answer(Patience patience);

  // The first row of the answer, which is empty if there was none. Throws the statement's error.
  Row answer() const;

  // Ends the statement on the server, since a backend that waits for a lock or a standby does not
  // notice a closed socket. The channel is of no use afterwards.
  void cancel() noexcept;

  std::string database() const;

 private:
  struct Closer {
    void operator()(pg_conn* connection) const;
  };

  bool await_socket(short events, Patience patience) const;

  Row row_;
  std::optional<Error> error_;
  std::unique_ptr<pg_conn, Closer> connection_;
};

}  // namespace idgen::client
