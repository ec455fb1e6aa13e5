#include "connection.hpp"

#include <poll.h>

#include "core/ascii.hpp"
#include "fork.hpp"

namespace idgen::client {
namespace {

constexpr const char* kGreeting =
#include "greeting.inc"
    ;
enum GreetingColumn { kSqlstate, kMessage, kSchema = 3, kCallEnding, kFindCall, kCancelCall };

Error error_of(const PGconn* connection, const PGresult* result = nullptr) {
  const char* code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  std::string message = code == nullptr ? PQerrorMessage(connection) : "";
  for (const char field : {PG_DIAG_MESSAGE_PRIMARY, PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    if (const char* text = PQresultErrorField(result, field)) message.append(text).append("\n");
  }
  return {code == nullptr ? sqlstate::kConnectionFailure : code, std::string(ascii::trim(message))};
}

// A commit whose wait for the standby is cut short succeeds, and a failover can undo it.
void note_cancelled_commit(void* error, const PGresult* notice) {
  const char* function = PQresultErrorField(notice, PG_DIAG_SOURCE_FUNCTION);
  if (function == nullptr || std::string_view(function) != "SyncRepWaitForLSN") return;
  static_cast<std::optional<Error>*>(error)->emplace(
      sqlstate::kQueryCanceled, PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY));
}

}  // namespace

// libpq stays with a pooler that takes logins for a server that is gone, so each host gets to be
// the first for a share of the time.
Connection::Connection(std::string conninfo, Patience patience) : conninfo_(std::move(conninfo)) {
  const std::vector<Options> ways = rotations(conninfo_);
  for (auto way = ways.begin(); greeting_.empty(); ++way) {
    try {
      const Patience share = patience.shared_among(ways.end() - way);
      handle_ = log_in(conninfo_, *way, share);
      PQsetNoticeReceiver(handle_.get(), note_cancelled_commit, &error_);
      send(kGreeting);
      greeting_ = await_row(share) ? row_ : throw timeout_error();
    } catch (const Error& error) {
      if (!error.is_transient() || way + 1 == ways.end()) throw;
    }
  }
  if (!greeting_[kSqlstate].empty()) throw Error(greeting_[kSqlstate], greeting_[kMessage]);
}

Row Connection::call(const std::string& function_call, const std::vector<const char*>& parameters,
                     Patience patience, bool patiently) {
  send("SELECT * FROM " + greeting_[kSchema] + "." + function_call + greeting_[kCallEnding],
       parameters);
  const Clock::duration timeout = patience.deadline - Clock::now();
  for (; !await_row(patience); patience.deadline = Clock::now() + timeout) {
    patience.deadline = Clock::now() + timeout;
    if (patiently && !patience.is_over() && ask(greeting_[kFindCall], patience) != Row{}) continue;
    if (await_row({deadline_after(std::chrono::milliseconds(100))}))
      break;  // cheaper than a cancel
    handle_.reset();
    ask(greeting_[kCancelCall], {deadline_after(std::chrono::seconds(1))});
    throw timeout_error();
  }
  return row_;
}

// It does not block, since a statement is far shorter than the socket's buffer.
void Connection::send(const std::string& sql, const std::vector<const char*>& parameters) {
  error_.reset();
  const ForkBarrier barrier;
  if (PQsendQueryParams(handle_.get(), sql.c_str(), static_cast<int>(parameters.size()), nullptr,
                        parameters.data(), nullptr, nullptr, /*resultFormat=*/0) == 0) {
    throw error_of(handle_.get());
  }
}

// Reads to the end, because a commit that fails does so after the row has been sent.
bool Connection::await_row(Patience patience) {
  PGconn* connection = handle_.get();
  for (pollfd socket{PQsocket(connection), POLLIN, 0}; !patience.is_over();) {
    if (poll(&socket, 1, static_cast<int>(patience.next_wait().count())) <= 0) continue;
    const ForkBarrier barrier;
    if (PQconsumeInput(connection) == 0) throw error_.value_or(error_of(connection));
    while (PQisBusy(connection) == 0) {
      const std::unique_ptr<PGresult, void (*)(PGresult*)> result(PQgetResult(connection), PQclear);
      if (!result) return error_ ? throw Error(*error_) : true;
      if (PQresultStatus(result.get()) != PGRES_TUPLES_OK && !error_) {
        error_ = error_of(connection, result.get());
      }
      row_.resize(PQntuples(result.get()) == 0 ? 0 : PQnfields(result.get()));
      for (int at = 0; std::string & field : row_) field = PQgetvalue(result.get(), 0, at++);
    }
  }
  return false;
}

std::optional<Row> Connection::ask(const std::string& sql, Patience patience) const try {
  Connection other(conninfo_, patience);
  other.send(sql);
  return other.await_row(patience) ? std::optional(other.row_) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace idgen::client
