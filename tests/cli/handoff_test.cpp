#include "cli/shop.hpp"

namespace annals::testing {
namespace {

TEST(Handoff, IsBoundedAndSaysWhatIsLeft) {
  Shop shop;
  shop.session.prompt("The goal " + std::string(50'000, 'x'));
  for (int turn = 0; turn < 200; ++turn)
    shop.session.prompt(fmt::format("step {}", turn))
        .call(std::to_string(turn), "Edit",
              edit_of(fmt::format("{}/notes/{}.md", shop.project(), turn)))
        .result(std::to_string(turn), "");
  shop.save(shop.session.shell("npm test -- stock", "no", true)
                .call("e", "Edit", edit_of(shop.project() + "/src/price.js"))
                .result("e", ""));
  shop.as("s1", {"task", "add", "Finish"});
  shop.as("s1", {"fact", "add", "No key", "--kind", "blocker", "--task", "1"});
  const Output brief = shop.ask({"handoff"});
  EXPECT_EQ(brief["prompts"], R"(["step 197","step 198","step 199"])");
  EXPECT_EQ(brief["failing"] + brief["not_run"], R"(["npm test -- stock"]["test/price.test.js"])");
  EXPECT_THAT(brief.each("blockers", "text"), ElementsAre("No key"));
  EXPECT_THAT(shop.run({"handoff", "s1"}).out,
              ::testing::AllOf(HasSubstr("The goal"), HasSubstr("src/price.js"),
                               HasSubstr("and 186 more"), SizeIs(::testing::Lt(3000))));
}

}  // namespace
}  // namespace annals::testing
