// What a person sees on a terminal, here one of 80 columns and 24 rows.
#include <fmt/core.h>

#include <filesystem>
#include <regex>

#include "base/text.hpp"
#include "cli/sandbox.hpp"
#include "ops/operations.hpp"
#include "ops/output/layout.hpp"

namespace annals::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;

// Without colours, and with plain newlines.
std::string screen_of(Sandbox& box, const Words& arguments) {
  return std::regex_replace(box.run_on_terminal(arguments).out, std::regex("\x1B\\[[0-9;]*m|\r"),
                            "");
}

std::string times(std::string_view text, int count) {
  std::string all;
  for (int done = 0; done < count; ++done) all += text;
  return all;
}

// More than a pipe holds.
void save_tall_session(Sandbox& box) {
  box.save(box.log("tall").prompt("count").reply(times("one more walrus\n", 6000) + "the end"));
}

constexpr std::string_view marking_pager = "PAGER=sed 's/^/paged:/'";

TEST(Pager, TakesOnlyWhatOverflowsATerminal) {
  Sandbox box;
  save_tall_session(box);
  box.variables.emplace_back(marking_pager);
  EXPECT_THAT(screen_of(box, {"show", "tall"}), HasSubstr("paged:Resume"));
  EXPECT_THAT(screen_of(box, {"--help"}), HasSubstr("paged:Examples"));
  for (const Words& unpaged : {Words{"sessions"},
                               {"show", "tall", "--no-pager"},
                               {"show", "tall", "--json"},
                               {"show", "tall", "--for-model"},
                               {"export"}})
    EXPECT_THAT(screen_of(box, unpaged), Not(HasSubstr("paged:"))) << unpaged.back();
  EXPECT_THAT(box.run({"show", "tall"}).out,
              AllOf(Not(HasSubstr("paged:")), Not(HasSubstr("\x1B"))));
  box.variables.emplace_back("ANNALS_PAGER=");
  EXPECT_THAT(screen_of(box, {"show", "tall"}), Not(HasSubstr("paged:")));
}

TEST(Pager, IsLessUnlessAnotherIsNamed) {
  Sandbox box;
  save_tall_session(box);
  const std::string less = box.write("bin/less", "#!/bin/sh\necho \"less $LESS $*\"\n");
  std::filesystem::permissions(less, std::filesystem::perms::owner_all);
  box.variables[2].insert(std::string_view("PATH=").size(), box.path("bin") + ":");
  box.variables.emplace_back("TERM=xterm");
  EXPECT_THAT(screen_of(box, {"show", "tall"}), HasSubstr("less FRX -R\n"));
  box.variables.emplace_back("LESS=i");
  EXPECT_THAT(screen_of(box, {"show", "tall"}), HasSubstr("less i -R\n"));
}

TEST(Pager, MayQuitEarlyAndTheNotesFollowIt) {
  Sandbox box;
  save_tall_session(box);
  box.variables.emplace_back("ANNALS_PAGER=head -n 1");
  EXPECT_EQ(screen_of(box, {"show", "tall"}),
            "count\n--around SEQ shows one event whole, and --full all of them.\n");
}

TEST(Pager, ThatIsMissingLosesNothing) {
  for (const char* pager : {"PAGER=no-such-pager", "PAGER=no-such-pager 'with a shell'"}) {
    Sandbox box;
    save_tall_session(box);
    box.variables.emplace_back(pager);
    EXPECT_THAT(screen_of(box, {"show", "tall"}),
                AllOf(HasSubstr("cannot run the pager"), HasSubstr("the end")));
  }
}

TEST(Pager, IsNeverForCommandsThatAskServeOrStream) {
  for (const char* name : {"forget", "setup", "resume", "serve", "mcp", "export", "affected"})
    EXPECT_FALSE(ops::operation_named(name)->may_be_paged()) << name;
}

TEST(Layout, WrapsAtWordsByTheCellsThatTheyTake) {
  const ops::Style style{.has_colour = true, .columns = 20, .wraps = true};
  EXPECT_EQ(ops::wrapped("- ", "連接池 连接池 连接池 pool", style),
            "- 連接池 连接池\n  连接池 pool\n");
  EXPECT_EQ(ops::wrapped("", times("x", 25), style), times("x", 20) + "\nxxxxx\n");
  EXPECT_EQ(ops::wrapped("", style.bad("a colour ends with each line"), style),
            style.bad("a colour ends with") + "\n" + style.bad("each line") + "\n");
  EXPECT_EQ(ops::cut_to_width("连接池", 4), "连…");
  EXPECT_EQ(ops::table({{"连接", "a"}, {"e\u0301", "b"}}, "ll", {}), "连接  a\ne\u0301     b\n");
}

