// A call keeps its arguments and edits, from the log to `show` and through an export.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

using Json = nlohmann::json;

struct Calls : ::testing::Test {
  Json shown(const std::string& session, Words more = {}) {
    more.insert(more.begin(), {"show", session, "--full"});
    return Json::parse(box.ask(more).out)["events"];
  }

  Json call_of(std::string_view tool, const Json& arguments) {
    box.save(box.log("a").call("c", tool, arguments.dump()));
    return shown("a")[0];
  }

  Sandbox box;
};

TEST_F(Calls, KeepArgumentsOfEveryTypeAndDepth) {
  const Json arguments = Json::parse(R"({"query": "a\nb: c", "limit": 5, "exact": false,
      "ratio": 0.5, "none": null, "empty": "", "tags": ["x", 1, [], {}], "deep": {"in": {"it": "é"}}})");
  const Json call = call_of("mcp__docs__find", arguments);
  EXPECT_EQ(call["arguments"], arguments);
  EXPECT_EQ(call["edits"], Json::array());
}

TEST_F(Calls, AnEditIsRightWhenTheFilesLinesLookLikeArguments) {
  const Json call = call_of("Edit", {{"file_path", "/a.yml"},
                                     {"old_string", "x\nnew_string: y"},
                                     {"new_string", "old_string: z"}});
  EXPECT_EQ(call["edits"], Json::parse(R"([{"kind": "replace", "path": "/a.yml",
      "old": "x\nnew_string: y", "new": "old_string: z"}])"));
}

TEST_F(Calls, SeveralEditsInOneCallKeepTheirOrder) {
  const Json call = call_of("MultiEdit", Json::parse(R"({"file_path": "/a", "edits": [
      {"old_string": "1", "new_string": "2"}, {"old_string": "3", "new_string": ""}]})"));
  EXPECT_EQ(call["edits"],
            Json::parse(R"([{"kind": "replace", "path": "/a", "old": "1", "new": "2"},
      {"kind": "replace", "path": "/a", "old": "3", "new": ""}])"));
}

TEST_F(Calls, APatchGivesAnEditForEachHunkMoveAndDeletion) {
  const Json call{
      {"type", "custom_tool_call"},
      {"name", "apply_patch"},
      {"call_id", "c"},
      {"input",
       "*** Begin Patch\n*** Add File: new.txt\n+one\n+two\n"
       "*** Update File: old.txt\n*** Move to: moved.txt\n@@\n keep\n-a\n+b\n@@ def f\n-c\n"
       "*** Delete File: gone.txt\n*** End Patch"}};
  const auto line = [](const char* type, const Json& payload) {
    return Json{{"timestamp", "2026-03-14T09:00:00Z"}, {"type", type}, {"payload", payload}}
               .dump() +
           "\n";
  };
  box.write(
      "home/.codex/sessions/rollout-1.jsonl",
      line("session_meta", {{"id", "x"}, {"cwd", box.project()}}) + line("response_item", call));
  const Json edits = shown("x")[0]["edits"];
  Words outline;
  for (const Json& edit : edits) {
    outline.push_back(fmt::format("{} {} [{}] [{}] {}", edit.value("kind", ""),
                                  edit.value("path", ""), edit.value("old", ""),
                                  edit.value("new", ""), edit.value("moved_to", "")));
  }
  EXPECT_THAT(outline, ElementsAre("write new.txt [] [one\ntwo\n] ", "move old.txt [] [] moved.txt",
                                   "replace moved.txt [keep\na\n] [keep\nb\n] ",
                                   "replace moved.txt [c\n] [] ", "remove gone.txt [] [] "));
}

TEST_F(Calls, RedactionCoversValuesAndNamesAndLeavesTheirNeighboursWhole) {
  box.configure("[[redact.rules]]\npattern = 'walrus[0-9]+'\n");
  const Json call = call_of("Edit", {{"file_path", "/walrus1/a"},
                                     {"new_string", "before\nDB_PASSWORD=zyx4wv9\nafter"},
                                     {"old_string", "plain"},
                                     {"walrus2", {"walrus3", "kept"}}});
  EXPECT_THAT(call.dump() + box.store_contents(),
              Not(::testing::ContainsRegex("walrus[123]|zyx4wv9")));
  EXPECT_EQ(call["edits"][0]["old"], "plain");
  EXPECT_THAT(call["edits"][0]["new"].get<std::string>(),
              ::testing::MatchesRegex("before\nDB_PASSWORD=.redacted:[a-z-]+.\nafter"));
  EXPECT_THAT(call["arguments"].dump(), HasSubstr(R"(]","kept"])"));
}

