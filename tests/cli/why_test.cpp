#include "cli/shop.hpp"

namespace annals::testing {
namespace {

TEST(Why, FollowsAFileAcrossWorktreesAndSkipsNamesakesAndFailedEdits) {
  Shop shop;
  shop.git(shop.project(), {"worktree", "add", "-q", shop.path("side")});
  int day = 0;
  for (const auto& [id, cwd, file] : std::vector<std::array<std::string, 3>>{
           {"side", shop.path("side"), "/src/price.js"},
           {"gone", shop.project() + "/.claude/worktrees/x", "/src/price.js"},
           {"namesake", shop.project(), "/lib/price.js"},
           {"failed", shop.project(), "/src/price.js"}})
    shop.save(ClaudeLog(id, cwd, fmt::format("2026-03-0{}T00:00:00Z", ++day))
                  .prompt("first")
                  .prompt("for " + id)
                  .call(id, "Edit", edit_of(cwd + file))
                  .result(id, "", id == "failed")
                  .prompt("later"));
  shop.folder += "/src";
  EXPECT_THAT(shop.ask({"why", "price.js"}).each("sessions", "prompt"),
              ElementsAre("for gone", "for side"));
}

}  // namespace
}  // namespace annals::testing
