// The readers of Qwen Code, Kimi Code, Grok Build, Antigravity and Kiro. Their fixtures tell one
// story: an edit of the file "a", and a `make` that fails.
#include <gtest/gtest.h>

#include <array>

#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/discover.hpp"
#include "hosts/follower.hpp"

namespace annals::hosts {
namespace {

struct StoryLog {
  std::string host;
  std::string fixture;
  std::string place;  // Below the home folder.
};

std::array<StoryLog, 6> story_logs() {
  return {{{"qwen", "qwen/chat.jsonl", ".qwen/projects/shop/chats/q-1.jsonl"},
           {"kimi", "kimi/wire.jsonl", ".kimi-code/sessions/wd/session_1/agents/main/wire.jsonl"},
           {"grok", "grok/updates.jsonl", ".grok/sessions/shop/g-1/updates.jsonl"},
           {"antigravity", "antigravity/transcript_full.jsonl",
            ".gemini/antigravity-cli/brain/a-1/.system_generated/logs/transcript_full.jsonl"},
           {"kiro", "kiro/session.jsonl", ".kiro/sessions/cli/k-1.jsonl"},
           {"kiro", "kiro/messages.jsonl", ".kiro/sessions/shop/sess_2/messages.jsonl"}}};
}

Follower read_story(testing::Scratch& home, const StoryLog& log) {
  return Follower{log.host, home.write(log.place, testing::read_fixture(log.fixture))}.read();
}

Follower read_story(testing::Scratch& home, std::string_view host) {
  const auto logs = story_logs();
  return read_story(home, *std::ranges::find(logs, host, &StoryLog::host));
}

// Without calls and results, which one test checks for all.
Texts conversation_in(Follower log) {
  std::erase_if(log.events, [](const Event& event) { return !event.call_id.empty(); });
  return log.outline();
}

TEST(CommandLineHosts, GiveTypedEditsAndExitCodesAndCountWhatTheyDoNotKnow) {
  for (const StoryLog& story : story_logs()) {
    SCOPED_TRACE(story.fixture);
    testing::Scratch home;
    const Follower log = read_story(home, story);
    const std::vector<Event> calls = log.of_kind(EventKind::tool_call);
    const std::vector<Event> results = log.of_kind(EventKind::tool_result);
    ASSERT_EQ(calls.size(), 3U);
    ASSERT_EQ(results.size(), 3U);
    const FileEdit& edit = calls[0].edits.at(0);
    EXPECT_EQ((Texts{edit.path, old_text(calls[0], edit), new_text(calls[0], edit)}),
              (Texts{"a", "red", "green"}));
    EXPECT_EQ(calls[0].files_edited, Texts{"a"});
    EXPECT_EQ(outline_of(results[0]), "tool_result: ok");
    EXPECT_EQ(calls[1].command, "make");
    EXPECT_EQ(results[1].call_id, calls[1].call_id);
    EXPECT_EQ(results[1].exit_code, 2);
    EXPECT_TRUE(results[1].failed);
    EXPECT_EQ(log.unknown_records.size(), 1U);
    EXPECT_EQ(log.repeats, 0);
  }
}

TEST(CommandLineHosts, ALogThatGrowsAByteAtATimeEqualsTheWhole) {
  for (const StoryLog& story : story_logs()) {
    SCOPED_TRACE(story.fixture);
    testing::Scratch home;
    home.write(".grok/sessions/shop/g-2/updates.jsonl",
               testing::read_fixture("grok/subagent.jsonl"));
    Follower pieces{story.host, home.path(story.place)};
    for (const char byte : testing::read_fixture(story.fixture)) {
      home.append(story.place, {&byte, 1});
      pieces.read();
    }
    const Follower whole = Follower{story.host, pieces.path}.read();
    EXPECT_EQ(pieces.events, whole.events);
    EXPECT_EQ(pieces.unknown_records, whole.unknown_records);
    EXPECT_EQ(pieces.problems, Texts{});
    EXPECT_EQ(pieces.restarts, 0);
  }
}

TEST(CommandLineHosts, ADamagedLineCostsOnlyItself) {
  for (const StoryLog& story : story_logs()) {
    SCOPED_TRACE(story.fixture);
    testing::Scratch home;
    const Follower whole = read_story(home, story);
    std::string text = testing::read_fixture(story.fixture);
    text.insert(text.find('\n') + 1, "{\"cut\":\n");
    const Follower damaged = Follower{story.host, home.write(story.place, text)}.read();
    EXPECT_EQ(damaged.events, whole.events);
    EXPECT_EQ(damaged.problems, Texts{"2: not valid JSON"});
  }
}

TEST(CommandLineHosts, AreFoundInTheirFoldersAndKnownByTheirContent) {
  testing::Scratch home;
  for (const char* other :
       {".qwen/projects/shop/chats/q-1.ledger.jsonl", ".qwen/projects/shop/memory/a.jsonl",
        ".kimi-code/session_index.jsonl", ".grok/sessions/shop/g-1/chat_history.jsonl",
        ".gemini/antigravity-cli/brain/a-1/.system_generated/logs/transcript.jsonl",
        ".kiro/sessions/cli/k-1.json"})
    home.write(other, "{}");
  for (const StoryLog& story : story_logs()) {
    SCOPED_TRACE(story.fixture);
    const std::string path = read_story(home, story).path;
    const Host& host = *host_named(story.host);
    Discovery found;
    for (const std::string& folder : folders_of(host, Environment({"HOME=" + home.root()})))
      discover_host_folder(host, folder, found);
    ASSERT_EQ(found.sources.size(), 1U);
    EXPECT_EQ(found.sources[0].path, path);
    for (const Host& any : all()) EXPECT_EQ(any.recognises(path), &any == &host) << any.name;
    for (const char* foreign : {"gemini/operations.jsonl", "pi/tree.jsonl", "copilot/events.jsonl",
                                "cursor/chat.jsonl", "annals/feed.jsonl"})
      EXPECT_FALSE(host.recognises(home.write("foreign.jsonl", testing::read_fixture(foreign))));
    remove_tree(path);
  }
}

TEST(Qwen, TakesAsPromptsOnlyWhatWasTyped) {
  testing::Scratch home;
  const Follower log = read_story(home, "qwen");
  EXPECT_EQ(conversation_in(log),
            (Texts{"prompt: paint the shed", "reasoning: Green.", "notice: A task ended",
                   "prompt: /review a", "compaction: It is green", "prompt: /wave the cat",
                   "notice!: 429 slow down"}));
  EXPECT_EQ(log.tokens(), (Tokens{40, 7, 60, 0}));
  EXPECT_EQ(log.session.title, "Shed");
}

TEST(Qwen, LinksASubagentAndRepeatsNothingInAFork) {
  testing::Scratch home;
  const Follower log = read_story(home, "qwen");
  const std::string text = testing::read_fixture("qwen/chat.jsonl");
  const Follower fork =
      read_log("qwen", replaced(text, R"("q-1")", R"("q-2","forkedFrom":{"sessionId":"q-1"})"));
  EXPECT_EQ(fork.session.parent, "q-1");
  EXPECT_TRUE(fork.without(log).events.empty());
  const SessionInfo child =
      read_log("qwen",
               replaced(text, R"("q-1")", R"("q-1","isSidechain":true,"agentId":"scout-c3")"))
          .session;
  EXPECT_EQ(log.of_kind(EventKind::tool_result).at(2).subagent, child.id);
  EXPECT_EQ(child.parent, "q-1");
  EXPECT_TRUE(child.is_subagent);
}

TEST(Kimi, ReadsOnceWhatIsWrittenTwice) {
  testing::Scratch home;
  const Follower log = read_story(home, "kimi");
  EXPECT_EQ(conversation_in(log),
            (Texts{"prompt: paint the shed", "reasoning: Green.", "notice: Go on",
                   "prompt: /wave the cat", "compaction: It is green", "notice!: 429 slow down"}));
  EXPECT_EQ(log.tokens(), (Tokens{40, 7, 60, 3}));
  EXPECT_EQ(log.of_kind(EventKind::model_call).at(0).model, "m");
}

TEST(Kimi, AForksCopyOfASubagentIsThatSubagent) {
  testing::Scratch home;
  const Follower log = read_story(home, "kimi");
  const std::string text = testing::read_fixture("kimi/wire.jsonl");
  const std::string folder = ".kimi-code/sessions/wd/session_2/";
  home.write(folder + "state.json",
             R"({"cwd":"/shop","forkedFrom":"session_1","createdAt":1788260000000})");
  const Follower fork =
      Follower{"kimi", home.write(folder + "agents/main/wire.jsonl", text)}.read();
  EXPECT_EQ(fork.events, log.events);
  EXPECT_EQ((Texts{fork.session.id, fork.session.parent, fork.session.cwd}),
            (Texts{"session_2", "session_1", "/shop"}));
  const SessionInfo child =
      Follower{"kimi", home.write(folder + "agents/agent-0/wire.jsonl", text)}.read().session;
  EXPECT_EQ(child.id, log.of_kind(EventKind::tool_result).at(2).subagent);
  EXPECT_EQ(child.parent, "session_1");
  EXPECT_TRUE(child.is_subagent);
}

TEST(Grok, FindsTheSummaryBesideTheLogAndRepeatsNothingInAFork) {
  testing::Scratch home;
  home.write(".grok/sessions/shop/g-1/compaction_checkpoints/k.json", R"({"compacted_history":[
      {"content":"<user_info>","synthetic_reason":"compaction_meta"},{"content":"paint the shed"},
      {"content":[{"text":"It is green"}],"synthetic_reason":"compaction_meta"}]})");
  const Follower log = read_story(home, "grok");
  EXPECT_EQ(conversation_in(log),
            (Texts{"prompt: paint the shed\nan attached note", "reasoning: Green.",
                   "compaction: It is green", "notice: /compact", "notice!: 429 slow down"}));
  const Follower fork =
      read_log("grok", replaced(testing::read_fixture("grok/updates.jsonl"), "\"g-1\"", "\"g-3\""));
  EXPECT_EQ(fork.session.id, "g-3");
  EXPECT_TRUE(fork.without(log).events.empty());
}

