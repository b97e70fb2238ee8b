// Logs that are not simply in a host's folder, and history that moves between machines.
#include "base/hash.hpp"
#include "base/text.hpp"
#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

TEST(OtherHosts, AidersLogIsFoundInTheProjectAndEachRunIsASession) {
  Sandbox box;
  box.variables.emplace_back("TZ=EAST-2");
  box.write("project/.aider.chat.history.md", read_fixture("aider/history.md"));
  EXPECT_THAT(box.ask({"sessions"}).each("sessions", "started"),
              ElementsAre("2026-03-15T08:00:00.000Z", "2026-03-14T07:00:00.000Z"));
  box.append("project/.aider.chat.history.md", "And more.\n");
  box.folder = box.path("home");
  EXPECT_THAT(box.ask({"search", "gladly", "--all-workspaces"}).each("hits", "snippet"),
              ElementsAre(HasSubstr("And more.")));
}

TEST(OtherHosts, AFolderKnownOnlyByItsHashIsStillThisWorkspaceAndCanBeExcluded) {
  for (const bool is_excluded : {false, true}) {
    Sandbox box;
    if (is_excluded) box.configure("index.exclude = [" + json_string(box.project()) + "]");
    box.write("home/.gemini/tmp/x/chats/session-1.json",
              R"({"sessionId":"g","projectHash":")" + sha256(box.project()) +
                  R"(","messages":[{"id":"1","type":"user","content":"hello"}]})");
    EXPECT_THAT(box.find({"hello"}), SizeIs(is_excluded ? 0 : 1));
  }
}

TEST(OtherHosts, AnExclusionHoldsHoweverALogNamesTheFolder) {
  Sandbox box;
  box.configure(R"(index.exclude = ["/home/dev/clients/*", "/w/secret"])");
  box.write("home/.cursor/projects/home-dev-clients-acme/agent-transcripts/a/a.jsonl",
            read_fixture("cursor/chat.jsonl"));
  std::string feed;
  for (const std::string place :
       {R"("id":"masked","cwd":"/home/user/clients/acme")",
        R"("id":"below","cwd":"/w/secret","workspace":"/w")", R"("id":"kept","cwd":"/w")"}) {
    feed += R"({"annals":1,"kind":"session","host":"bot",)" + place +
            "}\n"
            R"({"kind":"prompt","text":"hello"})"
            "\n";
  }
  box.ask({"index", box.write("feed.jsonl", feed)});
  EXPECT_THAT(box.ask({"sessions", "--all-workspaces"}).each("sessions", "id"),
              ElementsAre("kept"));
}

TEST(OtherHosts, CopilotsInlineSubagentIsASessionOfItsOwn) {
  Sandbox box;
  box.write("home/.copilot/session-state/c-1/events.jsonl", read_fixture("copilot/events.jsonl"));
  const Output child = box.ask({"show", "call_a", "--all-workspaces"});
  EXPECT_THAT(child.each("events", "text"), ElementsAre("look around", "Nothing here."));
  EXPECT_EQ(child.json["session"]["parent"].text(), "c-1");
}

TEST(OtherHosts, AnyAgentCanFeedAnnalsAndIsThenAHost) {
  Sandbox box;
  box.ask({"index", box.write("feed.jsonl", read_fixture("annals/feed.jsonl"))});
  box.append("feed.jsonl", R"({"kind":"reply","text":"appended"})"
                           "\n");
  EXPECT_THAT(box.find({"appended", "--host", "mybot", "--all-workspaces"}), ElementsAre("n-1:5"));
  EXPECT_THAT(box.run({"doctor"}).out, HasSubstr("mybot: 1 session"));
}

void expect_whole_after_a_move(const std::string& home) {
  SCOPED_TRACE(home);
  Sandbox from;
  Sandbox to;
  from.ask({"index", home});
  const Words everything{"export", "--all-workspaces"};
  const std::string exported = from.run(everything).out;
  EXPECT_THAT(exported, HasSubstr(R"("kind":"prompt")"));
  const Output imported = to.ask({"index", to.write("moved.jsonl", exported)});
  EXPECT_EQ(imported["problems"], "[]");
  EXPECT_TRUE(to.run(everything).out == exported);
  const Words usage{"usage", "--all-workspaces", "--by", "day,model,session"};
  EXPECT_EQ(to.ask(usage)["rows"], from.ask(usage)["rows"]);

  // Back where it came from, it adds nothing and masks nothing.
  const Words paths{"search",           "--regex", "/(home|Users)/[a-t]",
                    "--all-workspaces", "--limit", "1000"};
  const Words before = from.find(paths);
  EXPECT_EQ(from.ask({"index", to.path("moved.jsonl")})["events"], "0");
  EXPECT_EQ(from.find(paths), before);
}

TEST(Export, AHistoryMovesWhole) { expect_whole_after_a_move(source_path("examples/demo/home")); }

TEST(Export, RealHistoriesMoveWhole) {
  if (sample_path("logs").empty()) GTEST_SKIP() << "the real logs in ../shared/data are absent";
  for (const char* host :
       {"claude", "codex", "dsh", "gemini", "opencode", "pi", "copilot", "aider"}) {
    expect_whole_after_a_move(sample_path("logs") + "/" + host + "/home");
  }
}

TEST(Doctor, ListsTheFoldersOfAbsentHostsOnlyIfItFoundNoHost) {
  Sandbox box;
  EXPECT_THAT(box.run({"doctor"}).out, HasSubstr("/.codex/sessions"));
  box.save(box.log("s").prompt("walrus"));
  EXPECT_THAT(box.run({"doctor"}).out, ::testing::AllOf(HasSubstr("Claude Code: 1 session"),
                                                        HasSubstr("Not found: Codex CLI"),
                                                        Not(HasSubstr("/.codex/sessions"))));
}

}  // namespace
}  // namespace annals::testing
