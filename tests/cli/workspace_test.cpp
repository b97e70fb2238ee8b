#include "base/os/files.hpp"
#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

void make_repository(Sandbox& box, const std::string& folder) {
  box.git(folder, {"init", "-q"});
  box.git(folder, {"commit", "-q", "--allow-empty", "-m", "start"});
}

Words session_ids(Sandbox& box) { return box.ask({"sessions"}).each("sessions", "id"); }

TEST(Workspace, SubfoldersAndWorktreesAreOneAndNamesakesAreTwo) {
  Sandbox box;
  make_repository(box, box.project());
  make_repository(box, box.path("other/project"));
  box.git(box.project(), {"worktree", "add", "-q", box.path("tree")});
  make_private_folder(box.project() + "/src");
  box.save(ClaudeLog("sub", box.project() + "/src").prompt("walrus"));
  box.save(ClaudeLog("tree", box.path("tree")).prompt("walrus"));
  box.save(ClaudeLog("namesake", box.path("other/project")).prompt("walrus narwhal"));

  EXPECT_THAT(session_ids(box), UnorderedElementsAre("sub", "tree"));
  box.folder = box.path("tree");
  EXPECT_THAT(box.find({"walrus"}), UnorderedElementsAre("sub:1", "tree:1"));
  EXPECT_THAT(box.find({"walrus", "--workspace", box.path("other/project")}),
              ElementsAre("namesake:1"));
  EXPECT_THAT(box.ask({"workspace", "list"}).each("workspaces", "sessions"),
              UnorderedElementsAre("2", "1"));
}

TEST(Workspace, AForeignSessionIsNotFoundAndNeverRead) {
  Sandbox box;
  box.save(ClaudeLog("foreign", "/elsewhere").prompt("walrus"));
  for (const char* mode : {"--ignore-case", "--literal"}) {
    const Output found = box.ask({"search", "walrus", mode});
    EXPECT_THAT(found.each("hits", "seq"), IsEmpty());
    EXPECT_EQ(found["blocks_read"] + " " + found["other_workspaces"], "0 1");
  }
  EXPECT_THAT(box.run({"search", "walrus"}).err, HasSubstr("1 other workspace"));
  for (const char* command : {"show", "export", "forget"}) {
    EXPECT_EQ(box.run({command, "foreign", "--json", "--yes"}).error_code(), "not_found")
        << command;
  }
  EXPECT_THAT(box.find({"walrus", "--all-workspaces"}), ElementsAre("foreign:1"));
}

TEST(Workspace, AFolderThatIsGoneIsPlacedByMemoryThenAncestorThenRemote) {
  Sandbox box;
  make_repository(box, box.project());
  box.git(box.project(), {"remote", "add", "origin", "git@example.com:team/shop.git"});
  box.git(box.project(), {"worktree", "add", "-q", box.path("tree")});
  box.save(ClaudeLog("seen", box.path("tree")).prompt("x"));
  box.ask({"index"});
  box.git(box.project(), {"worktree", "remove", box.path("tree")});

  box.save(ClaudeLog("remembered", box.path("tree/src")).prompt("x"));
  box.save(ClaudeLog("ancestor", box.project() + "/.claude/worktrees/gone").prompt("x"));
  box.save(ClaudeLog("lost", box.path("nowhere")).prompt("x"));
  box.write(
      "home/.codex/sessions/rollout-remote.jsonl",
      R"({"timestamp":"2026-03-14T09:00:00Z","type":"session_meta","payload":{"id":"remote","cwd":"/gone/tree",)"
      R"("git":{"repository_url":"https://example.com/team/shop"}}})"
      "\n"
      R"({"timestamp":"2026-03-14T09:00:01Z","type":"event_msg","payload":{"type":"user_message","message":"x"}})"
      "\n");
  EXPECT_THAT(session_ids(box), UnorderedElementsAre("seen", "remembered", "ancestor", "remote"));
  EXPECT_THAT(box.ask({"workspace", "list"}).each("workspaces", "path"),
              UnorderedElementsAre(box.project(), box.path("nowhere")));
}

TEST(Workspace, ANewRepositoryTakesInItsSubfoldersButNotAnotherRepository) {
  Sandbox box;
  for (const std::string name : {"plain", "nested"}) {
    make_private_folder(box.project() + "/" + name);
    box.save(ClaudeLog(name, box.project() + "/" + name).prompt("x"));
  }
  EXPECT_THAT(session_ids(box), IsEmpty());
  make_repository(box, box.project());
  make_repository(box, box.project() + "/nested");
  EXPECT_THAT(session_ids(box), ElementsAre("plain"));
}

TEST(Workspace, ForgettingAMistypedFolderSparesTheRepositoryAroundIt) {
  Sandbox box;
  make_repository(box, box.project());
  box.save(box.log("kept").prompt("x"));
  EXPECT_EQ(box.run({"forget", "--workspace", "typo", "--yes", "--json"}).error_code(), "refused");
  EXPECT_THAT(session_ids(box), ElementsAre("kept"));
  EXPECT_THAT(box.run({"forget", "--workspace", "."}).err, HasSubstr("in " + box.project()));
  EXPECT_THAT(box.ask({"forget", "--workspace", ".", "--yes"}).each("sessions", "id"),
              ElementsAre("kept"));
}

TEST(Workspace, OneBrokenSettingsFileDoesNotStopRedaction) {
  Sandbox box;
  make_private_folder(box.path("other"));
  box.save(ClaudeLog("other", box.path("other")).prompt("ticket TCK-1234"));
  box.ask({"index"});
  box.write("other/annals.toml", "not toml");
  box.configure("[[redact.rules]]\npattern = 'TCK-\\d+'");
  const Output redacted = box.ask({"redact", "--yes"});
  EXPECT_EQ(redacted["events"], "1");
  EXPECT_THAT(redacted.err, HasSubstr("other/annals.toml:1"));
}

TEST(Workspace, MergeFollowsAMovedProject) {
  Sandbox box;
  const std::string old = box.path("old");
  box.save(ClaudeLog("root", old).prompt("x"));
  box.save(ClaudeLog("sub", old + "/src").prompt("x"));
  box.save(ClaudeLog("neighbour", old + "er").prompt("x"));
  EXPECT_EQ(box.run({"workspace", "merge", old, ".", "--json"}).error_code(), "refused");
  EXPECT_EQ(box.run({"workspace", "merge", old, "typo", "--json", "-y"}).error_code(), "not_found");
  EXPECT_EQ(box.ask({"workspace", "merge", old, ".", "--yes"})["sessions"], "2");
  box.save(ClaudeLog("late", old + "/docs").prompt("x"));
  EXPECT_THAT(session_ids(box), UnorderedElementsAre("root", "sub", "late"));
}

}  // namespace
}  // namespace annals::testing
