#include "core/uuid.hpp"

#include <array>

#include "support.hpp"

namespace idgen {
namespace {

using UuidBytes = std::array<std::uint8_t, 16>;

// The version 7 example of RFC 9562.
constexpr UuidBytes kRfcExample{0x01, 0x7f, 0x22, 0xe2, 0x79, 0xb0, 0x7c, 0xc3,
                                0x98, 0xc4, 0xdc, 0x0c, 0x0c, 0x07, 0x39, 0x8f};
constexpr std::int64_t kRfcExampleMs = 1645557742000;

UuidBytes bytes_of(Uuid id) {
  UuidBytes bytes{};
  id.store(bytes.data());
  return bytes;
}

TEST(Uuid, ReadsAndMakesTheRfcExample) {
  EXPECT_EQ(uuid7_unix_ms(Uuid::load(kRfcExample.data())), kRfcExampleMs);
  EXPECT_EQ(bytes_of(make_uuid7(uuid7_tick(kRfcExampleMs / 1000, 0) | 0xcc36, 0xc4dc0c0c07398f)),
            kRfcExample);
}

TEST(Uuid, VersionSetsSixBitsAndNoOthers) {
  const Uuid zeros = Uuid{}.with_version(4);
  EXPECT_EQ(zeros.high, 0x4000U);
  EXPECT_EQ(zeros.low, 0x8000000000000000U);
  const Uuid ones = Uuid{UINT64_MAX, UINT64_MAX}.with_version(4);
  EXPECT_EQ(ones.high, 0xffffffffffff4fffU);
  EXPECT_EQ(ones.low, 0xbfffffffffffffffU);
}

TEST(Uuid, OtherVersionsAndVariantsHaveNoTime) {
  const Uuid example = Uuid::load(kRfcExample.data());
  EXPECT_FALSE(uuid7_unix_ms(example.with_version(4)));
  EXPECT_FALSE(uuid7_unix_ms({example.high, 0}));
}

TEST(Uuid, StampIsMillisecondsAndTheirFraction) {
  EXPECT_EQ(uuid7_tick(1, 2'500'000), 1002U << 16 | 0x8000);
  EXPECT_EQ(uuid7_tick(1, 999'999'999) + 1, uuid7_tick(2, 0));
}

TEST(Uuid, Version7OrdersByStampWhateverTheRandomBits) {
  SeededRandom random;
  for (int i = 0; i < 100'000; ++i) {
    const std::uint64_t tick = random.any_length_below(UINT64_MAX);
    const Uuid id = make_uuid7(tick, UINT64_MAX);
    ASSERT_LT(bytes_of(id), bytes_of(make_uuid7(tick + 1, 0)));
    ASSERT_EQ(uuid7_unix_ms(id), static_cast<std::int64_t>(tick >> 16));
  }
}

}  // namespace
}  // namespace idgen
