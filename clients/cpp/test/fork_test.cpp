#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <iostream>
#include <optional>
#include <set>

#include "fixture.hpp"

namespace idgen {
namespace {

using Fork = ClientTest;

// Runs `work` in a child and returns its result. Throws if the child fails or hangs.
std::int64_t in_child(const std::function<std::int64_t()>& work) {
  std::array<int, 2> pipe_ends{};
  if (pipe(pipe_ends.data()) != 0) throw std::runtime_error("no pipe");
  std::int64_t result = 0;
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    try {
      result = work();
      if (write(pipe_ends[1], &result, sizeof result) > 0) _exit(0);
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
    }
    _exit(1);
  }
  close(pipe_ends[1]);
  const bool answered = read(pipe_ends[0], &result, sizeof result) == sizeof result;
  close(pipe_ends[0]);
  if (child > 0) waitpid(child, nullptr, 0);
  if (!answered) throw std::runtime_error("the child failed");
  return result;
}

std::int64_t next_ordinal(HighLowAllocator& ids) {
  return static_cast<std::int64_t>(ids.next(IdClass("cls")).ordinal);
}

constexpr std::int64_t ordinal(std::int64_t session, std::int64_t counter) {
  return session * static_cast<std::int64_t>(kCountersPerSession) + counter;
}

TEST_F(Fork, ChildLeasesAndReleasesASessionOfItsOwn) {
  std::optional<HighLowAllocator> ids(std::in_place, conninfo);
  const auto draw_and_destroy = [&] {
    const std::int64_t drawn = next_ordinal(*ids);
    ids.reset();
    return drawn;
  };
  EXPECT_EQ(in_child(draw_and_destroy), ordinal(2, 0));
  EXPECT_EQ(in_child(draw_and_destroy), ordinal(2, 1));
  EXPECT_EQ(next_ordinal(*ids), ordinal(1, 0));
}

TEST_F(Fork, GrandchildLeasesAgain) {
  HighLowAllocator ids(conninfo);
  const auto draw = [&] { return next_ordinal(ids); };
  EXPECT_EQ(in_child([&] { return draw() == ordinal(2, 0) ? in_child(draw) : 0; }), ordinal(3, 0));
}

TEST_F(Fork, ThreadsOfAChildShareOneLease) {
  HighLowAllocator ids(conninfo);
  const auto draw = [&] { return next_ordinal(ids); };
  EXPECT_EQ(in_child([&] { return draw_in_threads(4, 1000, draw).back(); }), ordinal(2, 3999));
}

TEST_F(Fork, DestructionInAChildLeavesTheParentAlone) {
  std::optional<HighLowAllocator> ids(std::in_place, conninfo);
  std::optional<SegmentAllocator> values(std::in_place, conninfo, "ticket", 10);
  const std::string newest_backend =
      "SELECT pid FROM pg_stat_activity WHERE application_name = 'idgen_client'"
      " ORDER BY backend_start DESC";
  const std::string backend = database.run(newest_backend);
  in_child([&] {
    ids.reset();
    values.reset();
    return 0;
  });
  EXPECT_EQ(database.run("SELECT state FROM idgen_sessions WHERE session = 1"), "leased");
  for (int expected = 1; expected <= 50; ++expected) ASSERT_EQ(values->next(), expected);
  EXPECT_EQ(database.run(newest_backend), backend);
}

TEST_F(Fork, ChildrenOfABusyParentRepeatNothing) {
  // With segments this short, a fork mostly finds a lock taken or a request on its way.
  SegmentAllocator values(conninfo, "ticket", 3);
  std::vector<std::int64_t> of_parent;
  std::vector<std::int64_t> all(40);
  {
    const std::jthread drawer([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) of_parent.push_back(values.next());
    });
    for (std::int64_t& value : all) value = in_child([&] { return values.next(); });
  }
  all.insert(all.end(), of_parent.begin(), of_parent.end());
  EXPECT_FALSE(has_repeat(all));
}

TEST_F(Fork, ChildDrawsWhileAThreadOfTheParentIsStuckLeasing) {
  database.run("SELECT idgen_release(token, (36 ^ 6)::bigint - 1) FROM idgen_lease()");
  HighLowAllocator ids(conninfo);
  next_ordinal(ids);
  block_leases();
  std::int64_t of_parent = 0;
  std::jthread leaser([&] { of_parent = next_ordinal(ids); });
  server.wait_until("count(*) > 0 FROM pg_locks WHERE NOT granted");

  const std::string holder = database.run("SELECT pg_backend_pid()");
  const std::int64_t of_child = in_child([&] {
    TestConnection(conninfo).run("SELECT pg_terminate_backend(" + holder + ")");
    return next_ordinal(ids);
  });
  leaser.join();
  EXPECT_EQ((std::set{of_parent, of_child}), (std::set{ordinal(2, 0), ordinal(3, 0)}));
}

}  // namespace
}  // namespace idgen
