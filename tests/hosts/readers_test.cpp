// What each host's records mean.
#include <gtest/gtest.h>
#include <unistd.h>

#include "base/os/files.hpp"
#include "hosts/follower.hpp"

namespace annals::hosts {
namespace {

using testing::read_fixture;
using testing::Scratch;

constexpr const char* three_turns_id = "35d6d334-67aa-49a2-a3dc-cb4b6b027878";
constexpr const char* envelope_id = "299a866d-8c08-4377-9e29-454b49d2817a";
constexpr const char* dsh_id = "3dfdfd2a-6a9d-46ba-a0ff-fe622961f6e8";
constexpr const char* fork_id = "f0000000-0000-4000-8000-000000000001";

std::string after_header(const std::string& log) { return log.substr(log.find('\n') + 1); }

TEST(Claude, ReadsAConversation) {
  const Follower log = read_log("claude", read_fixture("claude/three_turns.jsonl"));
  const std::string edit = "file_path: /code/app/total.ts\nold_string: i < n\nnew_string: i <= n";
  EXPECT_EQ(log.outline(),
            (Texts{"prompt: Why does the \"café\" test fail?", "reasoning: Run it first.",
                   "tool_call: command: npm test", "tool_result!: Exit code 1\nexpected 3, got 2",
                   "reply: The total is off by one.", "prompt: go on", "tool_call: " + edit,
                   "tool_result: Updated.", "prompt: go on", "reply: Fixed ✅"}));
  EXPECT_EQ(log.session.id, three_turns_id);
  EXPECT_EQ(log.session.title, "Fix the total");
  EXPECT_EQ(log.session.branch, "main");
  EXPECT_EQ(log.session.parent, "");
  EXPECT_EQ(format_time(log.events.at(0).time), "2026-09-01T10:00:01.000Z");
  EXPECT_EQ(log.of_kind(EventKind::tool_call).at(0).command, "npm test");
  EXPECT_EQ(log.of_kind(EventKind::tool_call).at(1).files_edited, Texts{"/code/app/total.ts"});
  EXPECT_EQ(log.of_kind(EventKind::tool_result).at(0).exit_code, 1);
  EXPECT_EQ(log.of_kind(EventKind::tool_result).at(0).call_id, "toolu_1");
}

TEST(Claude, AResponseOnSeveralLinesIsOneCallWithItsLargestUsage) {
  const Follower log = read_log("claude", read_fixture("claude/three_turns.jsonl"));
  EXPECT_EQ(log.of_kind(EventKind::model_call).size(), 4);
  EXPECT_EQ(log.tokens(), (Tokens{25, 60, 500, 20}));
}

TEST(Claude, OnlyWhatAPersonTypedIsAPrompt) {
  const Follower log = read_log("claude", read_fixture("claude/traps.jsonl"));
  Texts opening = log.outline();
  opening.resize(12);
  EXPECT_EQ(opening,
            (Texts{"prompt: Look at this", "prompt: /review the parser", "notice: Review started",
                   "notice: ! git status", "notice: [Request interrupted by user]",
                   "notice: <task-notification>build done</task-notification>", "notice: Wake up",
                   "notice: Inline subagent task", "prompt: Also the docs", "notice: From a peer",
                   "notice!: API Error: overloaded", "notice!: API error 529: Overloaded"}));
  EXPECT_EQ(log.of_kind(EventKind::model_call).size(), 5) << "a synthetic message is no call";
  EXPECT_EQ(log.session.title, "My title");
  EXPECT_EQ(log.session.cwd, "/code/app");
  EXPECT_EQ(log.unknown_records, (decltype(log.unknown_records){{"hologram", 1}}));
}

TEST(Claude, ReadsTodosSubagentLinksAndCompactions) {
  const Follower log = read_log("claude", read_fixture("claude/traps.jsonl"));
  const std::vector<Event> todos = log.of_kind(EventKind::todo);
  ASSERT_EQ(todos.size(), 3);
  EXPECT_EQ(todos[0].text, "[x] read\n[~] write");
  EXPECT_EQ(todos[1].text, "[ ] #7 ship");
  EXPECT_EQ(todos[2].text, "[x] #7");
  EXPECT_TRUE(!todos[0].amends && todos[1].amends && todos[2].amends);

  const std::vector<Event> results = log.of_kind(EventKind::tool_result);
  ASSERT_EQ(results.size(), 5);
  EXPECT_EQ(results[3].exit_code, std::nullopt) << "the file only looks like a failure";
  EXPECT_EQ(results[4].subagent, "a1b2c3");
  EXPECT_EQ(results[4].duration_ms, 4000);

  const std::vector<Event> compactions = log.of_kind(EventKind::compaction);
  ASSERT_EQ(compactions.size(), 2);
  EXPECT_EQ(compactions[0].text, "Summary so far");
  EXPECT_EQ(compactions[1].text, "");
}

TEST(Claude, AForkReplaysItsParentsKeys) {
  const std::string history = read_fixture("claude/three_turns.jsonl");
  const Follower parent = read_log("claude", history);
  const std::string name = std::string(fork_id) + ".jsonl";
  const Follower relabelled = read_log("claude", replaced(history, three_turns_id, fork_id), name);
  EXPECT_EQ(relabelled.events, parent.events);

  const Follower verbatim = read_log("claude", history, name);
  EXPECT_EQ(verbatim.session.id, fork_id);
  EXPECT_EQ(verbatim.session.parent, three_turns_id);
}

TEST(Claude, ARewrittenLineIsANewEvent) {
  const std::string log = read_fixture("claude/three_turns.jsonl");
  const Follower edited = read_log("claude", replaced(log, "off by one", "off by two"));
  EXPECT_EQ(edited.without(read_log("claude", log)).outline(),
            Texts{"reply: The total is off by two."});
}

TEST(Claude, ASubagentIsASessionOfItsOwn) {
  Scratch scratch;
  scratch.write("s/subagents/agent-a1.meta.json", R"({"agentType":"Explore"})");
  const std::string path = scratch.write(
      "s/subagents/agent-a1.jsonl",
      R"({"type":"user","sessionId":"s","isSidechain":true,"message":{"content":"Count"}})");
  const Follower log = Follower{"claude", path}.read();
  EXPECT_EQ(log.outline(), Texts{"prompt: Count"});
  EXPECT_EQ(log.session.id, "a1");
  EXPECT_EQ(log.session.parent, "s");
  EXPECT_EQ(log.session.agent_type, "Explore");
  EXPECT_TRUE(log.session.is_subagent);
}

Event spilled_result(Scratch& scratch, const std::string& named) {
  const std::string line =
      R"({"type":"user","uuid":"u","sessionId":"s","message":{"content":[{"type":"tool_result",)"
      R"("content":"<persisted-output>\nFull output saved to: )" +
      named + R"(\n\nPreview"}]}})";
  return Follower{"claude", scratch.write("s.jsonl", line)}.read().events.at(0);
}

