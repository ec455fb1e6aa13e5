// The options of a libpq connection. libpq moves on from a silent host only in its blocking calls,
// so the client takes a list of hosts apart and tries them itself.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace idgen::client {

class Conninfo {
 public:
  // Throws if libpq cannot read the string.
  explicit Conninfo(const std::string& text);

  std::string text() const;

  // One for each host of the list, also where that comes from the environment or a service file.
  std::vector<Conninfo> hosts() const;

  // Of one host: one for each address that its name has.
  std::vector<Conninfo> addresses() const;

  // Of one host: throws if an option has a value with which no attempt can succeed.
  void require_valid() const;

 private:
  using Options = std::map<std::string, std::string>;

  Conninfo with(const std::string& keyword, const std::string& value) const;
  Options effective_options() const;

  Options options_;
};

}  // namespace idgen::client