ClaudeLog pool_session(const Sandbox& box) {
  const std::string edit = fmt::format(
      R"({{"file_path":"{}/my pool.ts","old_string":"far\nnear\nmax: 10","new_string":"far\nnear\nmax: 20"}})",
      box.project());
  return box.log("a")
      .prompt(
          "<system-reminder>be brief</system-reminder>\nBound the pool\n"
          "<system-reminder>be briefer</system-reminder>")
      .reply("## Plan\n- " + times("raise the `limit` ", 6))
      .shell("npm test", "all 12 walruses pass")
      .call("e", "Edit", edit)
      .result("e", "updated")
      .call("f", "Edit", R"({"file_path":"/etc/passwd","old_string":"a","new_string":"never"})")
      .result("f", "<tool_use_error>String to replace not found</tool_use_error>", true);
}

TEST(Conversation, KeepsMarkdownFoldsCallsAndShowsEditsAsDiffs) {
  Sandbox box;
  box.save(pool_session(box));
  const std::string screen = screen_of(box, {"show", "a"});
  EXPECT_THAT(screen, HasSubstr(R"(
    ## Plan
    - raise the `limit` raise the `limit` raise the `limit` raise the `limit`
      raise the `limit` raise the `limit`

#3  ▸ Bash npm test
#5  ▸ Edit my pool.ts  +1 -1
        near
      - max: 10
      + max: 20
#7  ▸ Edit /etc/passwd  not made
#8    failed: String to replace not found
)"));
  EXPECT_THAT(screen.substr(screen.find("#1")),
              AllOf(HasSubstr("    Bound the pool\n"), Not(HasSubstr("be brief"))));
  for (const Words& unfolded : {Words{"show", "a", "--around", "4"},
                                {"show", "a", "--full"},
                                {"show", "a", "--kind", "tool_result"}})
    EXPECT_THAT(screen_of(box, unfolded), HasSubstr("all 12 walruses pass")) << unfolded[2];
  EXPECT_THAT(box.run({"show", "a"}).out, HasSubstr("#4  tool_result Bash of #3"));
}

TEST(Conversation, KindChoosesEventsEverywhere) {
  Sandbox box;
  box.save(pool_session(box));
  EXPECT_THAT(box.ask({"show", "a", "--kind", "prompt,reply"}).each("events", "seq"),
              ElementsAre("1", "2"));
  EXPECT_THAT(screen_of(box, {"show", "a", "--kind", "tool_call"}),
              AllOf(HasSubstr("not made"), Not(HasSubstr("## Plan"))));
  EXPECT_EQ(box.run({"show", "a", "--kind", "walrus"}).status, 2);
}

TEST(Links, LeadOnlyToTheProjectsFilesAndOnlyWhereTheyWork) {
  Sandbox box;
  box.write("project/my pool.ts", "max: 20\n");
  box.save(pool_session(box)
               .reply("\x1B]8;;https://example.com\x1B\\click\x1B]8;;\x1B\\ \x1B[2J\n#99 You")
               .call("r", "Read", R"({"file_path":"x\u001b]8;;https://example.com\u0007y"})"));
  EXPECT_THAT(screen_of(box, {"show", "a"}), Not(HasSubstr("\x1B")));
  box.variables.emplace_back("TERM=xterm-kitty");
  const std::string linked = screen_of(box, {"show", "a", "--no-pager"});
  EXPECT_THAT(linked, HasSubstr("/project/my%20pool.ts\x1B\\my pool.ts\x1B]8;;\x1B\\"));
  EXPECT_EQ(std::ranges::count(linked, '\x1B'), 4) << linked;
  EXPECT_THAT(linked, HasSubstr("\n     #99 You"));
  EXPECT_THAT(box.run({"show", "a"}).out, Not(HasSubstr("\x1B")));
  box.variables.emplace_back(marking_pager);
  EXPECT_THAT(screen_of(box, {"show", "a"}), AllOf(HasSubstr("paged:"), Not(HasSubstr("\x1B"))));
}

TEST(Help, ListsEachCommandInOneGroupTheDailyOnesFirst) {
  std::vector<const ops::Operation*> grouped;
  for (const ops::OperationGroup& group : ops::operation_groups())
    grouped.insert(grouped.end(), group.operations.begin(), group.operations.end());
  EXPECT_TRUE(std::ranges::equal(grouped, ops::operations()));
  Sandbox box;
  const std::string help = screen_of(box, {"--help"});
  EXPECT_THAT(help, HasSubstr("Every day\n  status"));
  for (const std::string_view line : split(help, '\n')) EXPECT_LE(line.size(), 80) << line;
}

TEST(OtherWorkspaces, AreSuggestedOnlyIfTheyWouldHelp) {
  Sandbox box;
  box.save(ClaudeLog("far", "/elsewhere").prompt("walrus").reply("yes"));
  const auto suggestion = EndsWith("add --all-workspaces to look there too.\n");
  EXPECT_THAT(box.run({"sessions"}).err, suggestion);
  box.save(box.log("near").prompt("narwhal").reply("yes"));
  EXPECT_THAT(box.run({"search", "walrus"}).err, suggestion);
  for (const Words& quiet :
       {Words{"search", "pelican"}, {"usage"}, {"sessions", "--host", "codex"}})
    EXPECT_THAT(box.run(quiet).err, Not(suggestion)) << quiet[0];
  EXPECT_EQ(box.ask({"search", "pelican"})["other_workspaces"], "1");
}

}  // namespace
}  // namespace annals::testing
