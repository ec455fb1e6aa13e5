#include "core/serial_format.hpp"

#include <string>

#include "support.hpp"

namespace idgen {
namespace {

constexpr LocalHour kMorning{2017, 11, 23, 9};
constexpr int kNode = 7;

SerialFormat dated(std::string_view text, LocalHour at = kMorning) {
  const auto parsed = SerialFormat::parse(text);
  EXPECT_TRUE(parsed) << text << ": " << parsed.problem().cause;
  SerialFormat format = *parsed;
  format.set_date(at, kNode);
  return format;
}

std::string print(std::string_view text, std::int64_t count, LocalHour at = kMorning) {
  const SerialFormat format = dated(text, at);
  std::string printed(format.printed_length(count), '?');
  format.print(count, printed.data());
  return printed;
}

// The period and the count as one number, or -1.
std::int64_t read(std::string_view format, std::string_view text, int latest_year = 2030) {
  const auto serial = dated(format).read(text, {kNode, latest_year});
  return serial ? serial->value() : -1;
}

TEST(SerialFormat, PrintsFieldsAndLiterals) {
  EXPECT_EQ(print("TT-{YYYYMMDD}{0000000}", 100), "TT-201711230000100");
  EXPECT_EQ(print("{yyyyMMdd}{000}", 1, {2020, 12, 12, 0}), "20201212001");
  EXPECT_EQ(print("{00}/{DD.MM.YY HH24}h", 5), "05/23.11.17 09h");
  EXPECT_EQ(print("{node}-{0}", 42), "0007-42");
  EXPECT_EQ(print("{{{0}}}", 1), "{1}");
  EXPECT_EQ(print("\xe2\x84\x96 {YYYY}-{0}", 1), "\xe2\x84\x96 2017-1");
}

TEST(SerialFormat, CounterWidensAndIsNeverCut) {
  EXPECT_EQ(print("A{000}Z", 999), "A999Z");
  EXPECT_EQ(print("A{000}Z", 1000), "A1000Z");
  EXPECT_EQ(print("{0}", kCountsPerPeriod - 1), "999999999");
  EXPECT_EQ(print("{000000000000}", 1), "000000000001");
}

TEST(SerialFormat, PrintsEveryLengthOfCountInEveryWidth) {
  for (std::size_t width = 1; width <= 21; ++width) {
    const std::string format = "A{" + std::string(width, '0') + "}";
    for (std::int64_t power = 1; power <= last_gapless_count(0) / 10; power *= 10) {
      for (const std::int64_t count : {power - 1, power, power * 10 / 7, power * 10}) {
        std::string digits = std::to_string(count);
        digits.insert(0, width - std::min(width, digits.size()), '0');
        EXPECT_EQ(print(format, count), "A" + digits);
        EXPECT_EQ(print(format + "Z", count), "A" + digits + "Z");
      }
    }
  }
}

TEST(SerialFormat, FinestFieldIsThePeriod) {
  EXPECT_EQ(dated("{node}{0}").period_length(), PeriodLength::kNone);
  EXPECT_EQ(dated("{YY}{0}").period_length(), PeriodLength::kYear);
  EXPECT_EQ(dated("{MM}{0}{YYYY}").period_length(), PeriodLength::kMonth);
  EXPECT_EQ(dated("{DD-MM-YY}{0}").period_length(), PeriodLength::kDay);
  EXPECT_EQ(dated("{YYMMDD}T{hh24}{0}").period_length(), PeriodLength::kHour);
}

TEST(SerialFormat, TakesTheLongestFormats) {
  const std::string literal(SerialFormat::kMaxLength - 3, 'x');
  EXPECT_EQ(print(literal + "{0}", 123456789), literal + "123456789");
  std::string years;
  for (int i = 0; i < 63; ++i) years += "{YY}";
  EXPECT_EQ(print("{00}" + years, 1).size(), 128U);
}

TEST(SerialFormat, RefusalsNameTheCauseAndThePosition) {
  const std::string too_long = "{0}" + std::string(SerialFormat::kMaxLength - 2, 'x');
  expect_refused(SerialFormat::parse, {{"", "no counter", 0},
                                       {"{{0}}", "no counter", 0},
                                       {too_long, "256 bytes", 0},
                                       {"{0}{00}", "second counter", 5},
                                       {"{MM}{0}", "month with no year", 0},
                                       {"{YYYYDD}{0}", "day with no month", 0},
                                       {"{YYYYMMHH24}{0}", "hour with no day", 0},
                                       {"{yyyyMMddHH24mm}{0}", "minute", 14},
                                       {"{YYYYDD}{HH24}:{mm}{0}", "minute", 17},
                                       {"{YYYYMMMON}{0}", "twice", 8},
                                       {"{YYYYW}{0}", "unknown field", 6},
                                       {"{001}", "unknown field", 2},
                                       {"{-}{0}", "unknown field", 2},
                                       {"{0}{}", "empty field", 5},
                                       {"A{0", "never closed", 2},
                                       {"{0{0}", "never closed", 1},
                                       {"{0}A}", "closes nothing", 5}});
}

TEST(SerialFormat, ReadsBackWhatItPrints) {
  SeededRandom random;
  for (const char* format :
       {"{0}", "TT-{YYYYMMDD}{0000000}", "{000}{YYMM}", "1{YY}0{00}0{node}9",
        "{DD/MM}{0}{YYYY}{HH24}{YY}", "{RM}I{0}{RM}{luhn}{YY}", "{IY}{IW}{DD}{0}{luhn}{luhn}",
        "{FY}{FYYY+1}{MON}{0}{fiscal=04-06}{reset=fiscal}", "{YYYY}{IY}{Q}{0}",
        "{DD}{RM}{0}{reset=never}", "{YYMMDDHH24}{0}{day_starts=4}"}) {
    for (int i = 0; i < 2000; ++i) {
      const auto pick = [&](int low, int high) {
        return static_cast<int>(random.between(low, high));
      };
      const LocalHour at{pick(1932, 2029), pick(1, 12), pick(1, 28), pick(0, 23)};
      const Serial serial{dated(format).calendar().period_of(at),
                          static_cast<std::int64_t>(random.any_length_below(kCountsPerPeriod))};
      const std::string text = print(format, serial.count, at);
      ASSERT_EQ(read(format, text), serial.value()) << format << ' ' << text;
    }
  }
}

TEST(SerialFormat, ReadsNothingThatItCouldNotHavePrinted) {
  const char* format = "T{node}-{YYYYMMDD}-{000}";
  EXPECT_EQ(read(format, "T0007-20240229-012"), 20240229'000000012);
  for (const char* text :
       {"", "T0007-20240229-12", "T0007-20240229-0012", "T0007-20240229--12", "T0007-20240229-01x",
        "T0007-20240229-1000000000", "T0007-20230229-012", "T0007-20241301-012",
        "T0007-99991231-012", "T0008-20240229-012", "U0007-20240229-012"}) {
    EXPECT_EQ(read(format, text), -1) << text;
  }
  EXPECT_EQ(read("{YYYY}{YY}{0}", "2024251"), -1);
  EXPECT_EQ(read("{YYMMDDHH24}{0}", "240101241"), -1);
  EXPECT_EQ(read("{IYYY}{IW}-{0}", "202153-1"), -1);
  EXPECT_EQ(read("{FY}-{FY+1}/{0}{fiscal=04}", "24-26/1"), -1);
  EXPECT_EQ(read("{0}{luhn}", "17"), -1);
  EXPECT_EQ(read("{0}{luhn}", "18"), 1);
}

TEST(SerialFormat, ReadsIntegersThatHaveLostTheirZeros) {
  const auto read = [](const char* format, const char* digits) {
    return dated(format).read_unpadded(digits, {kNode, 2030}).value_or(DatedSerial{}).value();
  };
  EXPECT_EQ(read("{0000}", "12"), 12);
  EXPECT_EQ(read("{YY}{000}", "5012"), 2005'000000012);
  EXPECT_EQ(read("{node}{00}", "7123"), 123);
  EXPECT_EQ(read("{0}", "-5"), 0);
}

TEST(SerialFormat, CountThatNeverStartsAgainHasNineteenDigits) {
  constexpr std::int64_t kHighest = 1'000'000'000'000'000'000;
  EXPECT_EQ(print("N{000}", kHighest), "N1000000000000000000");
  EXPECT_EQ(read("N{000}", "N1000000000000000000"), kHighest);
  EXPECT_EQ(read("N{000}", "N1000000000000000001"), -1);
  EXPECT_EQ(read("N{000}", "N99999999999999999999"), -1);
}

TEST(SerialFormat, NamesAColumnAsTheCause) {
  for (const char* text : {"{col:branch}{0}", "{0}{ COL : b}"}) {
    const auto parsed = SerialFormat::parse(text);
    ASSERT_FALSE(parsed) << text;
    EXPECT_STREQ(parsed.problem().cause, SerialFormat::kColumn);
  }
}

TEST(SerialFormat, ShortYearIsTheLatestThatFits) {
  EXPECT_EQ(read("{YY}-{0}", "26-1", 2026), 2026'000000001);
  EXPECT_EQ(read("{YY}-{0}", "27-1", 2026), 1927'000000001);
}

TEST(SerialFormat, SortingPrefixNeedsTheDateFromCoarseToFine) {
  EXPECT_EQ(dated("TT-{YYYYMMDD}{000}").sorting_prefix(), "TT-20171123");
  EXPECT_EQ(dated("{node}/{YY}/{0}/{MM}").sorting_prefix(), "0007/17/");
  EXPECT_EQ(dated("{DDMMYYYY}{000}").sorting_prefix(), "");
  EXPECT_EQ(dated("{YYYYDDMM}{000}").sorting_prefix(), "2017");
  EXPECT_EQ(dated("{YY}{MON}{000}").sorting_prefix(), "17");
  EXPECT_EQ(dated("{YYMMDDHH24}{0}{day_starts=04:00}").sorting_prefix(), "171123");
}

}  // namespace
}  // namespace idgen
