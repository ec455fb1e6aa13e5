#include "client/client.hpp"
#include "client/sqlstate.hpp"

namespace idgen {

IdClass::IdClass(std::string_view name) {
  const auto number = parse_class(name);
  if (!number) {
    throw Error(client::sqlstate::kInvalidText,
                "invalid class \"" + std::string(name) + "\": " + number.problem().cause);
  }
  number_ = *number;
}

std::string to_string(Id id) {
  const IdText text = print_id(id);
  return {text.data(), text.size()};
}

}  // namespace idgen
