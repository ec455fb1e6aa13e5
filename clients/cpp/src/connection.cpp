#include "connection.hpp"

#include <algorithm>
#include <charconv>
#include <system_error>

namespace idgen::client {
namespace {

// The extension's schema, or the portable edition's. Any role may give a function that name, so
// only those of the edition's owner count. regnamespace prints names quoted where they must be.
constexpr const char* kFindSchemas = R"(
    SELECT pg_catalog.count(*), pg_catalog.string_agg(name, ', ' ORDER BY name) FROM (
      SELECT extnamespace::pg_catalog.regnamespace::pg_catalog.text
      FROM pg_catalog.pg_extension WHERE extname OPERATOR(pg_catalog.=) 'idgen'
      UNION
      SELECT pronamespace::pg_catalog.regnamespace::pg_catalog.text
      FROM pg_catalog.pg_proc JOIN pg_catalog.pg_namespace
        ON nspowner OPERATOR(pg_catalog.=) proowner
      WHERE proname OPERATOR(pg_catalog.=) 'idgen_lease'
        AND nspname OPERATOR(pg_catalog.=) 'idgen_catalog'
        AND NOT EXISTS (
          SELECT FROM pg_catalog.pg_extension WHERE extname OPERATOR(pg_catalog.=) 'idgen')
    ) AS schemas (name))";

// Gives each candidate an equal share of the time that is left, until an attempt succeeds.
template <class Attempt>
void try_in_turn(const std::vector<Conninfo>& candidates, Deadline deadline,
                 const Attempt& attempt) {
  if (candidates.size() == 1) return attempt(candidates.front(), deadline);

  // A share of an endless timeout would be endless too.
  constexpr Clock::duration kLongestShare = std::chrono::seconds(10);
  std::string failures = "no host could be reached:\n";
  auto untried = std::ssize(candidates);
  for (const Conninfo& candidate : candidates) {
    const Deadline now = Clock::now();
    try {
      return attempt(candidate, now + std::min((deadline - now) / untried--, kLongestShare));
    } catch (const Error& error) {
      if (!error.is_transient()) throw;
      failures.append(error.what()).append("\n");
    }
  }
  throw Error(sqlstate::kCannotConnect, failures);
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

Connection::Connection(const std::string& conninfo, Deadline deadline,
                       const std::atomic<bool>* abandon)
    : abandon_(abandon) {
  const std::vector<Conninfo> hosts = Conninfo(conninfo).hosts();
  try {
    try_in_turn(hosts, deadline, [this](const Conninfo& host, Deadline host_deadline) {
      try_in_turn(host.addresses(), host_deadline,
                  [this](const Conninfo& address, Deadline share) { open(address, share); });
    });
  } catch (const Error& error) {
    // Not before: as in libpq, a mistake in one host's options does not bar the other hosts.
    if (error.is_transient()) std::ranges::for_each(hosts, &Conninfo::require_valid);
    throw;
  }
}

Row Connection::call(std::string_view function_call, Parameters parameters, Deadline deadline) {
  send_call(function_call, parameters, deadline);
  if (!channel_->await_answer(until(deadline))) give_up();
  return channel_->answer();
}

Row Connection::call_patiently(std::string_view function_call, Parameters parameters,
                               std::chrono::milliseconds timeout) {
  send_call(function_call, parameters, deadline_after(timeout));
  while (!channel_->await_answer(until(deadline_after(timeout)))) {
    if (until(Deadline::max()).is_over() || !host_answers(deadline_after(timeout))) give_up();
  }
  return channel_->answer();
}

// The first statement is part of the attempt, since a pooler takes logins for a server that is
// gone.
void Connection::open(const Conninfo& address, Deadline deadline) {
  address_ = address;
  channel_.emplace(address);
  if (!channel_->await_login(until(deadline))) throw timeout_error();
  channel_->send(kFindSchemas, {}, until(deadline));
  if (!channel_->await_answer(until(deadline))) throw timeout_error();
  const Row row = channel_->answer();
  const std::int64_t count = to_integer(row.at(0));
  const std::string database = "database \"" + channel_->database() + "\"";
  if (count == 0) {
    throw Error(sqlstate::kUndefinedObject, "idgen is not installed in " + database);
  }
  if (count > 1) {
    throw Error(sqlstate::kAmbiguousFunction,
                database + " has idgen in several schemas: " + row.at(1));
  }
  quoted_schema_ = row.at(1);
}

void Connection::send_call(std::string_view function_call, Parameters parameters,
                           Deadline deadline) {
  channel_->send("SELECT * FROM " + quoted_schema_ + "." + std::string(function_call), parameters,
                 until(deadline));
}

bool Connection::host_answers(Deadline deadline) const {
  try {
    return Channel(*address_).await_login(until(deadline));
  } catch (const Error&) {
    // A refusal is an answer. Keepalives notice a host that is gone.
    return true;
  }
}

void Connection::give_up() {
  channel_->cancel();
  throw timeout_error();
}

}  // namespace idgen::client
