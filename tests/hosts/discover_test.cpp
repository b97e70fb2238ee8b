// Finding logs, and telling whose they are.
#include "hosts/discover.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include "hosts/follower.hpp"

namespace annals::hosts {
namespace {

Texts paths_below(const std::string& root, const Discovery& found) {
  Texts paths;
  for (const Source& source : found.sources) paths.push_back(source.path.substr(root.size() + 1));
  std::ranges::sort(paths);
  return paths;
}

Discovery discover_home(const std::string& home) {
  Discovery found;
  for (const Host& host : all()) {
    for (const std::string& folder : folders_of(host, Environment({"HOME=" + home}))) {
      discover_host_folder(host, folder, found);
    }
  }
  return found;
}

TEST(Discovery, FindsEachLogOnceAndNothingElse) {
  const Texts logs = {".claude/projects/p/s.jsonl",
                      ".claude/projects/p/s/subagents/workflows/w/agent-a.jsonl",
                      ".codex/archived_sessions/rollout-a.jsonl.zst",
                      ".codex/sessions/2026/09/01/rollout-b.jsonl",
                      ".codex/sessions/2026/09/01/rollout-c.jsonl.zst",
                      ".dsh/sessions/p/a/session.v10.jsonl.zstd",
                      ".dsh/sessions/p/b/session.jsonl"};
  testing::Scratch home;
  for (const std::string& log : logs) home.write(log, "{}");
  for (const char* other :
       {".claude/history.jsonl", ".claude/projects/p/s/tool-results/out.jsonl",
        ".claude/projects/p/s/subagents/agent-a.meta.json", ".codex/session_index.jsonl",
        ".codex/sessions/2026/09/01/rollout-b.jsonl.zst", ".dsh/sessions/p/a/session.jsonl.zstd",
        ".dsh/sessions/p/a/session.v4.jsonl", "app/.git/a.jsonl", "app/node_modules/a.jsonl"}) {
    home.write(other, "{}");
  }
  EXPECT_EQ(paths_below(home.root(), discover_home(home.root())), logs);

  Discovery named;
  discover_path(home.root() + "/", named);
  EXPECT_EQ(paths_below(home.root(), named), logs);
  EXPECT_EQ(named.sources.at(0).stamp.size, 2);
}

TEST(Discovery, FollowsALinkedProjectButNoLoop) {
  testing::Scratch home;
  home.write("elsewhere/s.jsonl", "{}");
  home.write(".claude/projects/p/t.jsonl", "{}");
  for (const auto& [target, link] :
       {std::pair("elsewhere", ".claude/projects/linked"), std::pair("elsewhere", "elsewhere/self"),
        std::pair(".claude/projects", "elsewhere/back"), std::pair(".", ".claude/projects/p/up")}) {
    ASSERT_EQ(symlink(home.path(target).c_str(), home.path(link).c_str()), 0);
  }
  EXPECT_EQ(paths_below(home.root(), discover_home(home.root())),
            (Texts{".claude/projects/linked/s.jsonl", ".claude/projects/p/t.jsonl"}));
}

TEST(Discovery, AMissingNamedPathIsAnError) {
  const testing::Scratch scratch;
  Discovery found;
  discover_path(scratch.path("gone"), found);
  EXPECT_EQ(found.errors,
            Texts{"cannot read " + scratch.path("gone") + ": no such file or folder"});
}

TEST(Hosts, EachHonoursItsVariableAndHasNoFolderWithoutAHome) {
  const Environment moved({"HOME=/h", "CLAUDE_CONFIG_DIR=/a", "CODEX_HOME=/b", "DSH_HOME=/c",
                           "GEMINI_CLI_HOME=/d", "XDG_DATA_HOME=/e", "OPENCODE_DB=/f.db",
                           "PI_CODING_AGENT_DIR=/g", "COPILOT_HOME=/i",
                           "AIDER_CHAT_HISTORY_FILE=/j.md", "CURSOR_DATA_DIR=/k", "CLINE_DIR=/l"});
  EXPECT_EQ(host_named("claude")->folders(moved), Texts{"/a/projects"});
  EXPECT_EQ(host_named("codex")->folders(moved), (Texts{"/b/sessions", "/b/archived_sessions"}));
  EXPECT_EQ(host_named("dsh")->folders(moved), Texts{"/c/sessions"});
  EXPECT_EQ(host_named("gemini")->folders(moved),
            (Texts{"/d/.gemini/tmp", "/d/.cache/.gemini/tmp"}));
  EXPECT_EQ(host_named("opencode")->folders(moved), (Texts{"/e/opencode", "/f.db"}));
  EXPECT_EQ(host_named("pi")->folders(moved), Texts{"/g/sessions"});
  EXPECT_EQ(host_named("copilot")->folders(moved), Texts{"/i/session-state"});
  EXPECT_EQ(host_named("aider")->folders(moved), Texts{"/j.md"});
  EXPECT_EQ(host_named("cursor")->folders(moved), Texts{"/k/projects"});
  EXPECT_EQ(host_named("cline")->folders(moved).front(), "/l/data/sessions");
  for (const Host& host : all()) EXPECT_EQ(folders_of(host, Environment()), Texts{});
}

TEST(Hosts, AreToldApartByContentEvenWithoutTheFirstLine) {
  testing::Scratch scratch;
  for (const std::string_view fixture :
       {"claude/traps.jsonl", "codex/bare.jsonl", "codex/paginated.jsonl", "dsh/v0.jsonl",
        "dsh/v4.jsonl", "gemini/operations.jsonl", "pi/tree.jsonl", "copilot/events.jsonl",
        "cursor/chat.jsonl"}) {
    const std::string log = testing::read_fixture(fixture);
    for (const std::string& content : {log, log.substr(9), testing::zstd_frame(log)}) {
      EXPECT_EQ(detect_host(scratch.write("file", content)), host_named(parent_folder(fixture)))
          << fixture;
    }
  }
  for (const char* other : {"", "text\n", R"({"display":"hi","sessionId":"s"})",
                            R"({"type":"session","id":"s","timestamp":"2026-01-01"})"}) {
    EXPECT_EQ(detect_host(scratch.write("file", other)), nullptr) << other;
  }
}

void expect_clean_logs(const std::string& home) {
  const Discovery found = discover_home(home);
  EXPECT_FALSE(found.sources.empty()) << home;
  for (const Source& source : found.sources) {
    SCOPED_TRACE(source.path);
    EXPECT_EQ(detect_host(source.path), source.host);
    const Follower log = Follower{std::string(source.host->name), source.path}.read();
    EXPECT_EQ(log.problems, Texts{});
    EXPECT_TRUE(log.unknown_records.empty());
    EXPECT_FALSE(log.session.cwd.empty());
    EXPECT_FALSE(log.of_kind(EventKind::prompt).empty());
  }
}

TEST(Hosts, ReadTheDemoCleanly) { expect_clean_logs(testing::source_path("examples/demo/home")); }

TEST(Hosts, ReadRealLogsCleanly) {
  if (testing::sample_path("logs").empty()) GTEST_SKIP() << "the samples are not here";
  for (const char* home : {"claude/home", "codex/home", "dsh/home", "dsh/home-plain", "gemini/home",
                           "pi/home", "copilot/home", "opencode/home-json"}) {
    expect_clean_logs(testing::sample_path("logs") + "/" + home);
  }
}

}  // namespace
}  // namespace annals::hosts
