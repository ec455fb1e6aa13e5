#include "core/ascii.hpp"

#include <gtest/gtest.h>

#include <cctype>

namespace idgen {
namespace {

TEST(Ascii, AgreesWithTheCLocaleOnEveryByte) {
  for (int byte = 0; byte < 256; ++byte) {
    const auto c = static_cast<char>(byte);
    EXPECT_EQ(ascii::is_space(c), std::isspace(byte) != 0) << byte;
    EXPECT_EQ(ascii::is_digit(c), std::isdigit(byte) != 0) << byte;
    EXPECT_EQ(ascii::is_letter(c), std::isalpha(byte) != 0) << byte;
    EXPECT_EQ(ascii::lower(c), static_cast<char>(std::tolower(byte))) << byte;
  }
}

TEST(Ascii, TrimKeepsItsPlaceInTheInput) {
  const std::string_view input = " \t a b\r\n";
  EXPECT_EQ(ascii::trim(input), "a b");
  EXPECT_EQ(ascii::position_in(input, ascii::trim(input)), 4U);
  EXPECT_EQ(ascii::trim(" \n"), "");
}

TEST(Ascii, WordsMatchInEitherCase) {
  EXPECT_TRUE(ascii::is_word("NoDe", "node"));
  EXPECT_FALSE(ascii::is_word("nodes", "node"));
  EXPECT_TRUE(ascii::starts_with_word("NODES", "node"));
  EXPECT_FALSE(ascii::starts_with_word("nod", "node"));
}

}  // namespace
}  // namespace idgen
