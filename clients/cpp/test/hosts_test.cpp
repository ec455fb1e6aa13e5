#include <cstdlib>

#include "fixture.hpp"
#include "silent_host.hpp"

namespace idgen {
namespace {

class Hosts : public ClientTest {
 protected:
  static constexpr ClientOptions kOptions{.timeout = std::chrono::seconds(2)};

  std::string before_the_server(const std::string& first_port) const {
    return conninfo + " host=127.0.0.1," + folder + " port=" + first_port + "," + port;
  }

  std::uint64_t leased_session(const std::string& hosts) const {
    return HighLowAllocator(hosts, kOptions).next(IdClass("cls")).session();
  }

  const SilentHost silent;
  const std::string folder = server.run("SHOW unix_socket_directories");
  const std::string port = server.run("SHOW port");
};

TEST_F(Hosts, SilentHostIsPassedOverToLeaseAndToRelease) {
  EXPECT_EQ(leased_session(before_the_server(silent.port())), 1U);
  EXPECT_EQ(database.run("SELECT state FROM idgen_sessions WHERE session = 1"), "parked");
}

TEST_F(Hosts, SilentHostIsPassedOverForSegments) {
  EXPECT_EQ(SegmentAllocator(before_the_server(silent.port()), "ticket", 10, kOptions).next(), 1);
}

TEST_F(Hosts, ListMayComeFromTheEnvironment) {
  setenv("PGHOST", ("127.0.0.1," + folder).c_str(), 1);
  setenv("PGPORT", (silent.port() + "," + port).c_str(), 1);
  const std::string uri = "postgresql:///client_test?user=" + server.run("SELECT current_user");
  EXPECT_EQ(sqlstate_of([&] { SegmentAllocator(uri, "ticket", 10, kOptions); }), "no error");
  unsetenv("PGHOST");
  unsetenv("PGPORT");
}

TEST_F(Hosts, HostThatIsDownOrMistypedIsPassedOver) {
  const std::string closed_port = SilentHost().port();
  EXPECT_EQ(leased_session(before_the_server(closed_port)), 1U);
  EXPECT_EQ(leased_session(before_the_server("65536")), 1U);
}

TEST_F(Hosts, SilenceOfAllIsTransient) {
  const std::string hosts = conninfo + " host=127.0.0.1,127.0.0.1 port=" + silent.port();
  EXPECT_EQ(sqlstate_of([&] { HighLowAllocator(hosts, kImpatient); }), "08001");
}

TEST_F(Hosts, QuotesInOptionsReachTheServer) {
  const HighLowAllocator ids(conninfo + R"( application_name='Bo\'s \\ shop')");
  EXPECT_EQ(database.run("SELECT holder FROM idgen_sessions WHERE state = 'leased'"),
            R"(Bo's \ shop)");
}

}  // namespace
}  // namespace idgen