TEST(Grok, CountsASubagentsTokensOnceThoughItsParentsTurnHasThemToo) {
  testing::Scratch home;
  EXPECT_EQ(read_story(home, "grok").tokens(), (Tokens{60, 9, 70, 0}));
  home.write(".grok/sessions/shop/g-1/subagents/g-2/meta.json", "{}");
  home.write(".grok/sessions/worktree/g-2/summary.json", R"({"session_kind":"subagent"})");
  const Follower child = Follower{"grok", home.write(".grok/sessions/worktree/g-2/updates.jsonl",
                                                     testing::read_fixture("grok/subagent.jsonl"))}
                             .read();
  const Follower parent = read_story(home, "grok");
  EXPECT_EQ(child.tokens(), (Tokens{20, 2, 10, 0}));
  EXPECT_EQ(parent.tokens(), (Tokens{40, 7, 60, 0}));
  EXPECT_EQ(parent.of_kind(EventKind::tool_result).at(2).subagent, child.session.id);
  EXPECT_EQ(child.session.parent, "g-1");
  EXPECT_TRUE(child.session.is_subagent);
}

TEST(Antigravity, BothTranscriptsGiveTheSameEvents) {
  testing::Scratch home;
  const Follower log = read_story(home, "antigravity");
  EXPECT_EQ(conversation_in(log),
            (Texts{"prompt: paint the shed", "reasoning: Green.", "notice: 7",
                   "notice!: 429 slow down", "compaction: {{ CHECKPOINT 1 }} It is green"}));
  const std::string abridged =
      home.write(".gemini/antigravity/brain/a-1/.system_generated/logs/transcript.jsonl",
                 testing::read_fixture("antigravity/transcript.jsonl"));
  EXPECT_EQ((Follower{"antigravity", abridged}.read().events), log.events);
}

