#include "core/layout.hpp"

#include <array>
#include <string>

#include "support.hpp"

namespace idgen {
namespace {

constexpr std::array<std::array<const char*, 2>, 9> kNamesAndSpecs{{
    {"twitter", "epoch=1288834974657 time=41 node=10 counter=12"},
    {"discord", "epoch=1420070400000 time=41 node=10 counter=12"},
    {"instagram", "epoch=1314220021721 time=40 node=13 counter=10"},
    {"pgedge", "epoch=1672531200000 time=41 node=10 counter=12"},
    {"sonyflake", "epoch=1409529600000 tick=10 time=39 counter=8 node=16"},
    {"sonyflake2", "epoch=2025-01-01 tick=10 time=39 counter=8 node=16"},
    {"tsid", "epoch=2020-01-01 time=42 node=10 counter=12"},
    {"mastodon", "epoch=0 time=48 counter=16"},
    {"js53", "epoch=1767225600000 tick=10 time=38 node=5 counter=10"},
}};

Layout layout_of(std::string_view text) {
  const auto layout = Layout::parse(text);
  EXPECT_TRUE(layout) << text << ": " << layout.problem().cause;
  return *layout;
}

std::string description_of(const Layout& layout) {
  char text[Layout::kMaxLength];
  return {text, layout.describe(text)};
}

TEST(Layout, NamesStandForTheirSpecs) {
  for (const auto& [name, spec] : kNamesAndSpecs) {
    EXPECT_EQ(layout_of(name), layout_of(spec)) << name;
    EXPECT_EQ(description_of(layout_of(spec)), name);
  }
}

TEST(Layout, EqualLayoutsCompareEqualHoweverSpelt) {
  EXPECT_EQ(layout_of(" Twitter "), layout_of("twitter"));
  EXPECT_EQ(layout_of("TIME = 41, node=10,counter=12\ntick=1 epoch=2015-01-01"),
            layout_of("discord"));
  EXPECT_EQ(layout_of("epoch=2010-11-04T01:42:54.657Z time=41 node=10 counter=12"),
            layout_of("twitter"));
  EXPECT_EQ(layout_of("epoch = 2010-11-04 02:42:54,657 +01:00, time = 41 node=10 counter=12"),
            layout_of("twitter"));
  EXPECT_EQ(layout_of("time=42 node=10 counter=12 epoch=2015-01-01 00:00,"), layout_of("discord"));
  EXPECT_EQ(layout_of("epoch=0 time=41 counter=12 node=0"),
            layout_of("epoch=0 time=41 counter=12"));
}

TEST(Layout, DescribesAnUnnamedLayoutByItsSpec) {
  EXPECT_EQ(description_of(layout_of("epoch=1970-01-02T00:01 time=40 counter=9 node=3")),
            "epoch=86460000 tick=1 time=40 counter=9 node=3");
}

TEST(Layout, RefusalsNameTheCauseAndThePosition) {
  const std::string too_long = "twitter" + std::string(Layout::kMaxLength, ' ');
  expect_refused(Layout::parse, {{"", "unknown name", 0},
                                 {"flake", "unknown name", 0},
                                 {too_long, "256 bytes", 0},
                                 {"time=41 counter=12", "no epoch", 0},
                                 {"epoch=0", "no time", 0},
                                 {"epoch=0 time=0 counter=12", "no time", 0},
                                 {"epoch=0 time=41 node=10", "no counter", 0},
                                 {"epoch=0 time=43 node=10 counter=12", "64 bits in all", 0},
                                 {"epoch=0 time=20 counter=32", "31 bits", 0},
                                 {"epoch=0 time=64", "63 bits", 14},
                                 {"epoch=0 time=-1", "whole number", 14},
                                 {"epoch=0 time=", "whole number", 14},
                                 {"epoch=0 time=99999999999999999999", "whole number", 14},
                                 {"epoch=0 time", "no value", 9},
                                 {"epoch=0 worker=5", "unknown setting", 9},
                                 {"epoch=0 epoch=1", "twice", 9},
                                 {"epoch=0 node=10 time=41", "before the time", 9},
                                 {"tick=0", "tick outside", 6},
                                 {"tick=1001", "tick outside", 6},
                                 {"epoch=2023-02-29", "epoch", 7},
                                 {"epoch=1969-12-31", "epoch", 7},
                                 {"epoch=2023-01-01T24:01", "epoch", 7},
                                 {"epoch=1970-01-01T00:00+01", "epoch", 7}});
}

TEST(Layout, DecodesPublishedIds) {
  const Layout twitter = layout_of("twitter");
  // 2018-10-10 20:19:24 UTC
  EXPECT_EQ(twitter.time_of(twitter.position_of(1050118621198921728)) / 1000, 1539202764);

  const Layout discord = layout_of("discord");
  const std::int64_t id = 175928847299117063;
  // 2016-04-30 11:18:25.796 UTC
  EXPECT_EQ(discord.time_of(discord.position_of(id)), 1462015105796);
  EXPECT_EQ(discord.node_of(id), 32U);
  EXPECT_EQ(discord.position_of(id) & discord.counter_mask(), 7U);
}

TEST(Layout, SonyflakePutsTheNodeLowest) {
  const Layout layout = layout_of("sonyflake");
  const std::uint64_t position = layout.position_at(layout.epoch_ms + 39) + 2;
  EXPECT_EQ(layout.make_id(position, 5), 3 << 24 | 2 << 16 | 5);
  EXPECT_EQ(layout.time_of(position), layout.epoch_ms + 30);
}

TEST(Layout, GreatestIdsFitTheirPurpose) {
  EXPECT_EQ(layout_of("twitter").max_id(), INT64_MAX);
  EXPECT_EQ(layout_of("js53").max_id(), (1LL << 53) - 1);
}

TEST(Layout, IdsDecodeToTheirPartsAndOrderByPosition) {
  SeededRandom random;
  for (const auto& [name, spec] : kNamesAndSpecs) {
    SCOPED_TRACE(name);
    const Layout layout = layout_of(spec);
    for (int i = 0; i < 10'000; ++i) {
      const std::uint64_t position = random.any_length_below(layout.position_count() - 1);
      const std::uint64_t node = random.bits() & layout.node_mask();
      const std::int64_t id = layout.make_id(position, node);
      ASSERT_EQ(layout.position_of(id), position);
      ASSERT_EQ(layout.node_of(id), node);
      ASSERT_LT(id, layout.make_id(position + 1, node));
      ASSERT_EQ(layout.position_at(layout.time_of(position)), position & ~layout.counter_mask());
    }
  }
}

TEST(Layout, TimesOutsideTheRangeSaturate) {
  const Layout twitter = layout_of("twitter");
  EXPECT_EQ(twitter.position_at(INT64_MIN), 0U);
  EXPECT_EQ(twitter.position_at(INT64_MAX), twitter.position_count());
  const Layout wide = layout_of("epoch=9999-12-31 tick=1000 time=62 counter=1");
  EXPECT_GT(wide.time_of(wide.position_count()), wide.time_of(1ULL << 40));
}

TEST(Layout, PositionIgnoresAClockThatStepsBack) {
  const Layout layout = layout_of("twitter");
  const std::uint64_t cursor = layout.position_at(1'700'000'000'000) + 5;
  EXPECT_EQ(layout.next_position(cursor, layout.position_at(1'600'000'000'000)), cursor);
}

TEST(Layout, SlowDrawsFillShardsEvenly) {
  const Layout layout = layout_of("twitter");
  std::array<int, 1024> rows{};
  std::uint64_t cursor = 0;
  for (std::int64_t minute = 0; minute < 8192; ++minute) {
    const std::int64_t now = 1'700'000'000'000 + minute * 60'000;
    const std::uint64_t position = layout.next_position(cursor, layout.position_at(now));
    ASSERT_EQ(layout.time_of(position), now);
    ++rows[layout.make_id(position, 3) % 1024];
    cursor = position + 1;
  }
  for (const int count : rows) ASSERT_EQ(count, 8);
}

}  // namespace
}  // namespace idgen
