#include <fmt/core.h>

#include <filesystem>

#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

// Two sessions on two branches, a newer one elsewhere, and a stand-in for the agent.
class Resume : public ::testing::Test {
 protected:
  Resume() {
    box.git(box.project(), {"init", "-q"});
    box.write("project/my web/index.ts", "");
    save("old; touch x", box.project() + "/my web", "main", "2026-03-01");
    save("new", box.project(), "fix/pool", "2026-03-02");
    save("foreign", box.path("gone"), "main", "2026-03-03");
    const std::string agent =
        box.write("bin/claude", "#!/bin/sh\necho \"in $(pwd -P): $1|$2\"\nexit 7\n");
    std::filesystem::permissions(agent, std::filesystem::perms::owner_all);
    box.variables[2].insert(std::string_view("PATH=").size(), box.path("bin") + ":");
  }

  void save(const std::string& id, const std::string& cwd, const char* branch, const char* day) {
    box.save(ClaudeLog(id, cwd).raw(fmt::format(
        R"({{"type":"user","uuid":"{0}","sessionId":"{0}","cwd":"{1}","gitBranch":"{2}",)"
        R"("timestamp":"{3}T09:00:00Z","message":{{"role":"user","content":"work of {3}"}}}})",
        id, cwd, branch, day)));
  }

  Sandbox box;
};

TEST_F(Resume, LastNamesTheWorkspacesLatestSessionEverywhere) {
  EXPECT_EQ(box.ask({"show", "last"}).json["session"]["id"].text(), "new");
  EXPECT_EQ(box.ask({"show", "last", "--all-workspaces"}).json["session"]["id"].text(), "foreign");
  EXPECT_THAT(box.find({"work", "--session", "last"}), ElementsAre("new:1"));
  for (const char* command : {"handoff", "guard", "profile", "export"}) box.ask({command, "last"});
  box.ask({"forget", "last", "--yes"});
  EXPECT_THAT(box.ask({"sessions"}).each("sessions", "id"), ElementsAre("old; touch x"));
  box.ask({"forget", "last", "--yes"});
  EXPECT_EQ(box.run({"show", "last", "--json"}).error_code(), "not_found");
}

TEST_F(Resume, SessionsAreListedAndChosenByBranch) {
  EXPECT_THAT(box.run({"sessions"}).out, HasSubstr("fix/pool"));
  EXPECT_THAT(box.ask({"sessions", "--branch", "fix/pool"}).each("sessions", "id"),
              ElementsAre("new"));
}

TEST_F(Resume, StartsTheAgentInTheSessionsFolderWithoutAShell) {
  const Output resumed = box.run({"resume", "old"});
  EXPECT_EQ(resumed.out, fmt::format("in {}/my web: --resume|old; touch x\n", box.project()));
  EXPECT_EQ(resumed.status, 7);
}

TEST_F(Resume, StartsNothingForAProgramAModelOrADryRun) {
  EXPECT_EQ(box.ask({"resume", "last"})["command"], R"(["claude","--resume","new"])");
  for (const char* flag : {"--dry-run", "--for-model"}) {
    const Output output = box.run({"resume", "last", flag});
    EXPECT_THAT(output.out, HasSubstr("&& claude --resume new\n"));
    EXPECT_EQ(output.status, 0);
  }
}

TEST_F(Resume, LetsAPersonPick) {
  EXPECT_THAT(box.run_on_terminal({"resume"}, "9\n2\n").out, HasSubstr("--resume|old"));
  EXPECT_THAT(box.run_on_terminal({"resume", "--branch", "main"}, "1\n").out,
              HasSubstr("--resume|old"));
  EXPECT_THAT(box.run_on_terminal({"resume"}, "\n").out, HasSubstr("no session was picked"));
  EXPECT_EQ(box.run({"resume"}).status, 2);
}

TEST_F(Resume, SaysWhatIsMissing) {
  EXPECT_THAT(box.run({"resume", "foreign", "--all-workspaces"}).err,
              HasSubstr("folder is gone: " + box.path("gone")));
  box.variables[2] = "PATH=../bin";
  EXPECT_THAT(box.run({"resume", "last"}).err, HasSubstr("claude is not on your PATH"));
}

TEST_F(Resume, AsksBeforeItTrustsTheFolderOfAnExport) {
  box.ask({"export", "new", "--out", box.path("new.jsonl")});
  std::filesystem::remove_all(box.path("home"));
  box.ask({"index", box.path("new.jsonl")});
  EXPECT_THAT(box.run({"resume", "new"}).err, HasSubstr("came from an export"));
  EXPECT_THAT(box.run({"resume", "new", "--yes"}).out, HasSubstr("--resume|new"));
}

}  // namespace
}  // namespace annals::testing
