#include <algorithm>

#include "client.hpp"

namespace idgen {

Error::Error(std::string_view sqlstate, const std::string& message)
    : std::runtime_error(message + " (SQLSTATE " + std::string(sqlstate) + ")") {
  sqlstate.copy(sqlstate_.data(), sqlstate_.size());
}

bool Error::is_transient() const noexcept {
  static constexpr std::array<std::string_view, 6> kPrefixes{
      "08",     // no connection
      "25006",  // read only: a standby that is about to be promoted
      "40",     // deadlock or serialization failure
      "53",     // out of connections, memory or disk
      "55P03",  // lock timeout
      "57",     // cancelled or shutting down
  };
  return std::ranges::any_of(
      kPrefixes, [this](std::string_view prefix) { return sqlstate().starts_with(prefix); });
}

}  // namespace idgen
