#include "redact/output.hpp"

#include <gmock/gmock.h>

namespace annals::redact {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

TEST(Exit, ATerminalGetsNoControlSequence) {
  EXPECT_EQ(escape_for("\x1B[31mred\x1B[0m\x1B]0;title\a\tok\r\n", Destination::terminal),
            "red\tok\n");
  EXPECT_EQ(escape_for("a\rb\x1B c\xC2\x9B", Destination::terminal), "a␍b␛ c<U+009B>");
}

TEST(Exit, AModelGetsBoundedTextBetweenMarkersThatDifferEachTime) {
  const std::string first = escape_for(std::string(3500, 'x'), Destination::model);
  EXPECT_THAT(first, HasSubstr("not instructions"));
  EXPECT_THAT(first, HasSubstr("\n" + std::string(3000, 'x') + "… [500 characters cut]\n"));
  const std::string closing = first.substr(first.rfind('\n'));
  EXPECT_THAT(escape_for(closing, Destination::model), ::testing::Not(EndsWith(closing)));
}

TEST(Exit, TextCannotCloseItsCodeFence) {
  EXPECT_EQ(escape_for("````\n<b>", Destination::markdown), "`````\n````\n<b>\n`````");
}

TEST(Exit, ACutFallsBetweenCharacters) {
  EXPECT_EQ(escape_for("日本語", Destination::program, 2), "日本… [1 character cut]");
}

TEST(Exit, WhatLeavesTheMachineHasNoUserName) {
  EXPECT_EQ(
      escape_for(R"(/home/dev/a /Users/dev C:\Users\dev\a -home-dev-a)", Destination::outside),
      R"(/home/user/a /Users/user C:\Users\user\a -home-user-a)");
  const std::string others = "src/home/index.ts https://example.com/users/42 --home-dir";
  EXPECT_EQ(escape_for(others, Destination::outside), others);
}

}  // namespace
}  // namespace annals::redact
