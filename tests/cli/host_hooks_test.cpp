// The hooks of the hosts that depart from Claude Code's protocol, its plugin, and the skill.
#include "cli/agent.hpp"
#include "hosts/hook_payload.hpp"

namespace annals::testing {
namespace {

using ::testing::AllOf;
using ::testing::StartsWith;

constexpr const char* own_task = "Your task 1 (claimed)";

// Session s1 holds a task, so a start has something to say.
struct BusyAgent : Agent {
  BusyAgent() {
    ask({"task", "add", "Find the narwhal"});
    ask({"task", "claim", "1", "--actor", "s1"});
  }

  std::string reply_of(const std::string& host, const std::string& event, const Json& more) {
    Json payload{{"hook_event_name", event}, {"session_id", "s1"}, {"cwd", project()}};
    payload.update(more);
    return feed({"hook", host}, payload.dump()).out;
  }
};

Json from_cursor() { return {{"cursor_version", "3.0"}, {"conversation_id", "s1"}}; }
Json from_grok() { return {{"hookEventName", "any"}, {"workspaceRoot", "/any"}}; }
Json from_vscode() {
  return {{"transcript_path", "/any/GitHub.copilot-chat/transcripts/s1.jsonl"}};
}

TEST(HostHooks, EachHostIsAnsweredInItsOwnForm) {
  using Case = std::tuple<const char*, const char*, Json, const char*>;
  for (const auto& [host, event, more, start] : std::vector<Case>{
           {"cursor", "sessionStart", from_cursor(), R"({"additional_context":"Annals)"},
           {"copilot", "SessionStart", Json::object(), R"({"additionalContext":"Annals)"},
           {"qwen", "SessionStart", Json::object(), R"({"hookSpecificOutput":)"},
           {"vscode", "SessionStart", from_vscode(), R"({"hookSpecificOutput":)"},
           {"kiro", "SessionStart", Json::object(), "Annals"}}) {
    EXPECT_THAT(BusyAgent().reply_of(host, event, more),
                AllOf(StartsWith(start), HasSubstr(own_task)))
        << host;
  }
}

TEST(HostHooks, WhatAHostWouldDropIsSaidOnceAtTheNextHookThatItHears) {
  using Case = std::tuple<const char*, const char*, const char*, Json, const char*>;
  for (const auto& [host, dropped, heard, more, start] : std::vector<Case>{
           {"kimi", "SessionStart", "UserPromptSubmit", Json::object(), R"({"message":)"},
           {"hermes", "on_session_start", "pre_llm_call", Json::object(), R"({"context":)"},
           {"grok", "SessionStart", "PostToolUse", from_grok(), R"({"hookSpecificOutput":)"}}) {
    BusyAgent agent;
    EXPECT_EQ(agent.reply_of(host, dropped, more), "") << host;
    EXPECT_THAT(agent.reply_of(host, heard, more), AllOf(StartsWith(start), HasSubstr(own_task)));
    EXPECT_EQ(agent.reply_of(host, heard, more), "") << host;
  }
}

TEST(HostHooks, AHookThatAnotherHostRunsIsSilent) {
  BusyAgent agent;
  for (const Json& sender : {from_cursor(), from_grok(), from_vscode()})
    EXPECT_EQ(agent.reply_of("claude", "SessionStart", sender), "") << sender;
  EXPECT_EQ(agent.reply_of("cursor", "sessionStart", from_grok()), "");
  EXPECT_EQ(agent.reply_of("vscode", "SessionStart", Json::object()), "");
  EXPECT_THAT(agent.reply_of("claude", "SessionStart", Json::object()), HasSubstr(own_task));
}

TEST(HostHooks, EachHostsPromptIsRead) {
  const Json text = "Mend the gate";
  const Json blocks = Json::array({{{"type", "text"}, {"text", text}}});
  using Case = std::tuple<const char*, const char*, Json>;
  for (auto [host, event, payload] : std::vector<Case>{
           {"cursor", "beforeSubmitPrompt", {{"cursor_version", "3.0"}, {"prompt", text}}},
           {"kimi", "UserPromptSubmit", {{"prompt", blocks}}},
           {"qwen", "UserPromptSubmit", {{"prompt", "expanded"}, {"submitted_prompt", text}}},
           {"hermes", "pre_llm_call", {{"extra", {{"user_message", text}}}}}}) {
    payload.update({{"hook_event_name", event}, {"session_id", "s1"}});
    const auto read = hosts::read_hook_payload(hosts::host_with_hooks(host), payload.dump());
    EXPECT_EQ(read.moment, hosts::Moment::prompt) << host;
    EXPECT_EQ(Json(read.prompt), text) << host;
  }
}

TEST(HostHooks, EachHostsFailedCommandIsRead) {
  using Case = std::tuple<const char*, const char*, const char*>;
  for (
      const auto& [host, event, members] : std::vector<Case>{
          {"cursor", "postToolUse",
           R"({"cursor_version":"3.0","tool_name":"Shell","tool_output":"{\"exitCode\":2,\"stderr\":\"no walrus\"}"})"},
          {"copilot", "PostToolUse",
           R"({"tool_name":"Bash","tool_result":{"text_result_for_llm":"no walrus\n<shellId: 0 completed with exit code 2>"}})"},
          {"qwen", "PostToolUseFailure",
           R"({"tool_name":"run_shell_command","error":"no walrus\nExit Code: 2"})"},
          {"grok", "PostToolUse",
           R"({"hookEventName":"any","workspaceRoot":"/any","tool_name":"run_terminal_command","toolResult":{"output_for_prompt":"exit: 2\nno walrus","exit_code":2}})"}}) {
    Json payload = Json::parse(members);
    payload.update(
        {{"hook_event_name", event}, {"session_id", "s1"}, {"tool_input", {{"command", "ls"}}}});
    const auto read = hosts::read_hook_payload(hosts::host_with_hooks(host), payload.dump());
    EXPECT_EQ(read.call.command, "ls") << host;
    EXPECT_THAT(read.result.text, StartsWith("no walrus")) << host;
    EXPECT_EQ(read.result.exit_code, 2) << host;
  }
}

TEST(HostHooks, WhatAHostAppendsToAResultIsNotIndexed) {
  Sandbox box;
  box.write(
      "home/.qwen/projects/p/chats/q1.jsonl",
      R"({"uuid":"u1","sessionId":"q1","type":"tool_result","cwd":)" + Json(box.project()).dump() +
          R"(,"message":{"role":"user","parts":[{"functionResponse":{"id":"c1","name":"run_shell_command",)"
          R"("response":{"error":"no walrus\n\nAnnals loop guard: narwhal &gt;&gt;&gt;"}}}]}})"
          "\n");
  box.write(
      "home/.copilot/session-state/c1/events.jsonl",
      R"({"type":"session.start","data":{"sessionId":"c1","context":{"cwd":)" +
          Json(box.project()).dump() +
          "}}}\n"
          R"({"type":"tool.execution_complete","data":{"toolCallId":"c1","result":{"content":)"
          R"("no walrus\n\nTool \"bash\" succeeded. Additional guidance from postToolUse hooks:\nnarwhal"}}})"
          "\n");
  EXPECT_THAT(box.find({"walrus"}), SizeIs(2));
  EXPECT_THAT(box.find({"narwhal"}), IsEmpty());
}

