#include <optional>

#include "fixture.hpp"

namespace idgen {
namespace {

using Segments = ClientTest;

std::vector<std::int64_t> take(SegmentAllocator& values, std::size_t count) {
  std::vector<std::int64_t> taken(count);
  for (std::int64_t& value : taken) value = values.next();
  return taken;
}

TEST_F(Segments, FollowTheSequence) {
  database.run(R"(CREATE SEQUENCE "Odd one" MINVALUE -9 START -5 INCREMENT 2)");
  SegmentAllocator values(conninfo, R"(public."Odd one")", 3);
  EXPECT_EQ(take(values, 7), (std::vector<std::int64_t>{-5, -3, -1, 1, 3, 5, 7}));
}

TEST_F(Segments, ThreadsShareEveryValue) {
  SegmentAllocator values(conninfo, "ticket", 140);
  const auto drawn = draw_in_threads(4, 5000, [&] { return values.next(); });
  EXPECT_FALSE(has_repeat(drawn));
  EXPECT_EQ(drawn.front(), 1);
  EXPECT_EQ(drawn.back(), 20'000);
}

TEST_F(Segments, GoOnThroughAnOutageAndReconnect) {
  SegmentAllocator values(conninfo, "ticket", 100, kImpatient);
  wait_until_fetched(200);
  begin_outage();
  const std::int64_t last_in_hand = take(values, 200).back();
  EXPECT_EQ(sqlstate_of([&] { values.next(); }), "08001");
  end_outage();
  database.wait_until("count(*) = 1 FROM pg_stat_activity WHERE application_name = 'idgen_client'");
  EXPECT_GT(values.next(), last_in_hand);
}

TEST_F(Segments, UseTheLastValuesOfASequence) {
  database.run("ALTER SEQUENCE ticket MAXVALUE 137");
  SegmentAllocator values(conninfo, "ticket", 100);
  EXPECT_EQ(take(values, 137).back(), 137);
  EXPECT_EQ(sqlstate_of([&] { values.next(); }), "2200H");
  database.run("ALTER SEQUENCE ticket NO MAXVALUE");
  EXPECT_EQ(values.next(), 138);
}

TEST_F(Segments, ReachTheGreatestBigint) {
  database.run("ALTER SEQUENCE ticket RESTART 9223372036854775803");
  SegmentAllocator values(conninfo, "ticket", 1'000'000'000);
  EXPECT_EQ(take(values, 5).back(), INT64_MAX);
  EXPECT_EQ(sqlstate_of([&] { values.next(); }), "2200H");
}

TEST_F(Segments, RefusalWaitsUntilTheValuesInHandAreUsed) {
  database.run("GRANT USAGE ON ticket TO client_guest");
  SegmentAllocator values(guest_conninfo(), "ticket", 10);
  wait_until_fetched(20);
  database.run("REVOKE USAGE ON ticket FROM client_guest");
  const std::int64_t last_in_hand = take(values, 20).back();
  EXPECT_EQ(sqlstate_of([&] { values.next(); }), "42501");
  database.run("GRANT USAGE ON ticket TO client_guest");
  EXPECT_GT(values.next(), last_in_hand);
}

TEST_F(Segments, ServerThatWaitsOnALockHoldsUpNeitherCallsNorDestruction) {
  std::optional<SegmentAllocator> values(std::in_place, conninfo, "ticket", 10, kImpatient);
  wait_until_fetched(20);
  database.run("BEGIN; DROP SEQUENCE ticket");
  take(*values, 20);
  EXPECT_EQ(sqlstate_of([&] { values->next(); }), "08006");
  server.wait_until("count(*) = 1 FROM pg_locks WHERE NOT granted");
  values.reset();
}

TEST_F(Segments, FindIdgenOffTheSearchPath) {
  replace_database(kWithIdgenOffPath);
  EXPECT_EQ(SegmentAllocator(conninfo, "ticket", 10).next(), 1);
}

}  // namespace
}  // namespace idgen
