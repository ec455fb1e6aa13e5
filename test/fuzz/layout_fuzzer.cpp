#include <functional>

#include "check.hpp"
#include "core/layout.hpp"

namespace idgen::fuzz {
namespace {

void check_ids(const Layout& layout, std::uint64_t random) {
  const std::uint64_t last = layout.position_count() - 1;
  check(layout.make_id(last, layout.node_mask()) == layout.max_id() && layout.max_id() > 0,
        "the last id is the greatest, and positive");
  const std::uint64_t node = random >> 32 & layout.node_mask();
  for (const std::uint64_t position : {std::uint64_t{0}, random % last, last - 1}) {
    const std::int64_t id = layout.make_id(position, node);
    check(layout.position_of(id) == position && layout.node_of(id) == node, "an id decodes");
    check(id < layout.make_id(position + 1, node), "ids increase with the position");
    check(layout.position_at(layout.time_of(position)) <= position, "an id follows its time");
    const std::uint64_t clock = layout.position_at(static_cast<std::int64_t>(random));
    check(layout.next_position(position, clock) >= std::max(position, clock),
          "the next position is behind neither the cursor nor the clock");
  }
}

void check_layout(std::string_view input) {
  const auto layout = Layout::parse(input);
  if (!accepted(layout, input)) return;
  char text[Layout::kMaxLength];
  const auto again = Layout::parse({text, layout->describe(text)});
  check(again && *again == *layout, "a description reads back");
  check_ids(*layout, std::hash<std::string_view>{}(input));
}

}  // namespace
}  // namespace idgen::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  idgen::fuzz::check_layout(idgen::fuzz::as_text(data, size));
  return 0;
}
