#include "core/ticket.hpp"

#include <gtest/gtest.h>

namespace idgen {
namespace {

constexpr auto kOne = [](Position cursor) { return Span{cursor, cursor + 1}; };

TEST(Ticket, CountsFromItsOffsetUpToTheLimit) {
  Ticket ticket;
  EXPECT_EQ(ticket.take(0, 100, 102, kOne)->first, 100U);
  EXPECT_EQ(ticket.take(0, 100, 102, kOne)->first, 101U);
  EXPECT_FALSE(ticket.take(0, 100, 102, kOne));
}

TEST(Ticket, GivesNothingToAnEarlierGeneration) {
  Ticket ticket;
  const std::uint64_t first = ticket.withdraw();
  EXPECT_FALSE(ticket.take(0, 100, 200, kOne));
  EXPECT_EQ(ticket.take(ticket.generation(), 500 - first, 600, kOne)->first, 500U);
}

// The choice is made between the drawer's look at the generation and its swap.
TEST(Ticket, ADrawerThatIsOvertakenByAWithdrawalTakesNothing) {
  Ticket ticket;
  const auto overtaken = [&ticket](Position cursor) {
    ticket.withdraw();
    return kOne(cursor);
  };
  EXPECT_FALSE(ticket.take(0, 100, 200, overtaken));
}

TEST(Ticket, ADrawerThatIsOvertakenByAnotherChoosesAgain) {
  Ticket ticket;
  const auto overtaken_once = [&ticket](Position cursor) {
    if (cursor == 100) ticket.take(0, 100, 200, kOne);
    return kOne(cursor);
  };
  EXPECT_EQ(ticket.take(0, 100, 200, overtaken_once)->first, 101U);
}

}  // namespace
}  // namespace idgen
