// Shapes that hosts write today, in small invented logs.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "events/arguments.hpp"
#include "hosts/follower.hpp"

namespace annals::hosts {
namespace {

// A line of Claude Code's. `ids` stands in for its uuid, and `more` starts with a comma.
std::string claude_line(std::string_view session, std::string_view ids, std::string_view type,
                        std::string_view message, std::string_view more = "") {
  return fmt::format(
             R"({{"type":"{}","sessionId":"{}","uuid":"{:0>36}","timestamp":"2026-03-14T09:00:00Z","message":{}{}}})",
             type, session, ids, message, more) +
         "\n";
}

std::string claude_said(std::string_view text) {
  return claude_line("s", std::to_string(hash_text(text)), "user",
                     fmt::format(R"({{"content":"{}"}})", text));
}

constexpr const char* claude_question = R"({"content":"paint it"})";
constexpr const char* claude_answer =
    R"({"id":"msg_0123456789abcdefghij","model":"m","content":"done","usage":{"input_tokens":7}})";

TEST(ClaudeToday, AForkOfAForkAddsNothing) {
  testing::Scratch scratch;
  const auto copy = [&](const std::string& session, const std::string& from) {
    const auto source = [&](const char* line) {
      return from.empty()
                 ? ""
                 : fmt::format(R"(,"forkedFrom":{{"sessionId":"{}","messageUuid":"{:0>36}"}})",
                               from, from + line);
    };
    const std::string log =
        claude_line(session, session + "1", "user", claude_question, source("1")) +
        claude_line(session, session + "2", "assistant", claude_answer, source("2"));
    return Follower{"claude", scratch.write(session + ".jsonl", log)}.read();
  };
  const Follower first = copy("a", "");
  EXPECT_EQ(copy("b", "a").without(first).events.size(), 0);
  const Follower third = copy("c", "b");
  EXPECT_EQ(third.events.size(), 3);
  EXPECT_EQ(third.without(first).events.size(), 0);
  EXPECT_EQ(third.session.parent, "b");
}

TEST(ClaudeToday, ASideQuestionAddsOnlyItselfWhateverIdsItsCopiesHave) {
  testing::Scratch scratch;
  const Follower parent =
      Follower{"claude",
               scratch.write("s.jsonl", claude_line("s", "1", "user", claude_question) +
                                            claude_line("s", "2", "assistant", claude_answer,
                                                        R"(,"requestId":"req_1")"))}
          .read();
  const char* aside = R"(,"isSidechain":true,"requestId":"req_2")";
  const Follower side =
      Follower{
          "claude",
          scratch.write("s/subagents/agent-aside_question-1.jsonl",
                        claude_line("s", "3", "user", claude_question, aside) +
                            claude_line("s", "4", "assistant", claude_answer, aside) +
                            claude_line("s", "5", "user", R"({"content":"why green?"})", aside))}
          .read();
  EXPECT_EQ(side.without(parent).outline(), Texts{"prompt: why green?"});
  EXPECT_EQ(side.without(parent).tokens().total(), 0);
}

TEST(ClaudeToday, CountsAdvisorsAndPausedPartsOnceAndNothingUnmetered) {
  const char* message =
      R"({"id":"msg_1","model":"m","pausedResponses":[{"usage":{"input_tokens":20}}],"usage":{"input_tokens":1,)"
      R"("iterations":[{"type":"message","input_tokens":1},{"type":"advisor_message","model":"big","input_tokens":300}]}})";
  const Follower log = read_log(
      "claude", claude_line("s", "1", "assistant", message) +
                    claude_line("s", "2", "assistant", message) +
                    claude_line("s", "3", "assistant", claude_answer, R"(,"isUnmetered":true)"));
  EXPECT_EQ(log.tokens().input, 321);
  EXPECT_EQ(log.of_kind(EventKind::model_call).at(1).model, "big");
}

TEST(ClaudeToday, APromptIsWhatAPersonAskedFor) {
  const Follower log = read_log(
      "claude",
      claude_said("<command-message>review</command-message><command-name>/review</command-name>") +
          claude_said("<command-name>/plan</command-name><command-args>a shed</command-args>") +
          claude_said("<command-name>/model</command-name><command-args>big</command-args>") +
          claude_said("<command-name>/plan</command-name>") +
          claude_said("<teammate-message teammate_id=1>idle"));
  EXPECT_EQ(log.outline(),
            (Texts{"prompt: /review", "prompt: /plan a shed", "notice: /model big", "notice: /plan",
                   "notice: <teammate-message teammate_id=1>idle"}));
}

TEST(AnyLog, LosesNoRecordThatSharesALine) {
  std::string first = claude_said("one");
  first.pop_back();
  const Follower joined = read_log("claude", first + claude_said("two"));
  EXPECT_EQ(joined.outline(), (Texts{"prompt: one", "prompt: two"}));
  EXPECT_EQ(joined.problems, Texts{});
  const Follower torn = read_log("claude", R"({"a":{"b":1})" + claude_said("two"));
  EXPECT_EQ(torn.outline(), Texts{"prompt: two"});
  EXPECT_EQ(torn.problems, Texts{"1: not valid JSON"});
}

TEST(AnyLog, ReadsCountsAsStringsAndTimesInAnyUnitOrReportsThem) {
  for (const char* time :
       {"1773478800", "1773478800.0", "\"1773478800\"", "1773478800000", "1773478800000000"}) {
    const Follower log = read_log(
        "claude",
        replaced(claude_line("s", "1", "assistant",
                             R"({"id":"m","usage":{"input_tokens":"12","output_tokens":"many"}})"),
                 "\"2026-03-14T09:00:00Z\"", time));
    EXPECT_EQ(log.events.at(0).time, 1'773'478'800'000) << time;
    EXPECT_EQ(log.tokens(), Tokens{.input = 12});
    EXPECT_EQ(log.problems.size(), 1);
  }
}

TEST(CodexToday, ACallInsideAScriptIsACallOfItsOwnWhereverAReadingEnds) {
  const std::string log = testing::read_fixture("codex/scripts.jsonl");
  const Follower whole = read_log("codex", log);
  const std::vector<Event> calls = whole.of_kind(EventKind::tool_call);
  const std::vector<Event> results = whole.of_kind(EventKind::tool_result);
  ASSERT_EQ(calls.size(), 5);
  EXPECT_EQ(calls[0].command, "");
  EXPECT_EQ(calls[0].files_edited, Texts{});
  EXPECT_EQ(calls[1].command, "make shed");
  EXPECT_EQ(outline_of(results[0]), "tool_result!: no rule\n");
  EXPECT_EQ(results[0].exit_code, 2);
  EXPECT_EQ(calls[2].files_edited, (Texts{"/p/new.txt", "/p/old.txt"}));
  EXPECT_EQ(new_text(calls[2], calls[2].edits.at(0)), "green\n");
  EXPECT_EQ(old_text(calls[2], calls[2].edits.at(1)), "a\nred\n");
  EXPECT_EQ(calls[3].tool, "mcp__docs__find");
  EXPECT_TRUE(results[2].failed);
  EXPECT_EQ(results[3].text, "its own words") << "what the calls returned is not stored twice";
  EXPECT_EQ(results[4].subagent, "child-2");
  EXPECT_EQ(whole.outline().back(), "notice!: stream disconnected");
  EXPECT_EQ(whole.unknown_records.size(), 0);

  for (std::size_t cut = log.find('\n'); cut != std::string::npos; cut = log.find('\n', cut + 1)) {
    testing::Scratch scratch;
    Follower parts = Follower{"codex", scratch.write("log.jsonl", log.substr(0, cut + 1))}.read();
    scratch.write("log.jsonl", log);
    EXPECT_EQ(parts.read().events, whole.events) << cut;
  }
}

TEST(PiToday, CountsUsageOutsideRepliesAndListsNestedCalls) {
  const Follower log =
      read_log("pi", R"({"type":"session","id":"s","timestamp":"2026-03-14T09:00:00Z","cwd":"/p"}
{"type":"message","message":{"role":"user","content":"<skill name=\"paint\" location=\"/s\">\nsteps\n</skill>\n\nthe shed"}}
{"type":"message","message":{"role":"toolResult","toolCallId":"c","content":"ok","usage":{"input":20},"nestedCalls":{"calls":[{"id":"c/1","name":"write","arguments":{"path":"/p/a","content":"x"},"status":"error","error":"denied"}]}}}
{"type":"usage","id":"u","model":"m","usage":{"cacheRead":300}}
)");
  EXPECT_EQ(log.tokens(), (Tokens{.input = 20, .cache_read = 300}));
  EXPECT_EQ(log.outline(),
            (Texts{"prompt: /skill:paint the shed", "tool_call: path: /p/a\ncontent: x",
                   "tool_result!: denied", "tool_result: ok"}));
}

TEST(CopilotToday, AutopilotAndOtherAgentsWriteNoPrompts) {
  const Follower log = read_log("copilot", R"({"type":"user.message","data":{"content":"paint"}}
{"type":"user.message","data":{"content":"go on","isAutopilotContinuation":true}}
{"type":"user.message","data":{"content":"I am idle","source":"agent-7"}}
)");
  EXPECT_EQ(log.outline(), (Texts{"prompt: paint", "notice: go on", "notice: I am idle"}));
}

TEST(GrokChunks, AreOneMessageWhereverAReadingEnds) {
  const auto chunk = [](const char* who, const char* text) {
    return fmt::format(
               R"({{"timestamp":1773478800,"params":{{"sessionId":"s","update":{{"sessionUpdate":"{}_message_chunk","content":{{"text":"{}"}}}}}}}})",
               who, text) +
           "\n";
  };
  const std::string log = chunk("user", "fix the ") + chunk("user", "pool") + chunk("agent", "It") +
                          chunk("agent", " ") + chunk("agent", "leaks");
  for (std::size_t cut = log.find('\n'); cut != std::string::npos; cut = log.find('\n', cut + 1)) {
    testing::Scratch scratch;
    Follower parts =
        Follower{"grok", scratch.write("s/updates.jsonl", log.substr(0, cut + 1))}.read();
    scratch.write("s/updates.jsonl", log);
    EXPECT_EQ(parts.read().outline(), (Texts{"prompt: fix the pool", "reply: It leaks"})) << cut;
  }
}

TEST(OpenClawFiles, LinkASubagentThroughTheirIndex) {
  testing::Scratch scratch;
  scratch.write("sessions/sessions.json",
                R"({"main":{"sessionId":"p"},"sub":{"sessionId":"c","spawnedBy":"main"}})");
  const Follower child =
      Follower{"openclaw",
               scratch.write("sessions/c.jsonl", "{\"type\":\"session\",\"id\":\"c\"}\n")}
          .read();
  EXPECT_EQ(std::pair(child.session.parent, child.session.is_subagent),
            std::pair(std::string("p"), true));
}

TEST(CursorText, GivesPromptsReasoningCallsAndReplies) {
  const std::string text =
      "user:\n<user_query>\nsay\nassistant:\n</user_query>\n\nassistant:\n[Thinking] hm\n"
      "[Tool call] Shell\n  command: make\n\n[Tool result] Shell\n\nassistant:\nOne.\n\nTwo.\n";
  for (const std::string& saved : {text, replaced(text, "\n", "\r\n")}) {
    const Follower log = read_log("cursor", saved, "aaaaaaaa-1111-4111-8111-111111111111.txt");
    EXPECT_EQ(log.outline(), (Texts{"prompt: say\nassistant:", "reasoning: hm",
                                    "tool_call: command: make", "reply: One.\n\nTwo."}));
    EXPECT_EQ(log.session.id, "aaaaaaaa-1111-4111-8111-111111111111");
  }
}

}  // namespace
}  // namespace annals::hosts