TEST(Claude, SpilledOutputReplacesItsPreviewAndKeepsItsKey) {
  Scratch scratch;
  const Event preview = spilled_result(scratch, "/moved/away/out.txt");
  EXPECT_TRUE(preview.text.ends_with("Preview"));
  scratch.write("s/tool-results/out.txt", "all of it \xFF");
  const Event whole = spilled_result(scratch, "/moved/away/out.txt");
  EXPECT_EQ(whole.text, "all of it \uFFFD");
  EXPECT_EQ(whole.key, preview.key);
}

TEST(Claude, ALogCannotHaveAnyOtherFileRead) {
  Scratch scratch;
  const std::string outside = scratch.write("other/private.txt", "private");
  make_private_folder(scratch.path("s"));
  ASSERT_EQ(symlink(scratch.path("other").c_str(), scratch.path("s/tool-results").c_str()), 0);
  EXPECT_NE(spilled_result(scratch, "private.txt").text, "private");

  ASSERT_EQ(unlink(scratch.path("s/tool-results").c_str()), 0);
  make_private_folder(scratch.path("s/tool-results"));
  ASSERT_EQ(symlink(outside.c_str(), scratch.path("s/tool-results/link.txt").c_str()), 0);
  for (const std::string& named : Texts{outside, "../../other/private.txt", "link.txt"}) {
    EXPECT_NE(spilled_result(scratch, named).text, "private") << named;
  }
}