TEST(Antigravity, FindsItsFolderAndClaimsItsSubagents) {
  testing::Scratch home;
  EXPECT_EQ(read_story(home, "antigravity").session.cwd, "/shop/src");
  home.write(".gemini/antigravity-cli/history.jsonl",
             R"({"display":"paint the shed","timestamp":1688256800000,"workspace":"/old"}
{"display":"paint the shed","timestamp":1788256800500,"workspace":"/shop"})");
  const Follower log = read_story(home, "antigravity");
  const Batch batch = host_named(log.host)->open(log.path, {})->next();
  const SessionInfo& child = batch.sessions.at(1).session;
  EXPECT_EQ((Texts{child.id, child.parent, child.cwd}), (Texts{"a-2", "a-1", "/shop"}));
  EXPECT_TRUE(child.is_subagent);
  EXPECT_EQ(batch.sessions.back().session.id, "a-1");
}

TEST(Kiro, OnlyASessionWithAParentIsASubagentAndARewindRepeatsNothing) {
  testing::Scratch home;
  home.write(".kiro/sessions/cli/k-1.json",
             R"({"cwd":"/shop","session_created_reason":"subagent"})");
  const Follower log = read_story(home, "kiro");
  EXPECT_EQ(conversation_in(log), (Texts{"prompt: paint the shed", "todo: [x] #1 dry",
                                         "reply: Done.", "compaction: It is green"}));
  EXPECT_EQ(log.session.cwd, "/shop");
  EXPECT_FALSE(log.session.is_subagent);
  EXPECT_EQ(log.events.at(0).time, 1'788'256'800'000);
  EXPECT_TRUE(
      read_log("kiro", testing::read_fixture("kiro/session.jsonl")).without(log).events.empty());
  home.write(".kiro/sessions/cli/k-1.json",
             R"({"parent_session_id":"k-0","session_created_reason":"subagent"})");
  EXPECT_TRUE(read_story(home, "kiro").session.is_subagent);
}

