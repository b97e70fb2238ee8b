#include <fcntl.h>
#include <sys/stat.h>

#include "base/os/lock.hpp"
#include "cli/agent.hpp"

namespace annals::testing {
namespace {

Json stateless(const char* version) {
  return {{"io.modelcontextprotocol/protocolVersion", version},
          {"io.modelcontextprotocol/clientCapabilities", Json::object()}};
}

TEST(Mcp, ServesBothKindsOfRevisionAndNamesEachFault) {
  Agent agent;
  auto answers = agent.talk(
      {{{"id", 1}, {"method", "tools/list"}},
       {{"id", 2}, {"method", "server/discover"}, {"params", {{"_meta", stateless("2026-07-28")}}}},
       Agent::tool_call(3, "board", Json::object(), stateless("2026-07-28")),
       Agent::tool_call(4, "board", Json::object(), stateless("2099-01-01")),
       Agent::handshake(),
       {{"method", "notifications/initialized"}},
       {{"id", 5}, {"method", "ping"}},
       {{"id", 6}, {"method", "nothing"}},
       Agent::tool_call(7, "forget", Json::object()),
       {{"id", 8}, {"method", "tools/list"}}},
      "{broken\n");
  EXPECT_EQ(answers.size(), 10);
  for (const auto& [id, code] :
       {std::pair("null", -32700), {"1", -32602}, {"4", -32022}, {"6", -32601}, {"7", -32602}})
    EXPECT_EQ(answers[id]["error"]["code"], code) << id;
  EXPECT_EQ(answers["2"]["result"]["supportedVersions"][0], "2026-07-28");
  EXPECT_EQ(answers["3"]["result"]["resultType"], "complete");
  EXPECT_EQ(answers["\"hello\""]["result"]["protocolVersion"], "2025-06-18");
  EXPECT_EQ(answers["5"]["result"], Json::object());
  // Under 2,500 tokens even at three bytes to one.
  EXPECT_LT(answers["8"]["result"]["tools"].dump().size(), 11000);
}

TEST(Mcp, AnswersABatchInOneListInTheRevisionThatHasBatches) {
  Agent agent;
  const auto answer_to_batch = [&](const std::string& revision) {
    const Output output = agent.feed(
        {"mcp"},
        R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":")" +
            revision + "\"}}\n" +
            R"([{"jsonrpc":"2.0","id":2,"method":"ping"},{"jsonrpc":"2.0","method":"notifications/initialized"},)"
            R"({"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"task","arguments":{"action":"list"}}}])"
            "\n");
    return Json::parse(last_line(output.out));
  };
  const Json answers = answer_to_batch("2025-03-26");
  ASSERT_TRUE(answers.is_array()) << answers;
  EXPECT_EQ(answers.size(), 2);
  EXPECT_TRUE(answers[1].contains("result")) << answers;
  EXPECT_EQ(answer_to_batch("2025-06-18")["error"]["code"], -32600);
}

TEST(Mcp, SessionsListsThisProjectsWorkForAHandoff) {
  Agent agent;
  EXPECT_EQ(agent.use("sessions", Json::object()), "No sessions.\n");
  agent.save(agent.session.prompt("Mend the garden gate"));
  agent.save(ClaudeLog("s2", agent.path("elsewhere")).prompt("Count the narwhals"));
  EXPECT_THAT(
      agent.use("sessions", {{"host", "claude"}}),
      ::testing::AllOf(HasSubstr("s1"), HasSubstr("garden gate"), Not(HasSubstr("narwhals"))));
  EXPECT_THAT(agent.use("handoff", {{"session", "s1"}}), HasSubstr("garden gate"));
}

TEST(Mcp, TheBoardIsFencedOnlyIfItShowsStoredText) {
  Agent agent;
  EXPECT_THAT(agent.use("board", Json::object()), Not(HasSubstr("<<<")));
  agent.ask({"task", "add", "Find the narwhal"});
  EXPECT_THAT(agent.use("board", Json::object()), HasSubstr("<<<"));
}

TEST(Mcp, NeitherRunsACommandNorWritesAFile) {
  Agent agent;
  agent.save(agent.session.prompt("hello"));
  EXPECT_THAT(agent.use("expand", {{"session", "s1"}, {"out", "stolen.md"}}),
              HasSubstr("takes no \"out\""));
  EXPECT_THAT(
      agent.use("task",
                {{"action", "add"}, {"title", "t"}, {"verify", "touch ran"}, {"actor", "me"}}),
      HasSubstr("Added task 1"));
  EXPECT_THAT(agent.use("task", {{"action", "verify"}, {"id", 1}}), HasSubstr("no action"));
  EXPECT_EQ(agent.run({"task", "verify", "1", "--actor", "me", "--json"}).error_code(), "refused");
}