TEST(Codex, ReadsBareItems) {
  const Follower log = read_log("codex", read_fixture("codex/bare.jsonl"));
  EXPECT_EQ(log.outline(),
            (Texts{"prompt: Run the tests", "reasoning: Use make.",
                   "tool_call: command: bash -lc make \"all tests\"", "tool_result!: 1 \"failure\"",
                   "reply: One fails.", "prompt: Run the tests"}));
  EXPECT_EQ(log.session.cwd, "/code/app");
  EXPECT_EQ(log.events.at(2).command, "make \"all tests\"");
  EXPECT_EQ(log.events.at(3).exit_code, 2);
  EXPECT_EQ(log.events.at(3).duration_ms, 1500);
  EXPECT_EQ(format_time(log.events.back().time), "2025-08-01T09:00:00.000Z");
}

TEST(Codex, KeepsOutputThatStartsOnTheLineOfItsLabel) {
  const Follower log = read_log(
      "codex", replaced(read_fixture("codex/envelope.jsonl"), "Output:\\nno rule", "Output:échec"));
  EXPECT_EQ(log.of_kind(EventKind::tool_result).at(1).text, "Process exited with code 2\néchec");
}

TEST(Codex, ReadsEnvelopes) {
  const Follower log = read_log("codex", read_fixture("codex/envelope.jsonl"));
  EXPECT_EQ(
      log.outline(),
      (Texts{"prompt: Fix the build", "tool_call: plan:\nstep: build\nstatus: pending",
             "todo: [ ] build", "tool_result: Plan updated", "tool_call: cmd: make",
             "tool_result!: Process exited with code 2\nno rule", "tool_call: cmd: cat old.log",
             "tool_result: Process exited with code 9",
             "tool_call: input: *** Begin Patch\n*** Update File: Makefile\n+all:\n*** End Patch",
             "tool_result!: Not applied", "reply: Done.", "prompt: again", "reply: Done.",
             "compaction: Summary", "notice: Turn aborted: interrupted"}));
  EXPECT_EQ(log.tokens(), (Tokens{160, 35, 440, 0}));
  EXPECT_EQ(log.of_kind(EventKind::model_call).at(0).model, "gpt-5.5");
  EXPECT_EQ(log.of_kind(EventKind::tool_call).at(3).files_edited, Texts{"Makefile"});
  EXPECT_EQ(log.of_kind(EventKind::tool_result).at(1).duration_ms, 250);
  EXPECT_EQ(log.session.remote, "https://example.com/app.git");
  EXPECT_EQ(log.unknown_records, (decltype(log.unknown_records){{"event_msg/hologram", 1}}));
}

TEST(Codex, ReadsPaginatedLogsAndTheirScripts) {
  const Follower log = read_log("codex", read_fixture("codex/paginated.jsonl"));
  for (const EventKind kind : {EventKind::prompt, EventKind::reasoning, EventKind::reply}) {
    EXPECT_EQ(log.of_kind(kind).size(), 1) << name_of(kind);
  }
  // A log of the older mode does not list what its scripts ran, so their text has to tell.
  const std::vector<Event> calls =
      read_log("codex", replaced(read_fixture("codex/paginated.jsonl"), "paginated", "legacy"))
          .of_kind(EventKind::tool_call);
  EXPECT_EQ(calls.at(0).command, "echo \"hi\"");
  EXPECT_EQ(calls.at(1).files_edited, Texts{"hi.txt"});
  const std::vector<Event> results = log.of_kind(EventKind::tool_result);
  EXPECT_EQ(outline_of(results.at(0)), "tool_result!: Script failed\ndenied");
  EXPECT_EQ(results.at(1).exit_code, 0);
  EXPECT_EQ(results.at(2).subagent, "child-1");
  EXPECT_EQ(log.tokens(), (Tokens{117, 33, 190, 0})) << "each call once, from either kind";
}