TEST(Kiro, ReadsTheEditorsSessionsAndTheirSubagents) {
  testing::Scratch home;
  const std::string folder = ".kiro/sessions/shop/sess_2/";
  home.write(folder + "session.json", R"({"workspacePaths":["/shop"]})");
  const Follower log = read_story(home, story_logs().back());
  EXPECT_EQ(conversation_in(log),
            (Texts{"prompt: paint the shed", "notice: a hook ran",
                   "notice: Started the subagent scout: count", "reply: Done."}));
  EXPECT_EQ(log.of_kind(EventKind::tool_call).at(2).edits.at(0).kind, FileEdit::Kind::write);
  const SessionInfo child =
      Follower{"kiro", home.write(folder + "sub-executions/k-3.jsonl",
                                  testing::read_fixture("kiro/messages.jsonl"))}
          .read()
          .session;
  EXPECT_EQ((Texts{child.id, child.parent, child.cwd}),
            (Texts{log.of_kind(EventKind::notice).at(1).subagent, log.session.id, "/shop"}));
  EXPECT_TRUE(child.is_subagent);
}

TEST(Gemini, ASummaryWithAPrefaceAndANudgeToEndAreNoPrompts) {
  const Follower log = read_log("gemini", R"({"sessionId":"s","projectHash":"0"}
{"id":"1","type":"user","content":"Here it is. <state_snapshot>green</state_snapshot>"}
{"id":"2","type":"user","content":"You have run long. You MUST call `complete_task` now."}
{"id":"3","type":"user","content":"what is a <state_snapshot>?"}
)");
  EXPECT_EQ(log.of_kind(EventKind::compaction).size(), 1U);
  EXPECT_EQ(log.of_kind(EventKind::notice).size(), 1U);
  EXPECT_EQ(log.of_kind(EventKind::prompt).size(), 1U);
}

}  // namespace
}  // namespace annals::hosts