TEST(Mcp, EveryResultIsBoundedAndFenced) {
  Agent agent;
  for (int step = 0; step < 60; ++step)
    agent.session.prompt("walrus " + std::to_string(step) + std::string(5000, '.'));
  agent.save(agent.session);
  agent.ask({"task", "add", "t", "--note", std::string(100'000, '.')});
  for (const auto& [tool, arguments] : std::vector<std::pair<std::string, Json>>{
           {"search", {{"query", "walrus"}, {"literal", true}, {"limit", 1000}}},
           {"expand", {{"session", "s1"}, {"budget", 0}}},
           {"outline", {{"session", "s1"}}},
           {"task", {{"id", 1}}}}) {
    const std::string text = agent.use(tool, arguments);
    EXPECT_LT(text.size(), 27'000) << tool;
    EXPECT_THAT(text, HasSubstr("<<<end history")) << tool;
  }
}

TEST(Mcp, AClaimIsTheSessionsOwnAcrossCompactionAndRestartAndSubagentsAreRivals) {
  Agent agent;
  agent.ask({"task", "add", "Bound the pool"});
  agent.ask({"task", "add", "Contested"});
  const auto announce = [&](const Json& arguments, const Json& more) {
    Json payload{{"tool_name", "mcp__annals__task"}, {"tool_input", arguments}};
    payload.update(more);
    agent.hook("PreToolUse", payload);
  };
  const Json first{{"action", "claim"}, {"id", 1}};
  for (const char* source : {"compact", "resume"}) {
    announce(first, Json::object());
    EXPECT_THAT(agent.use("task", first), HasSubstr("Claimed task 1"));
    EXPECT_THAT(agent.hook("SessionStart", {{"source", source}}),
                HasSubstr("Your task 1 (claimed)"));
  }

  const Json second{{"action", "claim"}, {"id", 2}};
  announce(second, {{"agent_id", "a1"}, {"tool_use_id", "u1"}});
  announce(second, {{"agent_id", "a2"}, {"tool_use_id", "u2"}});
  auto answers = agent.talk({Agent::handshake(),
                             Agent::tool_call(1, "task", second, {{"claudecode/toolUseId", "u2"}}),
                             Agent::tool_call(2, "task", second),
                             Agent::tool_call(3, "task", second, {{"threadId", "t3"}})});
  EXPECT_THAT(Agent::text_in(answers["1"]), HasSubstr("Claimed task 2"));
  for (const char* id : {"2", "3"})
    EXPECT_THAT(Agent::text_in(answers[id]),
                HasSubstr("(conflict): task 2 cannot be claimed: a2 owns it"));
}

TEST(Mcp, ACancelledCallEndsWithoutAnAnswerAndTheNextOneRuns) {
  Agent agent;
  agent.ask({"index"});
  agent.save(agent.session.prompt("walrus"));
  // The search waits for this importer, for longer than the test may take, unless it is cancelled.
  const std::optional<File> importer = take_lock(agent.store() + "/import.lock", {});
  Command server = agent.command({"mcp", "--timeout", "1h"});
  server.input_path = agent.path("requests");
  server.output_path = agent.path("answers");
  ASSERT_EQ(mkfifo(server.input_path.c_str(), 0600), 0);
  const int requests = open(server.input_path.c_str(), O_RDWR | O_CLOEXEC);
  const Process process(server);
  for (Json message : {Agent::handshake(), Agent::tool_call(1, "search", {{"query", "walrus"}}),
                       Json{{"method", "notifications/cancelled"}, {"params", {{"requestId", 1}}}},
                       Agent::tool_call(2, "board", Json::object())}) {
    message["jsonrpc"] = "2.0";
    const std::string line = message.dump() + "\n";
    EXPECT_EQ(::write(requests, line.data(), line.size()), line.size());
    sleep_ms(50);
  }
  close(requests);
  EXPECT_EQ(process.wait().status, 0);
  EXPECT_THAT(read_whole(server.output_path),
              ::testing::AllOf(HasSubstr(R"("id":2)"), Not(HasSubstr(R"("id":1)"))));
}

}  // namespace
}  // namespace annals::testing
