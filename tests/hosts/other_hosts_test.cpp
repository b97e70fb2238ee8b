// The readers of Gemini CLI, pi, Copilot CLI, Aider, Cursor CLI, Cline and Annals' own format.
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "hosts/follower.hpp"

namespace annals::hosts {
namespace {

Follower read_sample(std::string_view fixture) {
  return read_log(std::string(parent_folder(fixture)), testing::read_fixture(fixture),
                  file_name(fixture));
}

using Unknown = std::map<std::string, std::int64_t>;

TEST(Gemini, KeepsEveryMessageEverListedInItsFullestForm) {
  const Follower log = read_sample("gemini/operations.jsonl");
  EXPECT_EQ(
      log.outline(),
      (Texts{"prompt: fix the tests", "reasoning: Plan\nRun the tests.", "reply: Running them.",
             "tool_call: command: make test", "tool_call: command: cat old.log",
             "tool_call: todos:\ndescription: mend it\nstatus: in_progress", "todo: [~] mend it",
             "tool_result!: Output: 2 failed\nExit Code: 2\nProcess Group PGID: 7",
             "tool_result: Output: log\nExit Code: 9\nend of log\nProcess Group PGID: 8",
             "tool_result: ok", "reply: A whole answer.", "notice: The conversation was rewound",
             "compaction: <state_snapshot>tests fail</state_snapshot>",
             "notice!: Quota exceeded"}));
  EXPECT_EQ(log.tokens(), (Tokens{500, 55, 600, 0}));
  EXPECT_EQ(log.unknown_records, (Unknown{{"$future", 1}}));
}

TEST(Gemini, FindsItsFolderAndItsParentBesideTheLog) {
  testing::Scratch home;
  const std::string log = testing::read_fixture("gemini/operations.jsonl");
  const std::string child = home.write("tmp/shop/chats/parent-1/g-1.jsonl", log);
  EXPECT_EQ((Follower{"gemini", child}.read().session.cwd), "folder-abababababab");
  home.write("projects.json", R"({"projects": {"/listed": "shop"}})");
  EXPECT_EQ((Follower{"gemini", child}.read().session.cwd), "/listed");
  home.write("tmp/shop/.project_root", "/marked\r\n");
  const SessionInfo session = Follower{"gemini", child}.read().session;
  EXPECT_EQ(session.cwd + " " + session.parent, "/marked parent-1");
  EXPECT_TRUE(session.is_subagent);
}

TEST(Gemini, AnOldDocumentAndItsMigrationAreOneSession) {
  const std::string header = R"({"sessionId":"s","projectHash":"0")";
  const std::string message = R"({"id":"1","type":"user","content":"hello"})";
  const Follower old = read_log(
      "gemini", "\xEF\xBB\xBF" + header + ",\r\n\"messages\":[" + message + "]}", "session-1.json");
  EXPECT_EQ(old.outline(), Texts{"prompt: hello"});
  EXPECT_EQ(read_log("gemini", header + "}\n" + message + "\n").events, old.events);
  EXPECT_EQ(read_log("gemini", header, "session-1.json").problems,
            Texts{"1: the file is not whole JSON in UTF-8"});
}

TEST(Pi, ReadsItsTree) {
  const Follower log = read_sample("pi/tree.jsonl");
  EXPECT_EQ(log.outline(), (Texts{"prompt: go on", "prompt: go on", "reasoning: Try it.",
                                  "tool_call: command: make",
                                  "tool_result!: no rule\n\nCommand exited with code 2",
                                  "notice: !ls\nMakefile", "compaction: make fails"}));
  EXPECT_EQ(log.tokens(), (Tokens{10, 5, 100, 20}));
  EXPECT_EQ(log.of_kind(EventKind::model_call).at(0).cost_nano_usd, 250'000'000);
  EXPECT_EQ(log.events.back().compacted_through, log.of_kind(EventKind::prompt).back().ordinal);
  EXPECT_EQ(log.session.title, "Mend make");
  EXPECT_EQ(log.unknown_records, (Unknown{{"hologram", 1}}));
}

TEST(Pi, AMigrationAndAForkOfAForkRepeatNothingButAStrangerDoes) {
  testing::Scratch scratch;
  const std::string text = testing::read_fixture("pi/tree.jsonl");
  const Follower root = Follower{"pi", scratch.write("t_p-1.jsonl", text)}.read();
  EXPECT_EQ(read_log("pi", replaced(text, R"("id":"a)", R"("old":"a)")).without(root).outline(),
            Texts{});
  scratch.write("t_p-2.jsonl",
                replaced(text, R"("p-1")", R"("p-2","parentSession":"/moved/t_p-1.jsonl")"));
  const Follower fork =
      Follower{"pi", scratch.write("t_p-3.jsonl",
                                   replaced(text, R"("p-1")",
                                            R"("p-3","parentSession":"/moved/t_p-2.jsonl")"))}
          .read();
  EXPECT_EQ(fork.session.parent, "p-2");
  EXPECT_TRUE(fork.without(root).events.empty());
  EXPECT_EQ(read_log("pi", replaced(text, "p-1", "p-4")).without(root).outline(), root.outline());
}

TEST(Copilot, CountsEachTokenOnceOverShutdownsThatCountOnOrStartAgain) {
  const Follower log = read_sample("copilot/events.jsonl");
  EXPECT_EQ(log.tokens(), (Tokens{400 + 200 + 300 + 50, 14 + 6 + 3 + 7, 600 + 300 + 100, 0}));
  const std::vector<Event> results = log.of_kind(EventKind::tool_result);
  EXPECT_TRUE(results.at(0).failed);
  EXPECT_EQ(results.at(0).exit_code, 2);
  EXPECT_EQ(results.at(1).subagent, "call_aaaaaaaaaaaaaaaaaaaa");
  EXPECT_EQ(log.unknown_records, (Unknown{{"session.hologram", 1}}));
}

TEST(Aider, TellsItsOwnLinesFromTheModelsMarkdown) {
  const Texts expected{"prompt: rename the pool\nand keep its tests",
                       "reasoning: One file.",
                       "reply: #### Plan\n> a quotation\n\nRenamed.",
                       "tool_call: path: src/pool.py",
                       "tool_result: Applied edit to src/pool.py",
                       "notice: /run make",
                       "notice!: litellm.RateLimitError: slow down",
                       "prompt: thanks",
                       "reply: Gladly."};
  const std::string text = testing::read_fixture("aider/history.md");
  for (const std::string& saved :
       {text, "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), std::string(trim(text)),
        replaced(text, "> litellm", ">litellm")}) {
    const Follower log = read_log("aider", saved);
    EXPECT_EQ(log.outline(), expected);
    EXPECT_EQ(log.tokens(), (Tokens{5500, 100, 2500, 3000}));
    EXPECT_EQ(log.of_kind(EventKind::model_call).at(0).cost_nano_usd, 50'000'000);
    EXPECT_EQ(log.of_kind(EventKind::model_call).at(0).model, "sonnet");
  }
}

TEST(Cursor, FindsItsFolderFromTheSlugOnlyIfOneFits) {
  testing::Scratch scratch;
  scratch.write("my.shop/api/file", "");
  const std::string slug =
      replaced(replaced(scratch.root().substr(1), "/", "-"), "_", "-") + "-my-shop-api";
  const std::string path = scratch.write(slug + "/agent-transcripts/top/subagents/child.jsonl",
                                         testing::read_fixture("cursor/chat.jsonl"));
  const Follower log = Follower{"cursor", path}.read();
  EXPECT_EQ(log.outline(), (Texts{"prompt: list the files", "reply: Listing.",
                                  "tool_call: command: ls", "notice!: Aborted"}));
  EXPECT_EQ(format_time(log.events.at(0).time), "2026-03-14T09:00:00.000Z");
  EXPECT_EQ(log.session.cwd, scratch.path("my.shop/api"));
  EXPECT_EQ(log.session.id + " " + log.session.parent, "child top");
  scratch.write("my/shop-api/file", "");
  EXPECT_EQ((Follower{"cursor", path}.read().session.cwd), slug);
}

TEST(Cline, ReadsTheCommandLinesSessions) {
  testing::Scratch scratch;
  const std::string text = testing::read_fixture("cline/session.messages.json");
  scratch.write("k-1/k-1.json", R"({"cwd": "/home/dev/shop"})");
  const Follower log = Follower{"cline", scratch.write("k-1/k-1.messages.json", text)}.read();
  EXPECT_EQ(log.outline(), (Texts{"prompt: build it", "tool_call: commands: make",
                                  "tool_result!: Command exited with code 2"}));
  EXPECT_EQ(log.tokens(), (Tokens{40, 5, 60, 0}));
  EXPECT_EQ(log.session.id + " " + log.session.cwd, "k-1 /home/dev/shop");
  EXPECT_EQ(
      (Follower{"cline", scratch.write("k-1/helper.messages.json", text)}.read().session.parent),
      "k-1");
}

TEST(Cline, ReadsTheExtensionsTasks) {
  testing::Scratch scratch;
  scratch.write("17/ui_messages.json",
                R"([{"ts":1,"say":"api_req_started","text":"{\"tokensIn\":9,\"tokensOut\":2}"}])");
  const Follower log =
      Follower{"cline", scratch.write("17/api_conversation_history.json",
                                      testing::read_fixture("cline/api_conversation_history.json"))}
          .read();
  EXPECT_EQ(log.of_kind(EventKind::prompt).at(0).text, "build it");
  EXPECT_EQ(log.of_kind(EventKind::prompt).at(1).text, "try ninja");
  EXPECT_EQ(log.of_kind(EventKind::tool_call).at(0).command, "make");
  EXPECT_EQ(log.of_kind(EventKind::tool_result).at(0).exit_code, 2);
  EXPECT_EQ(log.tokens(), (Tokens{9, 2, 0, 0}));
  EXPECT_EQ(log.session.id + " " + log.session.cwd, "17 /home/dev/shop");
}

TEST(Neutral, TakesAnyAgentsEventsAndSaysWhatIsWrong) {
  const Follower log = read_sample("annals/feed.jsonl");
  EXPECT_EQ(log.outline(),
            (Texts{"prompt: again", "prompt: again", "tool_call: make", "tool_result!: no rule"}));
  EXPECT_EQ(log.session.host, "mybot");
  const Follower bad = read_log("annals", R"({"kind":"prompt","text":"early"}
{"annals":2,"kind":"session","host":"a","id":"1"}
{"annals":1,"kind":"session","host":"a b","id":"1"}
{"annals":1,"kind":"session","host":"a","id":"1"}
{"kind":"prompt","text":"kept","time":"noon"}
)");
  EXPECT_EQ(bad.outline(), Texts{"prompt: kept"});
  EXPECT_EQ(bad.problems,
            (Texts{"1: an event needs a good session line before it",
                   "2: the session is in a newer format; upgrade Annals",
                   R"(3: a session needs a "host" of 1 to 32 letters, digits, -, _ or .)",
                   R"(5: "time" is not a time in RFC 3339 (kept))"}));
}

TEST(Neutral, CallsAtOneTimeAreAllCountedAndAKeyedEventIsReplaced) {
  const std::string session = R"({"annals":1,"kind":"session","host":"a","id":"1"})"
                              "\n";
  const auto call = [](int second) {
    return R"({"kind":"model_call","input_tokens":100,"time":)" + std::to_string(second * 1000) +
           "}\n";
  };
  const Follower log =
      read_log("annals", session + call(1) + call(2) + call(1) + session + call(1) +
                             R"({"kind":"tool_call","key":"00000000000000aa","text":"draft"}
{"kind":"tool_call","key":"00000000000000aa","text":"final"}
{"kind":"tool_result","key":"00000000000000aa","exit_code":2}
)");
  EXPECT_EQ(log.tokens().input, 400);
  EXPECT_EQ(log.outline(), (Texts{"tool_call: final", "tool_result!: "}));
}

TEST(OtherHosts, ALogThatGrowsAByteAtATimeEqualsTheWhole) {
  for (const std::string_view fixture :
       {"gemini/operations.jsonl", "pi/tree.jsonl", "copilot/events.jsonl", "aider/history.md",
        "cursor/chat.jsonl", "annals/feed.jsonl"}) {
    testing::Scratch scratch;
    Follower pieces{std::string(parent_folder(fixture)), scratch.path("log.jsonl")};
    for (const char byte : testing::read_fixture(fixture)) {
      scratch.append("log.jsonl", {&byte, 1});
      pieces.read();
    }
    const Follower whole = Follower{pieces.host, pieces.path}.read();
    EXPECT_EQ(pieces.events, whole.events) << fixture;
    EXPECT_EQ(pieces.unknown_records, whole.unknown_records) << fixture;
    EXPECT_EQ(pieces.problems, Texts{}) << fixture;
    EXPECT_EQ(pieces.restarts, 0) << fixture;
  }
}

}  // namespace
}  // namespace annals::hosts
