#include "conninfo.hpp"

#include <libpq-fe.h>
#include <netdb.h>
#include <sys/un.h>

#include <array>
#include <charconv>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "client.hpp"
#include "core/ascii.hpp"
#include "fork.hpp"
#include "sqlstate.hpp"

namespace idgen::client {
namespace {

using AddressList = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

Error invalid(std::string_view cause) {
  return {sqlstate::kInvalidParameter,
          "invalid connection string: " + std::string(ascii::trim(cause))};
}

Error invalid_value(const std::string& keyword, const std::string& value) {
  return invalid("invalid " + keyword + " value: \"" + value + "\"");
}

std::map<std::string, std::string> take_options(PQconninfoOption* list) {
  if (list == nullptr) throw std::bad_alloc();
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> owner(list, PQconninfoFree);
  std::map<std::string, std::string> options;
  for (; list->keyword != nullptr; ++list) {
    if (list->val != nullptr) options[list->keyword] = list->val;
  }
  return options;
}

// For options with which libpq stops short of the network. Needs a ForkBarrier.
std::unique_ptr<PGconn, void (*)(PGconn*)> dry_run(const std::string& conninfo) {
  PGconn* connection = PQconnectStart(conninfo.c_str());
  if (connection == nullptr) throw std::bad_alloc();
  return {connection, PQfinish};
}

std::vector<std::string> split_list(const std::string& list) {
  std::vector<std::string> items(1);
  for (const char c : list) {
    if (c == ',') {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  return items;
}

std::optional<int> to_int(std::string_view text) {
  text = ascii::trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  int value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

bool is_unix_socket(const std::string& host) {
  return host.empty() || host.starts_with('/') || host.starts_with('@');
}

// The list is empty if the status is not 0. Needs a ForkBarrier.
std::pair<AddressList, int> look_up(const std::string& host, int flags) {
  addrinfo hints{};
  hints.ai_flags = flags;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* list = nullptr;
  const int status = getaddrinfo(host.c_str(), nullptr, &hints, &list);
  return {AddressList(list, freeaddrinfo), status};
}

}  // namespace

Conninfo::Conninfo(const std::string& text) {
  char* message = nullptr;
  PQconninfoOption* parsed = PQconninfoParse(text.c_str(), &message);
  const std::unique_ptr<char, void (*)(void*)> owner(message, PQfreemem);
  if (message != nullptr) throw invalid(message);
  options_ = take_options(parsed);
  // Where the string has no word on them. They notice a dead host in seconds.
  options_.insert({{"fallback_application_name", "idgen_client"},
                   {"keepalives_idle", "5"},
                   {"keepalives_interval", "1"},
                   {"tcp_user_timeout", "4000"}});
}

std::string Conninfo::text() const {
  std::string text;
  for (const auto& [keyword, value] : options_) {
    text.append(keyword).append("='");
    for (const char c : value) {
      if (c == '\'' || c == '\\') text += '\\';
      text += c;
    }
    text.append("' ");
  }
  return text;
}

std::vector<Conninfo> Conninfo::hosts() const {
  Options options = effective_options();
  const std::size_t count =
      split_list(options[options["hostaddr"].empty() ? "host" : "hostaddr"]).size();
  std::vector<Conninfo> hosts(count, *this);
  for (const std::string keyword : {"host", "hostaddr", "port"}) {
    const std::vector<std::string> values = split_list(options[keyword]);
    const bool is_for_all = options[keyword].empty() || (keyword == "port" && values.size() == 1);
    if (!is_for_all && values.size() != count) {
      throw invalid(std::to_string(values.size()) + " values of " + keyword + " for " +
                    std::to_string(count) + " hosts");
    }
    for (std::size_t i = 0; i < count; ++i) hosts[i].options_[keyword] = values[is_for_all ? 0 : i];
  }
  return hosts;
}

std::vector<Conninfo> Conninfo::addresses() const {
  const std::string& host = options_.at("host");
  if (!options_.at("hostaddr").empty() || is_unix_socket(host)) return {*this};

  const ForkBarrier barrier;
  const auto [list, status] = look_up(host, 0);
  std::vector<Conninfo> addresses;
  for (const addrinfo* one = list.get(); one != nullptr; one = one->ai_next) {
    std::array<char, NI_MAXHOST> numeric{};
    if (getnameinfo(one->ai_addr, one->ai_addrlen, numeric.data(), numeric.size(), nullptr, 0,
                    NI_NUMERICHOST) == 0) {
      addresses.push_back(with("hostaddr", numeric.data()));
    }
  }
  if (addresses.empty()) {
    throw Error(sqlstate::kCannotConnect,
                "could not look up host \"" + host + "\": " + gai_strerror(status));
  }
  return addresses;
}

void Conninfo::require_valid() const {
  Options options = effective_options();
  const ForkBarrier barrier;

  // libpq checks most options before it looks at the port, and never connects to port 0.
  const std::string portless = with("port", "0").text();
  if (PQping(portless.c_str()) == PQPING_NO_ATTEMPT) {
    throw invalid(PQerrorMessage(dry_run(portless).get()));
  }

  // A mistake in the others looks, in libpq's report, like a host that is down.
  const std::string& port = options["port"];
  if (const int number = to_int(port).value_or(0);
      !port.empty() && (number < 1 || number > 65535)) {
    throw invalid_value("port", port);
  }
  const std::string& host = options["host"];
  const std::string& hostaddr = options["hostaddr"];
  if (hostaddr.empty() && is_unix_socket(host)) {
    if ((host + "/.s.PGSQL." + port).size() < sizeof(sockaddr_un::sun_path)) return;
    throw invalid("the socket's path in \"" + host + "\" is too long");
  }
  if (!hostaddr.empty() && !look_up(hostaddr, AI_NUMERICHOST).first) {
    throw invalid_value("hostaddr", hostaddr);
  }
  for (const char* keyword : {"keepalives", "keepalives_count", "keepalives_idle",
                              "keepalives_interval", "tcp_user_timeout"}) {
    if (options.contains(keyword) && !to_int(options[keyword])) {
      throw invalid_value(keyword, options[keyword]);
    }
  }
}

Conninfo Conninfo::with(const std::string& keyword, const std::string& value) const {
  Conninfo changed = *this;
  changed.options_[keyword] = value;
  return changed;
}

// Only a connection tells what the environment and a service file add. This one stops at its
// sslmode.
Conninfo::Options Conninfo::effective_options() const {
  const ForkBarrier barrier;
  return take_options(PQconninfo(dry_run(with("sslmode", "dry run").text()).get()));
}

}  // namespace idgen::client