TEST_F(Calls, ASecretIsKnownByTheNameOfTheListOrObjectThatHoldsIt) {
  const Json call = call_of("mcp__vault__put", Json::parse(R"({
      "api_keys": ["Zq8hunter7Xqabc123", "Zq8hunter8Xqabc123"], "auth": ["bob", "Zq8hunterGXq"],
      "headers": [["Authorization", "Zq8hunterFXqabcdef12"], ["Accept", "text/html"]],
      "keys": ["Enter", "Tab"], "password": {"type": "string", "value": "Zq8hunter3Xq"},
      "passwords": ["Zq8hunter5Xq", "Zq8hunter6Xq"], "zone": "kept"})"));
  EXPECT_THAT(call.dump() + box.store_contents(), Not(HasSubstr("Zq8hunter")));
  const Json& arguments = call["arguments"];
  EXPECT_EQ(arguments["headers"][1], Json::array({"Accept", "text/html"}));
  EXPECT_EQ(arguments["keys"], Json::array({"Enter", "Tab"}));
  EXPECT_EQ(arguments["password"]["type"], "string");
  EXPECT_EQ(arguments["zone"], "kept");
}

TEST_F(Calls, AKeyThatNeverEndsTakesOnlyItsOwnValue) {
  const Json call =
      call_of("Edit", {{"file_path", "/a"},
                       {"new_string",
                        "-----BEGIN RSA PRIVATE "
                        "KEY-----\nMIIEowIBAAKCAQEA7Zq8hunterXq3vK9pLm4Tz8Rb2Wc5Yd6Nf1Gh0Js"},
                       {"old_string", "removed key"},
                       {"replace_all", false}});
  EXPECT_THAT(call.dump(), Not(HasSubstr("Zq8hunter")));
  EXPECT_EQ(call["edits"][0]["old"], "removed key");
  EXPECT_EQ(call["arguments"]["replace_all"], false);
}

TEST_F(Calls, ThatHaveOnlyEditsAreSearchedByThem) {
  box.ask({"index", box.write("own.jsonl", R"({"annals":1,"kind":"session","host":"bot","id":"b"}
{"kind":"tool_call","edits":[{"path":"a.py","old":"giraffe","new":"okapi"}]}
)")});
  EXPECT_THAT(box.find({"okapi", "--all-workspaces"}), ElementsAre("b:1"));
}

TEST_F(Calls, ALaterRuleReachesStoredArguments) {
  call_of("Write", {{"file_path", "/a"}, {"content", "a walrus1 b"}, {"walrus2", 1}});
  box.configure("[[redact.rules]]\npattern = 'walrus[0-9]+'\n");
  box.ask({"redact", "--yes"});
  const Json call = shown("a")[0];
  EXPECT_THAT(call.dump() + box.store_contents(), Not(::testing::ContainsRegex("walrus[12]")));
  EXPECT_THAT(call["edits"][0]["new"].get<std::string>(),
              ::testing::MatchesRegex("a .redacted:[a-z-]+. b"));
}

TEST_F(Calls, SurviveAnExportAndItsImport) {
  box.save(box.log("a")
               .call("1", "Edit", R"({"file_path":"/a","old_string":"1","new_string":"2\n"})")
               .call("2", "Write", R"({"file_path":"/b","content":""})")
               .call("3", "Other", R"({"n":[1,{"m":true}]})"));
  const Json before = shown("a");
  box.ask({"export", "--out", box.path("all.jsonl")});
  remove_tree(box.path("home/.claude"));
  box.ask({"index", box.path("all.jsonl"), "--store", box.path("other")});
  EXPECT_EQ(shown("a", {"--store", box.path("other")}), before);
}

}  // namespace
}  // namespace annals::testing
