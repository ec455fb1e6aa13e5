// IDGEN_TEST_CONNINFO must name a superuser on a throwaway server, in key=value form.
// test/harness/client_databases.py gives that server the templates below.
#pragma once

#include <gtest/gtest.h>
#include <libpq-fe.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <idgen/client.hpp>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace idgen {

inline constexpr ClientOptions kImpatient{.timeout = std::chrono::seconds(1)};

inline constexpr const char* kWithIdgen = "with_idgen";
inline constexpr const char* kWithIdgenOffPath = "with_idgen_off_path";
inline constexpr const char* kWithPortableIdgen = "with_portable_idgen";
inline constexpr const char* kWithoutIdgen = "template0";

class TestConnection {
 public:
  explicit TestConnection(const std::string& conninfo);

  // The first field of the result, or "" if there is none. Throws on an error.
  std::string run(const std::string& sql);
  std::int64_t number(const std::string& sql) { return std::stoll(run(sql)); }
  void wait_until(const std::string& condition);

 private:
  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_;
};

// Gives each test a new database with idgen and the sequence `ticket`.
class ClientTest : public testing::Test {
 protected:
  ClientTest();

  void replace_database(const char* template_name);

  // Connects as an ordinary role with no grants.
  std::string guest_conninfo() const { return conninfo + " user=client_guest"; }

  // Leases wait until the transaction that this begins in `database` ends.
  void block_leases();

  // The server turns the client away and ends its connections; `database` stays.
  void begin_outage();
  void end_outage();

  // Returns once the server has answered a SegmentAllocator's requests for that many values.
  // Draws from `ticket` to find out, so it works once in a test.
  void wait_until_fetched(std::int64_t values);

  TestConnection server;
  const std::string conninfo;
  TestConnection database;
};

// The SQLSTATE of the Error that `action` throws.
std::string sqlstate_of(const std::function<void()>& action);

// Expects each thread's values to increase, and returns those of all threads, sorted.
template <class Draw>
auto draw_in_threads(std::size_t thread_count, std::size_t count, const Draw& draw) {
  using Values = std::vector<decltype(draw())>;
  std::vector<Values> drawn(thread_count, Values(count));
  {
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (Values& values : drawn) {
      threads.emplace_back([&] { std::generate(values.begin(), values.end(), draw); });
    }
  }
  Values all;
  for (const Values& values : drawn) {
    EXPECT_TRUE(std::is_sorted(values.begin(), values.end()));
    all.insert(all.end(), values.begin(), values.end());
  }
  std::sort(all.begin(), all.end());
  return all;
}

template <class Value>
bool has_repeat(std::vector<Value> values) {
  std::sort(values.begin(), values.end());
  return std::adjacent_find(values.begin(), values.end()) != values.end();
}

}  // namespace idgen
