#include "fixture.hpp"
#include "silent_host.hpp"

namespace idgen {
namespace {

using Errors = ClientTest;

TEST_F(Errors, BadArgumentsAreRefused) {
  EXPECT_EQ(sqlstate_of([] { IdClass{"item"}; }), "22P02");
  EXPECT_EQ(sqlstate_of([] { HighLowAllocator{"no_such_option=1"}; }), "22023");
  EXPECT_EQ(sqlstate_of([&] { HighLowAllocator(conninfo, {.timeout = {}}); }), "22023");
  EXPECT_EQ(sqlstate_of([&] { SegmentAllocator(conninfo, "ticket", 0); }), "22023");
  EXPECT_EQ(sqlstate_of([&] { SegmentAllocator(conninfo, "ticket", 1'000'000'001); }), "22023");
}

TEST_F(Errors, RefusalsAreNotRetried) {
  const ClientOptions for_ever{.timeout = std::chrono::milliseconds::max()};
  EXPECT_EQ(sqlstate_of([&] { HighLowAllocator(conninfo + " dbname=absent", for_ever); }), "3D000");
  EXPECT_EQ(sqlstate_of([&] { HighLowAllocator(conninfo + " user=absent", for_ever); }), "28000");
  EXPECT_EQ(sqlstate_of([&] { SegmentAllocator(conninfo, "absent", 1, for_ever); }), "42P01");
  replace_database(kWithoutIdgen);
  EXPECT_EQ(sqlstate_of([&] { HighLowAllocator(conninfo, for_ever); }), "42704");
}

TEST_F(Errors, MistakesInTheConnectionStringAreNotRetried) {
  const std::string tcp = "host=127.0.0.1 port=" + SilentHost().port();
  for (const std::string& mistake : std::vector<std::string>{
           "sslmode=bogus", "target_session_attrs=bogus", "channel_binding=bogus",
           "service=idgen_absent", "port=abc", "port=0", "port=65536", "port=1,2", "hostaddr=bogus",
           "host=/" + std::string(200, 'x'), "client_encoding=bogus", "options=-cwork_mem=bogus",
           tcp + " keepalives_idle=abc", tcp + " tcp_user_timeout=4s",
           tcp + ",abc host=127.0.0.1,127.0.0.1", tcp + " hostaddr=127.0.0.1,127.0.0.1"}) {
    const std::string wrong = conninfo + " " + mistake;
    EXPECT_EQ(sqlstate_of([&] { HighLowAllocator(wrong, kImpatient); }), "22023") << mistake;
    EXPECT_EQ(sqlstate_of([&] { SegmentAllocator(wrong, "ticket", 1, kImpatient); }), "22023")
        << mistake;
  }
  EXPECT_EQ(sqlstate_of([&] { HighLowAllocator(conninfo + " options=-cbogus=1", kImpatient); }),
            "42704");
}

TEST_F(Errors, CarryTheServersMessage) {
  try {
    const SegmentAllocator values(conninfo, "absent", 1);
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "relation \"absent\" does not exist (SQLSTATE 42P01)");
    EXPECT_FALSE(error.is_transient());
  }
}

TEST_F(Errors, ReadOnlyServerIsTransient) {
  try {
    const HighLowAllocator ids(conninfo + " options=-cdefault_transaction_read_only=on",
                               kImpatient);
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.sqlstate(), "25006");
    EXPECT_TRUE(error.is_transient());
  }
}

}  // namespace
}  // namespace idgen
