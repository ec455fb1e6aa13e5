#include "core/id.hpp"

#include <string>

#include "support.hpp"

namespace idgen {
namespace {

constexpr ClassNumber kCls = (12 * 36 + 21) * 36 + 28;

std::string text_of(Id id, Fill fill = Fill::kHash) {
  const IdText text = print_id(id, fill);
  return {text.begin(), text.end()};
}

Id random_id(SeededRandom& random) {
  const std::uint64_t session = random.any_length_below(kSessionCount);
  const std::uint64_t counter = random.any_length_below(kCountersPerSession);
  return Id::from_parts(session, counter,
                        static_cast<ClassNumber>(random.any_length_below(kClassCount)));
}

TEST(Id, PrintsThreeFilledFields) {
  EXPECT_EQ(text_of(Id::from_parts(1, 0, kCls)), "#####1#####0cls");
  EXPECT_EQ(text_of(Id::from_parts(36, 1295, 10)), "####10####zz##a");
  EXPECT_EQ(text_of(Id::from_parts(36, 1295, 10), Fill::kZero), "0000100000zz00a");
  EXPECT_EQ(text_of(Id{}), "#####0#####0##0");
  EXPECT_EQ(text_of(Id::from_parts(kSessionCount - 1, kCountersPerSession - 1, kClassCount - 1)),
            "zzzzzzzzzzzzzzz");
}

TEST(Id, NodeIsTheFirstTwoDigits) {
  EXPECT_EQ(parse_id("##zzzzzzzzzzzzz")->node(), 0);
  EXPECT_EQ(parse_id("#10000#####0##0")->node(), 1);
  EXPECT_EQ(parse_id("sfzzzzzzzzzzzzz")->node(), kNodeCount - 1);
}

TEST(Id, ReadsEverySpelling) {
  for (const char* text : {"####1a#####0#ab", "####1A#####0#AB", "00001a0000000ab",
                           "1a####0#####ab#", "##001a###0000ab", " \t####1a#####0#ab\r\n"}) {
    const auto id = parse_id(text);
    ASSERT_TRUE(id) << text;
    EXPECT_EQ(text_of(*id), "####1a#####0#ab") << text;
  }
}

TEST(Id, RefusalsNameTheCauseAndThePosition) {
  using namespace std::string_view_literals;
  expect_refused(parse_id, {{"", "too few", 1},
                            {"#####1#####0cl", "too few", 15},
                            {"#####1#####0clss", "too many", 16},
                            {"#####1-####0cls", "neither", 7},
                            {"  #####1#####0cl!", "neither", 17},
                            {"#####1 #####0cls", "neither", 7},
                            {"#####1#####0c\xc3\xa9", "neither", 14},
                            {"#####1#####0c\0s"sv, "neither", 14},
                            {"###########0cls", "no digit", 1},
                            {"#####1######cls", "no digit", 7},
                            {"#####1#####0###", "no digit", 13},
                            {"###1#1#####0cls", "between digits", 5},
                            {"#####1#####0#a#", "both sides", 15}});
}

TEST(Id, TextReadsBackWithEitherFill) {
  SeededRandom random;
  for (int i = 0; i < 50'000; ++i) {
    const Id id = random_id(random);
    ASSERT_EQ(*parse_id(text_of(id)), id) << text_of(id);
    ASSERT_EQ(*parse_id(text_of(id, Fill::kZero)), id) << text_of(id);
  }
}

TEST(Id, OrdersAsItsTextDoes) {
  SeededRandom random;
  for (int i = 0; i < 50'000; ++i) {
    const Id a = random_id(random);
    const Id other = random_id(random);
    for (const Id b : {a, other, Id{a.ordinal, other.class_number},
                       Id::from_parts(a.session(), other.counter(), other.class_number)}) {
      ASSERT_EQ(a <=> b, text_of(a) <=> text_of(b)) << text_of(a) << ' ' << text_of(b);
    }
  }
}

TEST(IdClass, EveryNumberReadsBack) {
  for (ClassNumber number = 0; number < kClassCount; ++number) {
    const auto text = print_class(number);
    const std::string_view name(text.data(), text.size());
    ASSERT_EQ(*parse_class(name), number);
    ASSERT_TRUE(text_of(Id{0, number}).ends_with(name));
  }
}

TEST(IdClass, ReadsEverySpelling) {
  for (const char* text : {"ab", "AB", "#ab", "0ab", "ab#", " ab "}) {
    EXPECT_EQ(*parse_class(text), 10 * 36 + 11) << text;
  }
}

TEST(IdClass, RefusalsNameTheCauseAndThePosition) {
  expect_refused(parse_class, {{"", "empty", 0},
                               {"  ", "empty", 0},
                               {"item", "too many", 4},
                               {"a_b", "neither", 2},
                               {"a b", "neither", 2},
                               {"##", "no digit", 1},
                               {"a#b", "between digits", 2}});
}

}  // namespace
}  // namespace idgen
