#include <optional>

#include "fixture.hpp"

namespace idgen {
namespace {

class HighLow : public ClientTest {
 protected:
  void park_session_with(std::uint64_t ids_left) {
    database.run("SELECT idgen_release(token, " + std::to_string(kCountersPerSession - ids_left) +
                 ") FROM idgen_lease()");
  }

  std::string sessions() {
    return database.run(
        "SELECT string_agg(concat_ws(' ', session, state), ', ' ORDER BY session)"
        " FROM idgen_sessions");
  }

  const IdClass cls{"cls"};
};

TEST_F(HighLow, MakesIdsThatTheServerReads) {
  HighLowAllocator ids(conninfo);
  EXPECT_EQ(to_string(ids.next(cls)), "#####1#####0cls");
  EXPECT_EQ(to_string(ids.next(IdClass("AB"))), database.run("SELECT idgen_make(1, 1, 'AB')"));
  EXPECT_EQ(database.run("SELECT idgen_next('cls')"), "#####2#####0cls");
}

TEST_F(HighLow, NextLeaseGoesOnAboveAllThatWasGivenOut) {
  {
    HighLowAllocator ids(conninfo + " application_name=billing");
    EXPECT_EQ(database.run("SELECT holder FROM idgen_sessions WHERE state = 'leased'"), "billing");
    EXPECT_FALSE(has_repeat(draw_in_threads(4, 50'000, [&] { return ids.next(cls); })));
  }
  EXPECT_EQ(sessions(), "1 parked, 2 frontier");
  EXPECT_EQ(HighLowAllocator(conninfo).next(cls), Id::from_parts(1, 200'000, cls.number()));
}

TEST_F(HighLow, ThreadsCrossTheEndOfASessionWithOneNewLease) {
  park_session_with(30'000);
  HighLowAllocator ids(conninfo);
  const auto drawn = draw_in_threads(4, 20'000, [&] { return ids.next(cls); });
  EXPECT_FALSE(has_repeat(drawn));
  EXPECT_EQ(drawn.front(), Id::from_parts(1, kCountersPerSession - 30'000, cls.number()));
  EXPECT_EQ(drawn.back(), Id::from_parts(2, 49'999, cls.number()));
  EXPECT_EQ(sessions(), "2 leased, 3 frontier");
}

TEST_F(HighLow, UsedUpSessionIsNotParked) {
  park_session_with(1);
  EXPECT_EQ(to_string(HighLowAllocator(conninfo).next(cls)), "#####1zzzzzzcls");
  EXPECT_EQ(sessions(), "2 frontier");
}

TEST_F(HighLow, NeedsTheServerOnlyAtTheEndOfASession) {
  park_session_with(2);
  HighLowAllocator ids(conninfo, kImpatient);
  begin_outage();
  ids.next(cls);
  EXPECT_EQ(to_string(ids.next(cls)), "#####1zzzzzzcls");
  EXPECT_EQ(sqlstate_of([&] { ids.next(cls); }), "08001");
  end_outage();
  EXPECT_EQ(to_string(ids.next(cls)), "#####2#####0cls");
}

TEST_F(HighLow, WaitsOutAnOutage) {
  begin_outage();
  const std::jthread operator_on_duty([this] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    end_outage();
  });
  HighLowAllocator ids(conninfo, {.timeout = std::chrono::milliseconds::max()});
  EXPECT_EQ(ids.next(cls).session(), 1U);
}

TEST_F(HighLow, SessionThatCannotBeReleasedIsNeverLeasedAgain) {
  std::optional<HighLowAllocator> ids(std::in_place, conninfo);
  ids->next(cls);
  begin_outage();
  ids.reset();
  end_outage();
  EXPECT_EQ(HighLowAllocator(conninfo).next(cls).session(), 2U);
}

TEST_F(HighLow, FindsIdgenOffTheSearchPath) {
  replace_database(kWithIdgenOffPath);
  EXPECT_EQ(HighLowAllocator(conninfo).next(cls).counter(), 0U);
  EXPECT_EQ(HighLowAllocator(conninfo).next(cls).counter(), 1U);
}

TEST_F(HighLow, FindsThePortableEditionByItsOwnerWhoeverOwnsTheDatabase) {
  const auto lease = [&] { return sqlstate_of([&] { HighLowAllocator{conninfo}; }); };
  replace_database(kWithPortableIdgen);
  database.run("CREATE SCHEMA other; CREATE FUNCTION other.idgen_lease() RETURNS int RETURN 1");
  EXPECT_EQ(to_string(HighLowAllocator(conninfo).next(cls)), "#####1#####0cls");
  database.run("ALTER FUNCTION other.idgen_lease OWNER TO " +
               database.run("SELECT idgen_catalog.owner()"));
  EXPECT_EQ(lease(), "42725");
  database.run("DROP FUNCTION other.idgen_lease; ALTER FUNCTION idgen_lease OWNER TO client_guest");
  EXPECT_EQ(lease(), "42704");
}

TEST_F(HighLow, NeedsOnlyTheTwoGrants) {
  EXPECT_EQ(sqlstate_of([&] { HighLowAllocator{guest_conninfo()}; }), "42501");
  database.run("GRANT EXECUTE ON FUNCTION idgen_lease, idgen_release TO client_guest");
  EXPECT_EQ(HighLowAllocator(guest_conninfo()).next(cls).session(), 1U);
  EXPECT_EQ(sessions(), "1 parked, 2 frontier");
}

}  // namespace
}  // namespace idgen
