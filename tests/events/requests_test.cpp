#include "events/requests.hpp"

#include <gtest/gtest.h>

namespace annals {
namespace {

TEST(Requests, AssentOnlyAgreesPicksOrNudges) {
  for (const char* prompt : {"yes", "OK, do it!", "9", "option 2", "b)", "let’s go with 1 and 3",
                             "continue", "LGTM 👍", "好的", "да, давай"})
    EXPECT_TRUE(is_assent(prompt)) << prompt;
  for (const char* prompt :
       {"", "no", "yes, but keep the index", "fix test", "/go", "修复登录页面"})
    EXPECT_FALSE(is_assent(prompt)) << prompt;
}

TEST(Requests, AChoreOnlyWrapsUp) {
  EXPECT_TRUE(is_chore("Commit, push, and open a draft PR please"));
  EXPECT_FALSE(is_chore("push the retry limit to five"));
  EXPECT_FALSE(is_chore("yes"));
}

TEST(Requests, APlanIsNamedByItsHeading) {
  EXPECT_EQ(plan_heading("Implement the following plan:\n\n# Plan: Bound it\n\nText"), "Bound it");
  EXPECT_EQ(plan_heading("# Implementation plan — Cache\n1. Add it"), "Cache");
  EXPECT_EQ(plan_heading("Implement this plan:\n# Plan\n## Context\nLogins fail."), "Logins fail.");
  EXPECT_EQ(plan_heading("Make a plan for the cache\nand keep it short"), "");
  EXPECT_EQ(plan_heading("Why does this fail?\n# a comment"), "");
}

TEST(Requests, AGistHasNoBoilerplate) {
  for (const char* prompt :
       {"[Image #1] Centre the logo [Image #2]",
        "<system-reminder>Be brief</system-reminder>\nCentre the\nlogo",
        "[Request interrupted by user]\nCentre the logo", "/design Centre the logo",
        "<env_info>x</env_info><user_query>Centre the logo</user_query>",
        "# Context from my IDE:\nmain.css\n## My request for the agent:\nCentre the logo",
        "You are a designer. Centre the logo"})
    EXPECT_EQ(gist_of(prompt), "Centre the logo") << prompt;
  for (const char* prompt :
       {"/usr/bin/node is gone", "<div>x</div> is off", "/review 7", "fix test"})
    EXPECT_EQ(gist_of(prompt), prompt);
  EXPECT_EQ(gist_of("Centre it\n<system-reminder>Be brief.</system-reminder>"), "Centre it");
  for (const char* prompt : {"", "hello there", "[Image #1]", "ok"}) EXPECT_EQ(gist_of(prompt), "");
}

}  // namespace
}  // namespace annals
