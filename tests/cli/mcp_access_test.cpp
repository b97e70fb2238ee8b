// Over MCP, other projects are out of reach and go unmentioned.
#include <filesystem>

#include "cli/agent.hpp"

namespace annals::testing {
namespace {

struct McpAccess : ::testing::Test, Agent {
  McpAccess() {
    git(project(), {"init", "-q"});
    write("clients/acme/plan.js", "");
    save(elsewhere);
  }

  std::string search_in(const std::string& workspace) {
    return use("search", {{"query", "merger"}, {"workspace", workspace}});
  }

  std::string other = path("clients/acme");
  ClaudeLog elsewhere = ClaudeLog("0123456789abcdef-acme", other).prompt("ocelot merger");
};

TEST_F(McpAccess, NoToolReadsOrWritesAnotherProject) {
  std::filesystem::create_directory_symlink(other, path("project/link"));
  for (const auto& [tool, given] :
       std::map<std::string, Json>{{"search", {{"query", "ocelot"}}},
                                   {"expand", {{"session", "0123"}}},
                                   {"outline", {{"session", "0123"}}},
                                   {"why", {{"path", "plan.js"}}},
                                   {"fix", {{"error", "Error: no merger"}}},
                                   {"profile", {{"run", "0123"}}},
                                   {"query", {{"text", "MATCH (p:Prompt) RETURN p.text"}}},
                                   {"affected", Json::object()},
                                   {"board", Json::object()},
                                   {"task", {{"action", "add"}, {"title", "t"}}},
                                   {"fact", {{"text", "t"}}}}) {
    for (const std::string& workspace :
         {other, std::string("link"), std::string("../clients/acme")}) {
      Json arguments = given;
      arguments["workspace"] = workspace;
      EXPECT_THAT(use(tool, arguments), HasSubstr("error (refused)")) << tool;
    }
  }
  EXPECT_EQ(search_in(other), search_in(path("clients/nobody")));
  EXPECT_THAT(use("why", {{"path", other + "/plan.js"}}), HasSubstr("error (refused)"));
  EXPECT_THAT(use("search", {{"query", "merger"}, {"all_workspaces", true}}),
              HasSubstr("takes no"));
  write("project/src/a.js", "");
  EXPECT_THAT(search_in("src"), HasSubstr("No hits"));
  git(other, {"init", "-q"});
  write("clients/acme/plan.test.js", "");
  folder = root();
  EXPECT_THAT(use("affected", Json::object()), Not(HasSubstr("acme")));
  EXPECT_THAT(search_in(other), HasSubstr("error (refused)"));
}

TEST_F(McpAccess, OnlyTheUsersOwnSettingsAllowMore) {
  write("project/annals.toml", "mcp.allow = ['/']");
  EXPECT_THAT(search_in(other), Not(HasSubstr("ocelot")));
  remove_tree(path("project/annals.toml"));
  configure("mcp.allow = ['" + path("clients/ac") + "']");
  EXPECT_THAT(search_in(other), Not(HasSubstr("ocelot")));
  configure("mcp.allow = ['" + path("clients") + "']");
  EXPECT_THAT(search_in(other), HasSubstr("ocelot"));
}

TEST_F(McpAccess, NoAnswerDependsOnOtherProjects) {
  save(ClaudeLog("0123456789abcdef-own", project()).at("2026-04-01T00:00:00Z").prompt("walrus"));
  std::string errand = ClaudeLog(elsewhere.id(), project()).prompt("errand").text();
  errand.insert(1, R"("agentId":"helper","isSidechain":true,)");
  errand.insert(errand.find(R"("uuid":")") + 8, "helper");
  write("home/.claude/projects/p/" + elsewhere.id() + "/subagents/agent-helper.jsonl", errand);
  write("home/.claude/projects/acme/broken.jsonl",
        ClaudeLog("broken", other).prompt("x").raw("{oops").prompt("y").text());

  std::string said = use("search", {{"query", "ocelot"}});
  said += use("search", {{"query", "walrus"}});
  said += use("expand", {{"session", "helper"}});
  said += use("expand", {{"session", "nothing"}});
  said += use("why", {{"path", "a.js"}});
  said += use("fix", {{"error", "Error: no merger"}});
  said += use("task", {{"id", 7}});
  EXPECT_THAT(said, ::testing::AllOf(HasSubstr("01234567 #1"), HasSubstr("errand")));
  for (const char* mention : {"acme", "other workspace", "all-workspaces"})
    EXPECT_THAT(said, Not(HasSubstr(mention)));
  EXPECT_THAT(run({"show", "helper"}).out, HasSubstr("acme"));
}

}  // namespace
}  // namespace annals::testing
