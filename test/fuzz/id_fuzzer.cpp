#include <optional>
#include <regex>
#include <string>

#include "check.hpp"
#include "core/id.hpp"

namespace idgen::fuzz {
namespace {

// The grammar once more, by other means.
std::optional<std::uint64_t> reference_field(std::string field) {
  static const std::regex kField("#*[0-9a-zA-Z]+|[0-9a-zA-Z]+#*");
  if (!std::regex_match(field, kField)) return std::nullopt;
  std::erase(field, '#');
  return std::stoull(field, nullptr, 36);
}

std::string trimmed(std::string_view input) {
  constexpr std::string_view kSpace = " \t\n\v\f\r";
  std::string text(input.substr(0, input.find_last_not_of(kSpace) + 1));
  return text.erase(0, text.find_first_not_of(kSpace));
}

std::optional<Id> reference_id(const std::string& text) {
  if (text.size() != kIdLength) return std::nullopt;
  const auto session = reference_field(text.substr(0, 6));
  const auto counter = reference_field(text.substr(6, 6));
  const auto number = reference_field(text.substr(12));
  if (!session || !counter || !number) return std::nullopt;
  return Id::from_parts(*session, *counter, static_cast<ClassNumber>(*number));
}

void check_id(std::string_view input) {
  const auto id = parse_id(input);
  const auto expected = reference_id(trimmed(input));
  check(accepted(id, input) == expected.has_value(), "ids follow the grammar");
  if (!id) return;
  check(*id == expected, "an id has the value of its digits");
  for (const Fill fill : {Fill::kHash, Fill::kZero}) {
    const IdText text = print_id(*id, fill);
    const auto again = parse_id({text.data(), text.size()});
    check(again && *again == *id, "a printed id reads back");
  }
}

void check_class(std::string_view input) {
  const auto number = parse_class(input);
  const std::string name = trimmed(input);
  const auto expected = name.size() <= kClassLength ? reference_field(name) : std::nullopt;
  check(accepted(number, input) == expected.has_value(), "classes follow the grammar");
  check(!number || *number == expected, "a class has the value of its digits");
}

}  // namespace
}  // namespace idgen::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  idgen::fuzz::check_id(idgen::fuzz::as_text(data, size));
  idgen::fuzz::check_class(idgen::fuzz::as_text(data, size));
  return 0;
}