std::string codex_header(const std::string& id, const std::string& members) {
  return R"({"type":"session_meta","payload":{"id":")" + id + "\"" + members + "}}\n";
}

constexpr const char* codex_last_turn =
    R"({"ordinal":99,"type":"event_msg","payload":{"type":"user_message","message":"again"}}
{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":)"
    R"({"input_tokens":600,"cached_input_tokens":440,"output_tokens":35},)"
    R"("last_token_usage":{"input_tokens":300,"cached_input_tokens":250,"output_tokens":5}}}}
{"type":"event_msg","payload":{"type":"agent_message","message":"Done."}}
{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":)"
    R"({"input_tokens":607,"cached_input_tokens":440,"output_tokens":38},)"
    R"("last_token_usage":{"input_tokens":7,"output_tokens":3}}}}
)";

TEST(Codex, AForkAddsOnlyItsOwnTurnsWithOrWithoutTurnIds) {
  for (const char* turn_member : {"turn_id", "other"}) {
    const std::string history =
        replaced(read_fixture("codex/envelope.jsonl"), "turn_id", turn_member);
    const Follower fork =
        read_log("codex", codex_header(fork_id, R"(,"forked_from_id":"parent")") +
                              replaced(history, "2026-09-02", "2026-09-09") + codex_last_turn);
    const Follower own = fork.without(read_log("codex", history));
    EXPECT_EQ(own.outline(), (Texts{"prompt: again", "reply: Done."})) << turn_member;
    EXPECT_EQ(own.tokens(), (Tokens{7, 3, 0, 0}));
    EXPECT_EQ(fork.session.id, fork_id);
    EXPECT_EQ(fork.session.parent, "parent");
    EXPECT_FALSE(fork.session.is_subagent);
  }
}

TEST(Codex, ASubagentSkipsTheHistoryThatItWasGiven) {
  const std::string header =
      codex_header(fork_id, R"(,"subagent_history_start_ordinal":99,"source":{"subagent":)"
                            R"({"thread_spawn":{"parent_thread_id":"parent"}}})");
  const Follower log =
      read_log("codex", header + read_fixture("codex/paginated.jsonl") + codex_last_turn);
  EXPECT_EQ(log.outline(), (Texts{"prompt: again", "reply: Done."}));
  EXPECT_EQ(log.session.parent, "parent");
  EXPECT_TRUE(log.session.is_subagent);
}

TEST(Codex, ARevertedThreadsSecondFileNeitherCollidesNorDoubles) {
  const Follower first = read_log("codex", codex_header(envelope_id, "") + codex_last_turn);
  const Follower second =
      read_log("codex", codex_header(envelope_id, R"(,"history_base":{})") + codex_last_turn,
               std::string("rollout-2026-09-02T11-00-00-") + envelope_id + "_2.jsonl");
  EXPECT_EQ(second.session.id, envelope_id);
  EXPECT_EQ(second.without(first).outline(), (Texts{"prompt: again", "reply: Done."}));
  EXPECT_EQ(second.tokens(), (Tokens{7, 3, 0, 0})) << "the inherited total is no call";
}

TEST(Dsh, ReadsVersionsZeroAndFour) {
  for (const char* fixture : {"dsh/v0.jsonl", "dsh/v4.jsonl"}) {
    const Follower log = read_log("dsh", read_fixture(fixture));
    EXPECT_EQ(
        log.outline(),
        (Texts{"prompt: Check the build", "reasoning: Try make.", "tool_call: command: make",
               "tool_result!: no rule\n[exit code: 2]", "tool_call: file_path: old.log",
               "tool_result: [exit code: 9]", "tool_call: todos:\ncontent: fix\nstatus: pending",
               "todo: [ ] fix", "tool_result!: refused", "compaction: The build fails.",
               "notice!: Turn failed: rate limited"}));
    EXPECT_EQ(log.tokens(), (Tokens{140, 24, 50, 0}));
    EXPECT_EQ(log.session.title, "Build check");
    EXPECT_EQ(log.of_kind(EventKind::tool_call).at(1).files_read, Texts{"old.log"});
    EXPECT_EQ(log.of_kind(EventKind::compaction).at(0).compacted_through,
              log.of_kind(EventKind::tool_result).at(0).ordinal);
    EXPECT_TRUE(log.unknown_records.empty());
  }
}

TEST(Dsh, AMigrationKeepsEveryKey) {
  const Follower migrated = read_log("dsh", read_fixture("dsh/v4.jsonl"));
  EXPECT_TRUE(migrated.without(read_log("dsh", read_fixture("dsh/v0.jsonl"))).events.empty());
}

std::string dsh_prompt(int seq, const std::string& id) {
  return R"({"type":"user/message","seq":)" + std::to_string(seq) + R"(,"data":{"id":")" + id +
         R"(","source":{"kind":"user"},"content":"hello"}})" + "\n";
}

