#include "client.hpp"
#include "sqlstate.hpp"

namespace idgen {

IdClass::IdClass(std::string_view name) {
  const auto number = parse_class(name);
  if (!number) {
    throw Error(client::sqlstate::kInvalidText,
                "invalid class \"" + std::string(name) + "\": " + number.problem().cause);
  }
  number_ = *number;
}

Id make_id(std::int64_t session, std::int64_t counter, IdClass id_class) {
  const auto checked = [](const std::string& name, std::int64_t part, std::uint64_t count) {
    if (static_cast<std::uint64_t>(part) < count) return static_cast<std::uint64_t>(part);
    throw Error(client::sqlstate::kOutOfRange, name + " " + std::to_string(part) +
                                                   " is outside 0 to " + std::to_string(count - 1));
  };
  return Id::from_parts(checked("session", session, kSessionCount),
                        checked("counter", counter, kCountersPerSession), id_class.number());
}

std::string to_string(Id id) {
  const IdText text = print_id(id);
  return {text.data(), text.size()};
}

}  // namespace idgen
