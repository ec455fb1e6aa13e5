#include "fixture.hpp"

#include <cstdlib>
#include <stdexcept>

namespace idgen {
namespace {

constexpr const char* kClientBackends =
    " FROM pg_stat_activity WHERE application_name = 'idgen_client'"
    " AND datname = current_database()";

std::string server_conninfo() {
  const char* conninfo = std::getenv("IDGEN_TEST_CONNINFO");
  if (conninfo == nullptr) throw std::runtime_error("IDGEN_TEST_CONNINFO is not set");
  return conninfo;
}

std::string create_database(TestConnection& server, const char* template_name) {
  server.run("DROP DATABASE IF EXISTS client_test WITH (FORCE)");
  server.run(std::string("CREATE DATABASE client_test TEMPLATE ") + template_name);
  server.run("DROP ROLE IF EXISTS client_guest; CREATE ROLE client_guest LOGIN");
  return server_conninfo() + " dbname=client_test";
}

void poll_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace

TestConnection::TestConnection(const std::string& conninfo)
    : connection_(PQconnectdb(conninfo.c_str()), PQfinish) {
  run("SET client_min_messages = warning");
}

std::string TestConnection::run(const std::string& sql) {
  const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
      PQexec(connection_.get(), sql.c_str()), PQclear);
  const ExecStatusType status = PQresultStatus(result.get());
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
    throw std::runtime_error(sql + ": " + PQerrorMessage(connection_.get()));
  }
  return PQntuples(result.get()) > 0 ? PQgetvalue(result.get(), 0, 0) : "";
}

void TestConnection::wait_until(const std::string& condition) {
  poll_until([&] { return run("SELECT " + condition) == "t"; });
}

ClientTest::ClientTest()
    : server(server_conninfo()), conninfo(create_database(server, kWithIdgen)), database(conninfo) {
  database.run("CREATE SEQUENCE ticket");
}

void ClientTest::replace_database(const char* template_name) {
  database = TestConnection(create_database(server, template_name));
  database.run("CREATE SEQUENCE ticket");
}

void ClientTest::block_leases() {
  const bool is_native = database.run("SELECT idgen_edition()") == "native";
  database.run(is_native ? "BEGIN; LOCK idgen_catalog.session" : "BEGIN; LOCK idgen_catalog.lease");
}

void ClientTest::begin_outage() {
  server.run("ALTER DATABASE client_test ALLOW_CONNECTIONS false");
  database.wait_until(std::string("count(pg_terminate_backend(pid)) = 0") + kClientBackends);
}

void ClientTest::end_outage() { server.run("ALTER DATABASE client_test ALLOW_CONNECTIONS true"); }

void ClientTest::wait_until_fetched(std::int64_t values) {
  std::int64_t probes = 0;
  poll_until([&] { return database.number("SELECT idgen_incr('ticket')") >= values + ++probes; });
  database.wait_until(std::string("bool_and(state = 'idle')") + kClientBackends);
}

std::string sqlstate_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return std::string(error.sqlstate());
  }
  return "no error";
}

}  // namespace idgen
