#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

// The store holds the demo's logs and two tasks.
TEST(Upgrade, AStoreOfTheFirstFormatOpensWholeAndGivesTheNewAnswers) {
  Sandbox box;
  for (const std::string name : {"board.db", "history.db"})
    box.write("home/.local/share/annals/" + name, read_fixture("stores/1/" + name));
  const auto ask = [&](Words words) {
    words.insert(words.end(), {"--workspace", "/home/dev/shop-api", "--actor", "lead"});
    return box.ask(words);
  };
  EXPECT_THAT(ask({"sessions"}).each("sessions", "events"),
              ElementsAre("10", "9", "19", "16", "41", "6"));
  EXPECT_THAT(ask({"why", "src/orders/export.ts"}).each("commits", "id"), ElementsAre("b83d20f"));
  EXPECT_THAT(ask({"fix", "timeout exceeded when trying to connect"}).each("fixes", "host"),
              ElementsAre("codex", "claude"));
  EXPECT_THAT(ask({"task", "show", "1"}).each("handoffs", "note"), ElementsAre("look"));
  EXPECT_THAT(ask({"task", "show", "2"}).each("blockers", "text"), ElementsAre("flaky"));
  EXPECT_EQ(ask({"task", "submit", "1"}).json["task"]["status"].text(), "submitted");
}

}  // namespace
}  // namespace annals::testing
