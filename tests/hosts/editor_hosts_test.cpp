// The readers of Cline, Roo Code and VS Code Copilot Chat.
#include "hosts/common/editors.hpp"
#include "hosts/host_database.hpp"

namespace annals::hosts {
namespace {

Follower cline_session(testing::Scratch& scratch, const std::string& id,
                       const std::string& messages, const std::string& metadata = "{}") {
  scratch.write(id + "/" + id + ".json", R"({"metadata":)" + metadata + "}");
  return Follower{"cline", scratch.write(id + "/" + id + ".messages.json",
                                         R"({"messages":[)" + messages + "]}")}
      .read();
}

TEST(Cline, AForkOfARestoreRepeatsNothing) {
  testing::Scratch scratch;
  const std::string start = R"({"id":"1","role":"user","content":"paint it"},
{"id":"2","role":"assistant","content":"Yes.","metrics":{"inputTokens":9}},)";
  const std::string one = R"({"type":"tool_result","tool_use_id":"x","content":"one"})";
  const std::string two = R"({"type":"tool_result","tool_use_id":"y","content":"two"})";
  const Follower first = cline_session(
      scratch, "a", start + R"({"id":"3","role":"user","content":[)" + one + "," + two + "]}");
  const std::string split = start + R"({"id":"3_tool_x","role":"user","content":[)" + one +
                            R"(]},{"id":"3_tool_y_tool_y","role":"user","content":[)" + two + "]}";
  EXPECT_TRUE(cline_session(scratch, "b", split, R"({"restoredFromSessionId":"a"})")
                  .without(first)
                  .events.empty());
  const Follower fork =
      cline_session(scratch, "c", split, R"({"title":"Shed","fork":{"forkedFromSessionId":"b"}})");
  EXPECT_TRUE(fork.without(first).events.empty());
  EXPECT_EQ(fork.session.parent + " " + fork.session.title, "b Shed");
  EXPECT_EQ(cline_session(scratch, "stranger", split).without(first).events.size(), 5U);
}

TEST(Cline, AResumedTaskAddsOnlyWhatThePersonAskedSince) {
  testing::Scratch scratch;
  const Follower log = cline_session(scratch, "17", R"({"role":"user","content":"paint it"},
{"role":"assistant","content":"Done.","metrics":{"inputTokens":900}},
{"role":"user","content":"Warning: this is a legacy conversation."},
{"role":"user","content":"<user_input mode=\"act\">[TASK RESUMPTION] Go on.</user_input>"},
{"role":"user","content":"Keep going.","metadata":{"userRunSpan":0}},
{"role":"user","content":"now the fence"})");
  EXPECT_EQ(prompts_in(log), Texts{"now the fence"});
  EXPECT_EQ(log.tokens().total(), 0);
}

TEST(Cline, ReadsEveryShapeOfArgumentsAndLinksItsSubagent) {
  testing::Scratch scratch;
  const auto call = [&](const std::string& tool, const std::string& input) {
    return cline_session(scratch, "a",
                         R"({"role":"assistant","content":[{"type":"tool_use","name":")" + tool +
                             R"(","input":)" + input + "}]}")
        .events.at(0);
  };
  for (const char* input :
       {R"("npm test")", R"(["npm test"])", R"({"commands":"npm test"})", R"({"cmd":"npm test"})",
        R"({"commands":[{"command":"npm","args":["test"]}]})",
        R"({"command":"npm","args":["test"]})"})
    EXPECT_EQ(call("run_commands", input).command, "npm test") << input;
  for (const char* input :
       {R"("f")", R"([{"path":"f"}])", R"({"paths":["f"]})", R"({"files":{"path":"f"}})",
        R"({"file_paths":"f"})", R"({"path":"f"})"})
    EXPECT_EQ(call("read_files", input).files_read, Texts{"f"}) << input;
  scratch.write("a/helper.messages.json", R"({"messages":[{"role":"user","content":"look"}]})");
  EXPECT_EQ(call("spawn_agent", R"({"task":"look"})").subagent, "helper-a");
}

TEST(Cline, CountsATasksSubagentsAndRemovedRequestsUnderAnyEditor) {
  testing::Scratch home;
  const std::string tasks = ".vscode-server/data/User/globalStorage/saoudrizwan.claude-dev/tasks";
  home.write(tasks + "/17/ui_messages.json",
             R"([{"ts":1,"say":"api_req_started","text":"{\"tokensIn\":1}"},
{"ts":2,"say":"subagent_usage","text":"{\"tokensIn\":10}"},{"ts":3,"say":"deleted_api_reqs","text":"{\"tokensIn\":100}"}])");
  EXPECT_EQ((Follower{"cline", home.write(tasks + "/17/api_conversation_history.json", "[]")}
                 .read()
                 .tokens()
                 .input),
            111);
  EXPECT_EQ(host_named("cline")->folders(Environment({"HOME=" + home.root()})).back(),
            home.path(tasks));
}

