#include "redact/output.hpp"
#include "redact/user_names.hpp"

#include <gmock/gmock.h>

namespace annals::redact {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

TEST(UserNames, AreMaskedWhereverTheyStandAsAWord) {
  UserNames names;
  names.learn_from(
      "/Users/tim/app /home/root/x /home/config.json\nAuthor: Ada Byron <lovelace@example.org>");
  for (const auto& [text, expected] : std::vector<std::pair<const char*, const char*>>{
           {"-rw-r--r-- 1 tim staff", "-rw-r--r-- 1 [user] staff"},
           {"Tim's tim/fix timSmith %2Ftim%2F", "[user]'s [user]/fix [user]Smith %2F[user]%2F"},
           {R"(a\ntim PC\tim)", R"(a\n[user] PC\[user])"},
           {"time optimal root config.json", "time optimal root config.json"},
           {"Byron, lovelace", "[user], [user]"},
           {"a.b@example.org git@example.org:x lib@1.2.3", "[email] git@example.org:x lib@1.2.3"}})
    EXPECT_EQ(names.masked(text), expected);
}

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
