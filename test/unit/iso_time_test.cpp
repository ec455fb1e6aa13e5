#include "core/iso_time.hpp"

#include <gtest/gtest.h>

namespace idgen {
namespace {

TEST(IsoTime, TakesEveryFormOfOneMoment) {
  for (const char* text :
       {"2024-12-30T10:30", "2024-12-30 10:30:00", "2024-12-30t10:30:00.0009z", "20241230T1030Z",
        "2024-12-30T10.5", "2024-12-30T10:30:00,000000000000", "2024-365T10:30", "2025-W01-1T10:30",
        "2025W011T103000", "2024-12-30T16:00+05:30", "2024-12-30T1600+0530", "2024-12-30 11:30 +01",
        "2024-12-29T24:00-10:30", "2024-12-30-10:30", "2024-12-30 10:30 UTC"}) {
    EXPECT_EQ(read_iso_time(text), 1735554600000) << text;
  }
  EXPECT_EQ(read_iso_time("2010-11-04T01:42:54.657Z"), 1288834974657);
  EXPECT_EQ(read_iso_time("1970-01-01T00:00:00.5+01"), -3599500);
}

TEST(IsoTime, RefusesWhatIsNoMoment) {
  for (const char* text :
       {"", "2024", "2024-1-1", "2023-02-29", "2023-366", "2024-W53-1", "2024-W01-8", "2024-01-01T",
        "2024-01-01T24:01", "2024-01-01T10:60", "2024-01-01T10:3", "2024-01-01T10:30.",
        "2024-01-01T10+1", "2024-01-01T10+24", "2024-01-01 CET", "2024-01-01Z1", "-2024-01-01"}) {
    EXPECT_EQ(read_iso_time(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace idgen