TEST(Dsh, ASeedRepeatsItsParentsKeys) {
  const std::string history = read_fixture("dsh/v0.jsonl");
  const Follower child = read_log(
      "dsh",
      R"({"type":"session","id":"c","parentSession":"p","origin":"subagent","seedLength":99})"
      "\n" +
          after_header(history) + dsh_prompt(99, fork_id));
  EXPECT_EQ(child.outline().size(), 12);
  EXPECT_EQ(child.without(read_log("dsh", history)).outline(), Texts{"prompt: hello"});
  EXPECT_EQ(child.session.parent, "p");
  EXPECT_EQ(child.session.title, "");
  EXPECT_TRUE(child.session.is_subagent);
}

TEST(Dsh, ASeedWithShortIdsIsSkipped) {
  const Follower child =
      read_log("dsh", std::string(R"({"type":"session","id":"c","isSeeded":true})") + "\n" +
                          dsh_prompt(0, "message-1") +
                          R"({"type":"session/end-seed","seq":1,"data":{"inherited":true}})" +
                          "\n" + dsh_prompt(2, "message-2"));
  ASSERT_EQ(child.events.size(), 1);
  EXPECT_EQ(child.events[0].ordinal, 2);
}

TEST(Readers, UnrelatedSessionsShareNoKeyThoughTheirIdsAreShort) {
  const std::vector<std::pair<std::string, std::string>> logs = {
      {"claude", R"({"type":"assistant","uuid":"u1","sessionId":"ID",)"
                 R"("message":{"id":"m1","content":"ok","usage":{"output_tokens":1}}})"},
      {"codex", codex_header("ID", "") + R"({"type":"turn_context","payload":{"turn_id":"1"}})" +
                    "\n" + codex_last_turn},
      {"dsh", "{\"type\":\"session\",\"id\":\"ID\"}\n" + dsh_prompt(0, "message-1")}};
  for (const auto& [host, log] : logs) {
    const Follower first = read_log(host, replaced(log, "ID", "first"));
    const Follower second = read_log(host, replaced(log, "ID", "second"));
    EXPECT_FALSE(second.events.empty()) << host;
    EXPECT_EQ(second.without(first).events, second.events) << host;
  }
}

TEST(Readers, ADamagedHeaderLeavesTheIdToThePath) {
  const Follower codex =
      read_log("codex", "{\"times\n" + read_fixture("codex/envelope.jsonl"),
               std::string("rollout-2026-09-02T10-00-00-") + fork_id + "_2.jsonl");
  EXPECT_EQ(codex.session.id, fork_id);
  EXPECT_EQ(codex.session.cwd, "/code/app");
  EXPECT_EQ(codex.outline().size(), 15);

  const Follower dsh = read_log("dsh", "{\"type\n" + after_header(read_fixture("dsh/v4.jsonl")),
                                std::string(dsh_id) + "/session.v4.jsonl");
  EXPECT_EQ(dsh.session.id, dsh_id);
  EXPECT_EQ(dsh.outline().size(), 11);
}

}  // namespace
}  // namespace annals::hosts
