#include "client/connection.hpp"

#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <new>
#include <optional>
#include <system_error>

#include "client/fork.hpp"
#include "client/libpq_error.hpp"

namespace idgen::client {
namespace {

using ResultPointer = std::unique_ptr<PGresult, void (*)(PGresult*)>;

// regnamespace prints the name quoted where it has to be.
constexpr const char* kFindSchema =
    "SELECT extnamespace::pg_catalog.regnamespace FROM pg_catalog.pg_extension"
    " WHERE extname OPERATOR(pg_catalog.=) 'idgen'";

constexpr std::chrono::milliseconds kAbandonCheckInterval{50};

// Every libpq call that does work goes through here. None of them waits on the server.
template <class Function>
auto unforked(const Function& function) {
  const ForkBarrier barrier;
  return function();
}

PGconn* start_connecting(const std::string& conninfo) {
  check_conninfo(conninfo);
  // The conninfo comes last and so overrides the defaults, which notice a dead host in seconds.
  const std::array<const char*, 6> keys{
      "fallback_application_name", "keepalives_idle", "keepalives_interval",
      "tcp_user_timeout",          "dbname",          nullptr};
  const std::array<const char*, 6> values{"idgen_client",   "5",    "1", "4000",
                                          conninfo.c_str(), nullptr};
  PGconn* connection = PQconnectStartParams(keys.data(), values.data(), /*expand_dbname=*/1);
  if (connection == nullptr) throw std::bad_alloc();
  PQsetErrorVerbosity(connection, PQERRORS_VERBOSE);
  PQsetNoticeProcessor(
      connection, [](void* /*argument*/, const char* /*message*/) {}, nullptr);
  return connection;
}

Row first_row(const PGresult* result) {
  Row row;
  for (int field = 0; PQntuples(result) > 0 && field < PQnfields(result); ++field) {
    row.emplace_back(PQgetvalue(result, 0, field));
  }
  return row;
}

}  // namespace

std::int64_t to_integer(const std::string& field) {
  std::int64_t value = 0;
  const char* end = field.data() + field.size();
  const auto parsed = std::from_chars(field.data(), end, value);
  if (parsed.ec != std::errc{} || parsed.ptr != end) {
    throw Error(sqlstate::kInternalError, "the server sent \"" + field + "\" for a number");
  }
  return value;
}

void Connection::Closer::operator()(pg_conn* connection) const {
  unforked([connection] { PQfinish(connection); });
}

Connection::Connection(const std::string& conninfo, Deadline deadline,
                       const std::atomic<bool>* abandon)
    : abandon_(abandon) {
  connect(conninfo, deadline);
  send(kFindSchema, {}, deadline);
  const Row row = receive(deadline);
  if (row.empty()) {
    throw Error(sqlstate::kUndefinedObject, "extension \"idgen\" is not installed in database \"" +
                                                std::string(PQdb(connection_.get())) + "\"");
  }
  quoted_schema_ = row.front();
}

Row Connection::call(std::string_view function_call, std::initializer_list<const char*> parameters,
                     Deadline deadline) {
  send("SELECT * FROM " + quoted_schema_ + "." + std::string(function_call), parameters, deadline);
  return receive(deadline);
}

void Connection::connect(const std::string& conninfo, Deadline deadline) {
  connection_.reset(unforked([&] { return start_connecting(conninfo); }));
  PGconn* connection = connection_.get();
  auto progress =
      PQstatus(connection) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
  while (progress != PGRES_POLLING_OK) {
    if (progress == PGRES_POLLING_FAILED) throw connect_error(connection);
    await_socket(progress == PGRES_POLLING_READING ? POLLIN : POLLOUT, deadline);
    progress = unforked([&] { return PQconnectPoll(connection); });
  }
  if (unforked([&] { return PQsetnonblocking(connection, 1); }) != 0) {
    throw lost_connection_error(connection);
  }
}

void Connection::send(const std::string& sql, std::initializer_list<const char*> parameters,
                      Deadline deadline) {
  PGconn* connection = connection_.get();
  const int queued = unforked([&] {
    return PQsendQueryParams(connection, sql.c_str(), static_cast<int>(parameters.size()), nullptr,
                             parameters.begin(), nullptr, nullptr, /*resultFormat=*/0);
  });
  if (queued == 0) throw lost_connection_error(connection);
  while (const int unsent = unforked([&] { return PQflush(connection); })) {
    if (unsent < 0) throw lost_connection_error(connection);
    await_socket(POLLOUT, deadline);
  }
}

// Reads to the end, because a commit that fails does so after the rows have been sent.
Row Connection::receive(Deadline deadline) {
  PGconn* connection = connection_.get();
  Row row;
  std::optional<Error> error;
  for (;;) {
    while (unforked([&] { return PQisBusy(connection); }) != 0) {
      await_socket(POLLIN, deadline);
      if (unforked([&] { return PQconsumeInput(connection); }) == 0) {
        throw error.value_or(lost_connection_error(connection));
      }
    }
    const ResultPointer result(unforked([&] { return PQgetResult(connection); }), PQclear);
    if (!result) break;
    if (PQresultStatus(result.get()) == PGRES_TUPLES_OK) {
      row = first_row(result.get());
    } else if (!error) {
      error = statement_error(connection, result.get());
    }
  }
  if (error) throw Error(*error);
  return row;
}

void Connection::await_socket(short events, Deadline deadline) const {
  pollfd socket{PQsocket(connection_.get()), events, 0};
  if (socket.fd < 0) throw lost_connection_error(connection_.get());
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0 || (abandon_ != nullptr && *abandon_)) {
      throw timeout_error();
    }
    const int ready =
        poll(&socket, 1, static_cast<int>(std::min(left, kAbandonCheckInterval).count()));
    if (ready > 0) return;
    if (ready < 0 && errno != EINTR) {
      throw Error(sqlstate::kConnectionFailure, std::generic_category().message(errno));
    }
  }
}

}  // namespace idgen::client
