#include <optional>

#include "fixture.hpp"

namespace idgen {
namespace {

class GivingUp : public ClientTest {
 protected:
  ~GivingUp() override { wait_for_standbys(""); }

  void wait_for_standbys(const std::string& names) {
    server.run("ALTER SYSTEM SET synchronous_standby_names = '" + names + "'");
    server.run("SELECT pg_reload_conf()");
  }

  // The checkpointer tells the backends, and has read the setting once it has done a checkpoint.
  void lose_the_standby() {
    wait_for_standbys("absent");
    server.wait_until("current_setting('synchronous_standby_names') = 'absent'");
    // A new connection is accepted only after every process has been told to reload.
    TestConnection(conninfo).run("CHECKPOINT");
  }

  void wait_until_no_backend_is_left() {
    server.wait_until("count(*) = 0 FROM pg_stat_activity WHERE application_name = 'idgen_client'");
  }
};

TEST_F(GivingUp, LeasesThatWaitForAStandbyLeaveNoBackend) {
  lose_the_standby();
  const auto lease = [&] { return sqlstate_of([&] { HighLowAllocator(conninfo, kImpatient); }); };
  EXPECT_EQ(draw_in_threads(7, 1, lease), std::vector<std::string>(7, "08006"));
  wait_until_no_backend_is_left();
}

TEST_F(GivingUp, LeaseThatWaitsOnALockLeavesNoBackend) {
  block_leases();
  EXPECT_EQ(sqlstate_of([&] { HighLowAllocator(conninfo, kImpatient); }), "08006");
  wait_until_no_backend_is_left();
}

// A release waits in its commit, where no statement_timeout would end it.
TEST_F(GivingUp, ReleaseThatWaitsForAStandbyLeavesNoBackend) {
  std::optional<HighLowAllocator> ids(std::in_place, conninfo, kImpatient);
  lose_the_standby();
  ids.reset();
  wait_until_no_backend_is_left();
}

TEST_F(GivingUp, LeaseWhoseCommitMissedTheStandbyIsNotUsed) {
  replace_database(kWithPortableIdgen);
  lose_the_standby();
  const std::jthread operator_on_duty([this] {
    server.wait_until(
        "bool_or(pg_cancel_backend(pid)) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
    database.wait_until("count(*) = 1 FROM idgen_sessions WHERE state = 'leased'");
    wait_for_standbys("");
  });
  EXPECT_EQ(HighLowAllocator(conninfo).next(IdClass("cls")).session(), 2U);
}

TEST_F(GivingUp, SegmentAllocatorLeavesNoBackend) {
  lose_the_standby();
  EXPECT_EQ(sqlstate_of([&] { SegmentAllocator(conninfo, "ticket", 10, kImpatient); }), "08006");
  wait_until_no_backend_is_left();
}

TEST_F(GivingUp, SegmentsAreNotSkippedWhileTheStandbyIsAway) {
  SegmentAllocator values(conninfo, "ticket", 1000, kImpatient);
  wait_until_fetched(2000);
  database.run("SELECT nextval('ticket')");  // the server drops what it had reserved
  lose_the_standby();
  for (int i = 0; i < 2000; ++i) values.next();
  const std::string request =
      "SELECT concat(pid, ' ', query_start) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
  server.wait_until("EXISTS (" + request + ")");
  const std::string first_request = server.run(request);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(sqlstate_of([&] { values.next(); }), "08006");
  EXPECT_EQ(server.run(request), first_request);
}

}  // namespace
}  // namespace idgen