TEST(Roo, ReadsATaskAndASummaryInsertedLaterMovesNothing) {
  testing::Scratch scratch;
  scratch.write("t/history_item.json", R"({"workspace":"/shop","childIds":["helper"]})");
  scratch.write(
      "t/ui_messages.json",
      R"([{"ts":1,"say":"api_req_started","text":"{\"tokensIn\":100,\"tokensOut\":5,\"cacheReads\":30}"}])");
  const std::string start =
      R"([{"ts":2,"role":"user","content":[{"type":"text","text":"<user_message>\npaint it\n</user_message>"},
{"type":"text","text":"<environment_details><model>m</model></environment_details>"}]},)";
  const std::string rest = R"({"ts":4,"role":"assistant","content":[
{"type":"tool_use","id":"1","name":"apply_diff","input":{"path":"f","diff":"<<<<<<< SEARCH\n:start_line:1\n-------\nred\n=======\ngreen\n>>>>>>> REPLACE"}},
{"type":"tool_use","id":"2","name":"execute_command","input":{"command":"make"}},{"type":"tool_use","id":"3","name":"new_task","input":{}}]},
{"ts":5,"role":"user","content":[{"type":"tool_result","tool_use_id":"2","content":"Exit code: 2\nOutput:\nno rule"},
{"type":"tool_result","tool_use_id":"3","content":"seen"},{"type":"text","text":"[ERROR] Use a tool."}]}])";
  const Follower log =
      Follower{"roo", scratch.write("t/api_conversation_history.json", start + rest)}.read();
  EXPECT_EQ(detect_host(log.path)->name, "roo");
  EXPECT_EQ(prompts_in(log), Texts{"paint it"});
  EXPECT_EQ(edits_in(log), Texts{"f: red\n -> green\n"});
  EXPECT_EQ(log.of_kind(EventKind::tool_result).at(0).exit_code, 2);
  EXPECT_EQ(log.of_kind(EventKind::tool_result).at(1).subagent, "helper");
  EXPECT_EQ(log.tokens(), (Tokens{70, 5, 30, 0}));
  EXPECT_EQ(log.of_kind(EventKind::model_call).at(0).model, "m");
  scratch.write("t/api_conversation_history.json",
                start + R"({"ts":3,"role":"user","isSummary":true,"content":"half"},)" + rest);
  EXPECT_EQ((Follower{"roo", log.path}.read().without(log).outline()), Texts{"compaction: half"});
}

constexpr std::string_view vscode_changes =
    R"({"kind":0,"v":{"version":3,"sessionId":"a","requests":[],"inputState":{"inputText":"unsent"}}}
{"kind":2,"k":["requests"],"v":[{"requestId":"1","timestamp":5,"message":{"text":"paint it"},"response":[{"value":"draft"},{"value":"more"}]}]}
{"kind":2,"k":["requests",0,"response"],"i":0,"v":[{"kind":"toolInvocationSerialized","toolCallId":"v","toolSpecificData":{"commandLine":{"original":"make"},"terminalCommandState":{"exitCode":2}}},{"kind":"toolInvocationSerialized","toolCallId":"helper","toolId":"runSubagent","toolSpecificData":{"kind":"subagent","prompt":"look","result":"seen"}}]}
{"kind":1,"k":["requests",7,"result"],"v":{}}
{"kind":1,"k":["requests",0,"result"],"v":{"metadata":{"promptTokens":9,"outputTokens":2,"toolCallRounds":[{"response":"Yes.","toolCalls":[{"id":"c","name":"run_in_terminal","arguments":"{\"command\":\"make\"}"},{"id":"d","name":"multi_replace_string_in_file","arguments":"{\"replacements\":[{\"filePath\":\"f\",\"oldString\":\"red\",\"newString\":\"green\"}]}"},{"id":"e","name":"runSubagent","arguments":"{}"}]}],"toolCallResults":{"c":{"content":[{"value":{"node":{"children":[{"text":"no "},{"text":"rule"}]}}}]}}}}}
{"kind":2,"k":["requests"],"v":[{"requestId":"2","message":"stop","isCanceled":true,"response":[{"value":"Wrong."}]}]}
)";

TEST(VsCode, ReplaysItsChangesAndCountsEachCallOnce) {
  testing::Scratch scratch;
  scratch.write("w/workspace.json", R"({"folder":"file:///my%20shop"})");
  const std::string path = scratch.write("w/chatSessions/a.jsonl", vscode_changes);
  EXPECT_EQ(detect_host(path)->name, "vscode");
  auto sessions = sessions_in("vscode", path);
  const Follower& chat = sessions["a"];
  EXPECT_EQ(chat.session.cwd, "/my shop");
  EXPECT_EQ(prompts_in(chat), (Texts{"paint it", "stop"}));
  EXPECT_EQ(chat.outline().back(), "reply: Wrong.");
  EXPECT_EQ(chat.of_kind(EventKind::tool_call).size(), 3U);
  EXPECT_EQ(outline_of(chat.of_kind(EventKind::tool_result).at(0)), "tool_result!: no rule");
  EXPECT_EQ(chat.of_kind(EventKind::tool_result).at(1).subagent, "helper");
  EXPECT_EQ(edits_in(chat), Texts{"f: red -> green"});
  EXPECT_EQ(chat.tokens(), (Tokens{9, 2, 0, 0}));
  EXPECT_EQ(sessions["helper"].outline(), (Texts{"prompt: look", "reply: seen"}));
  EXPECT_EQ((Follower{"vscode", path}.read().problems),
            Texts{"4: a change that cannot be applied"});
}

TEST(VsCode, ALogThatGrowsAByteAtATimeEqualsTheWhole) {
  testing::Scratch scratch;
  Follower pieces{"vscode", scratch.path("a.jsonl")};
  for (const char byte : vscode_changes) {
    scratch.append("a.jsonl", {&byte, 1});
    pieces.read();
  }
  EXPECT_EQ(pieces.events, (Follower{"vscode", pieces.path}.read().events));
}

TEST(Editors, APathKeepsWhatIsNoEscape) {
  EXPECT_EQ(path_of_uri("vscode-remote://ssh-remote%2Bbox/a%20b%zz%4"), "/a b%zz%4");
}

}  // namespace
}  // namespace annals::hosts
