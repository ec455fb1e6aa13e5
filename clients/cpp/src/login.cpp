#include "login.hpp"

#include <future>
#include <thread>

#include "core/ascii.hpp"
#include "fork.hpp"
#include "signals_blocked.hpp"

namespace idgen::client {
namespace {

void finish(PGconn* connection) {
  const ForkBarrier barrier;
  PQfinish(connection);
}

// Calls PQconnectdbParams or one of its kin. What stands before "dbname" is a default.
template <class Function>
auto with(Function function, const std::string& conninfo, const Options& options,
          const std::string& seconds_for_each_address = "") {
  std::vector names{"fallback_application_name", "keepalives_idle", "keepalives_interval",
                    "tcp_user_timeout",          "connect_timeout", "dbname"};
  std::vector values{"idgen_client",  "5", "1", "4000", seconds_for_each_address.c_str(),
                     conninfo.c_str()};
  for (const auto& [name, value] : options) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  const ForkBarrier barrier;
  return function(names.data(), values.data(), /*expand_dbname=*/1);
}

Handle connect(const std::string& conninfo, const Options& options, const std::string& seconds) {
  Handle handle(with(PQconnectdbParams, conninfo, options, seconds), finish);
  if (PQstatus(handle.get()) == CONNECTION_OK) return handle;
  std::string message(ascii::trim(PQerrorMessage(handle.get())));
  if (PQconnectionNeedsPassword(handle.get()) != 0) {
    throw Error(sqlstate::kInvalidPassword, message);
  }
  // libpq never connects to port 0. It checks most options before that, and reports these later.
  bool mistaken = with(PQpingParams, conninfo, {{"port", "0"}}) == PQPING_NO_ATTEMPT;
  for (const char* words : {"invalid port", "invalid integer", "be an integer", "could not match",
                            "could not parse network", "is too long"}) {
    mistaken |= message.find(words) != std::string::npos;
  }
  if (mistaken) throw Error(sqlstate::kInvalidParameter, "invalid connection string: " + message);

  // Only a verbose attempt tells a refusal's code: "FATAL:  3D000: database ...". Poolers give
  // other classes than these for an outage and for a mistake alike.
  PQsetErrorVerbosity(handle.get(), PQERRORS_VERBOSE);
  const ForkBarrier barrier;
  PQreset(handle.get());
  if (PQstatus(handle.get()) == CONNECTION_OK) return handle;
  const std::string_view verbose = PQerrorMessage(handle.get());
  for (const char* code_class : {":  22", ":  28", ":  3D", ":  42"}) {
    const std::size_t at = verbose.find(code_class);
    if (at != std::string::npos && ascii::slice(verbose, at + 8).starts_with(": ")) {
      throw Error(verbose.substr(at + 3, 5), message);
    }
  }
  throw Error(sqlstate::kCannotConnect, message);
}

}  // namespace

std::vector<Options> rotations(const std::string& conninfo) {
  // Only a connection tells what the environment and a service file add. This one stops early.
  const Handle dry_run(with(PQconnectStartParams, conninfo, {{"sslmode", "dry run"}}), finish);
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> all(
      PQconninfo(dry_run.get()), PQconninfoFree);
  std::vector<Options> rotations(1);
  for (const auto* one = all.get(); one != nullptr && one->keyword != nullptr; ++one) {
    const std::string name = one->keyword;
    if (one->val == nullptr || (name != "host" && name != "hostaddr" && name != "port")) continue;
    const std::string list = one->val;
    for (std::size_t n = 1, at = 0; (at = list.find(',', at)) != std::string::npos; ++n, ++at) {
      rotations.resize(std::max(rotations.size(), n + 1));
      rotations[n][name] = list.substr(at + 1) + "," + list.substr(0, at);
    }
  }
  return rotations;
}

Handle log_in(const std::string& conninfo, const Options& options, Patience patience) {
  const auto left = std::chrono::round<std::chrono::seconds>(patience.deadline - Clock::now());
  const std::string seconds = std::to_string(std::clamp<std::int64_t>(left.count() / 3, 2, 10));
  // In a thread that can be left behind, since libpq knows nothing of the deadline.
  std::packaged_task<Handle()> task([=] { return connect(conninfo, options, seconds); });
  std::future<Handle> login = task.get_future();
  std::thread thread = [&] {
    const SignalsBlocked blocked;
    return std::thread(std::move(task));
  }();
  while (login.wait_for(patience.next_wait()) != std::future_status::ready) {
    if (!patience.is_over()) continue;
    thread.detach();
    throw timeout_error(sqlstate::kCannotConnect);
  }
  thread.join();
  return login.get();
}

}  // namespace idgen::client
