#include <string>

#include "check.hpp"
#include "core/uuid_text.hpp"

namespace idgen::fuzz {
namespace {

void check_text(std::string_view input) {
  if (const auto id = TypeId::read(input)) {
    std::string again(id->length(), '?');
    id->print(again.data());
    check(again == input, "a TypeID has one spelling");
  }
  if (const auto id = read_ulid(input)) {
    std::string again(kUuidDigits, '?');
    print_uuid_digits(*id, kUlidDigits, again.data());
    check(std::ranges::equal(again, ascii::trim(input), {}, ascii::lower, ascii::lower),
          "a ULID prints as it was read");
  }
}

}  // namespace
}  // namespace idgen::fuzz

// Chance alone would seldom find 26 digits.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input(idgen::fuzz::as_text(data, size));
  idgen::fuzz::check_text(input);
  idgen::fuzz::check_text(input + "55vb4pex5vsknk084sn02q");
  return 0;
}