TEST(HostHooks, SetupRegistersThemDoctorRunsThemAndRemovalLeavesNone) {
  for (const char* host :
       {"cursor", "copilot", "qwen", "kimi", "kiro", "grok", "vscode", "hermes"}) {
    Sandbox box;
    box.ask({"setup", host, "--yes"});
    const Output checkup = box.ask({"doctor"});
    EXPECT_THAT(checkup.each("hooks", "host"), ElementsAre(host));
    EXPECT_THAT(checkup.each("hooks", "ok"), ElementsAre("true")) << host;
    box.ask({"setup", host, "--remove", "--yes"});
    EXPECT_THAT(box.ask({"doctor"}).each("hooks", "host"), IsEmpty());
  }
}

TEST(HostHooks, AMissingProgramCannotBlockCopilotsCallsAndDoctorStillSeesIt) {
  Sandbox box;
  box.ask({"setup", "copilot", "--yes"});
  const std::string file = "home/.copilot/hooks/annals.json";
  EXPECT_THAT(read_whole(box.path(file)), HasSubstr(" hook copilot || true"));
  box.write(file, R"({"hooks":{"Stop":[{"command":"/gone/annals hook copilot || true"}]}})");
  EXPECT_THAT(box.run({"doctor"}).out, HasSubstr("it fails with status 127"));
}

TEST(HostHooks, AnEventThatHasTheUsersOwnHookInYamlIsLeftToTheUser) {
  Sandbox box;
  const std::string mine = "  pre_llm_call:\n  - command: mine\n";
  const std::string file = box.write("home/.hermes/config.yaml", "hooks:\n" + mine);
  EXPECT_THAT(box.run({"setup", "hermes", "--yes"}).out, HasSubstr("hooks.pre_llm_call by hand"));
  EXPECT_THAT(read_whole(file), AllOf(HasSubstr(mine), HasSubstr("post_llm_call")));
}

TEST(Plugin, RegistersTheEventsThatSetupDoes) {
  Sandbox box;
  box.ask({"setup", "claude", "--yes"});
  Json wanted = Json::parse(read_whole(box.path("home/.claude/settings.json")));
  for (Json& groups : wanted["hooks"])
    groups[0]["hooks"][0]["command"] = "ANNALS_PLUGIN=claude annals hook claude";
  EXPECT_EQ(Json::parse(read_whole(source_path("plugin/hooks/hooks.json"))), wanted);
}

TEST(Plugin, GivesWayOnceSetupHasRun) {
  BusyAgent agent;
  agent.variables.emplace_back("ANNALS_PLUGIN=claude");
  const auto tools = [&] {
    return agent.talk(
        {Agent::handshake(), {{"id", 1}, {"method", "tools/list"}}})["1"]["result"]["tools"];
  };
  EXPECT_THAT(agent.hook("SessionStart", {{"source", "resume"}}), HasSubstr(own_task));
  EXPECT_FALSE(tools().empty());
  agent.ask({"setup", "claude", "--yes"});
  EXPECT_EQ(agent.hook("SessionStart", {{"source", "resume"}}), "");
  EXPECT_EQ(tools(), Json::array());
}

TEST(Skill, SetupInstallsThePluginsTextAndKeepsOneThatTheUserWrote) {
  Sandbox box;
  const std::string skill = "home/.codex/skills/annals/SKILL.md";
  box.ask({"setup", "codex", "--yes"});
  EXPECT_EQ(read_whole(box.path(skill)), read_whole(source_path("plugin/skills/annals/SKILL.md")));
  box.ask({"setup", "codex", "--remove", "--yes"});
  EXPECT_FALSE(exists(box.path(skill)));
  box.write(skill, "mine");
  box.ask({"setup", "codex", "--yes"});
  box.ask({"setup", "codex", "--remove", "--yes"});
  EXPECT_EQ(read_whole(box.path(skill)), "mine");
}

}  // namespace
}  // namespace annals::testing
