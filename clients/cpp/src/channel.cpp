#include "channel.hpp"

#include <libpq-fe.h>
#include <poll.h>

#include <array>
#include <cerrno>
#include <future>
#include <new>
#include <system_error>
#include <thread>

#include "fork.hpp"
#include "libpq_error.hpp"
#include "signals_blocked.hpp"

namespace idgen::client {
namespace {

using ResultPointer = std::unique_ptr<PGresult, void (*)(PGresult*)>;

constexpr std::chrono::milliseconds kAbandonCheckInterval{50};
constexpr std::chrono::milliseconds kCancelInterval{100};
constexpr std::chrono::milliseconds kLongestCancel{1000};

// Every libpq call that does work goes through here. None of them waits on the server.
template <class Function>
auto unforked(const Function& function) {
  const ForkBarrier barrier;
  return function();
}

Row first_row(const PGresult* result) {
  Row row;
  for (int field = 0; PQntuples(result) > 0 && field < PQnfields(result); ++field) {
    row.emplace_back(PQgetvalue(result, 0, field));
  }
  return row;
}

// A commit whose wait for the standby is cut short, by anyone, succeeds with a warning. A failover
// can undo it.
void note_cancelled_commit(void* error, const PGresult* notice) {
  const char* function = PQresultErrorField(notice, PG_DIAG_SOURCE_FUNCTION);
  if (function == nullptr || std::string_view(function) != "SyncRepWaitForLSN") return;
  static_cast<std::optional<Error>*>(error)->emplace(
      sqlstate::kQueryCanceled, "the commit's wait for a synchronous standby was cancelled");
}

// PQcancel waits for the server with no limit, so it gets a thread that can be left behind. It is
// signal-safe, and so holds no lock that a fork could copy.
void request_cancel(PGconn* connection, Deadline deadline) {
  const std::shared_ptr<PGcancel> request(PQgetCancel(connection), PQfreeCancel);
  std::packaged_task<void()> task([request] {
    std::array<char, 256> message{};
    PQcancel(request.get(), message.data(), message.size());
  });
  const std::future<void> sent = task.get_future();
  {
    const SignalsBlocked blocked;
    std::thread(std::move(task)).detach();
  }
  sent.wait_until(deadline);
}

}  // namespace

void Channel::Closer::operator()(pg_conn* connection) const {
  unforked([connection] { PQfinish(connection); });
}

Channel::Channel(const Conninfo& address)
    : connection_(unforked([&] { return PQconnectStart(address.text().c_str()); })) {
  if (!connection_) throw std::bad_alloc();
  PQsetErrorVerbosity(connection_.get(), PQERRORS_VERBOSE);
  PQsetNoticeReceiver(connection_.get(), note_cancelled_commit, &error_);
}

bool Channel::await_login(Patience patience) {
  PGconn* connection = connection_.get();
  auto progress =
      PQstatus(connection) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
  while (progress != PGRES_POLLING_OK) {
    if (progress == PGRES_POLLING_FAILED) throw connect_error(connection);
    if (!await_socket(progress == PGRES_POLLING_READING ? POLLIN : POLLOUT, patience)) return false;
    progress = unforked([&] { return PQconnectPoll(connection); });
  }
  if (unforked([&] { return PQsetnonblocking(connection, 1); }) != 0) {
    throw lost_connection_error(connection);
  }
  return true;
}

void Channel::send(const std::string& sql, Parameters parameters, Patience patience) {
  PGconn* connection = connection_.get();
  row_.clear();
  error_.reset();
  const int queued = unforked([&] {
    return PQsendQueryParams(connection, sql.c_str(), static_cast<int>(parameters.size()), nullptr,
                             parameters.begin(), nullptr, nullptr, /*resultFormat=*/0);
  });
  if (queued == 0) throw lost_connection_error(connection);
  while (const int unsent = unforked([&] { return PQflush(connection); })) {
    if (unsent < 0) throw lost_connection_error(connection);
    if (!await_socket(POLLOUT, patience)) throw timeout_error();
  }
}

// Reads to the end, because a commit that fails does so after the rows have been sent.
bool Channel::await_answer(Patience patience) {
  PGconn* connection = connection_.get();
  for (;;) {
    while (unforked([&] { return PQisBusy(connection); }) != 0) {
      if (!await_socket(POLLIN, patience)) return false;
      if (unforked([&] { return PQconsumeInput(connection); }) == 0) {
        throw error_.value_or(lost_connection_error(connection));
      }
    }
    const ResultPointer result(unforked([&] { return PQgetResult(connection); }), PQclear);
    if (!result) return true;
    if (PQresultStatus(result.get()) == PGRES_TUPLES_OK) {
      row_ = first_row(result.get());
    } else if (!error_) {
      error_ = statement_error(connection, result.get());
    }
  }
}

Row Channel::answer() const {
  if (error_) throw Error(*error_);
  return row_;
}

// A request that arrives before the statement has begun is ignored, so one is not enough.
void Channel::cancel() noexcept {
  const Deadline deadline = deadline_after(kLongestCancel);
  try {
    while (Clock::now() < deadline && !await_answer({deadline_after(kCancelInterval)})) {
      request_cancel(connection_.get(), deadline);
    }
  } catch (const std::exception&) {
    // With the connection or a thread lacking, no more can be done.
  }
}

std::string Channel::database() const { return PQdb(connection_.get()); }

bool Channel::await_socket(short events, Patience patience) const {
  pollfd socket{PQsocket(connection_.get()), events, 0};
  if (socket.fd < 0) throw lost_connection_error(connection_.get());
  while (!patience.is_over()) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(patience.deadline - Clock::now());
    const auto wait = std::clamp(left, std::chrono::milliseconds(0), kAbandonCheckInterval);
    const int ready = poll(&socket, 1, static_cast<int>(wait.count()));
    if (ready > 0) return true;
    if (ready < 0 && errno != EINTR) {
      throw Error(sqlstate::kConnectionFailure, std::generic_category().message(errno));
    }
  }
  return false;
}

}  // namespace idgen::client
