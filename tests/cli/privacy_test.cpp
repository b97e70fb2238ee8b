// Redaction, forgetting and export, from the log to every output and every byte of the store.
#include <fmt/core.h>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "cli/sandbox.hpp"

namespace annals::testing {
namespace {

bool mentions(const std::string& haystack, std::string_view word) {
  return contains(to_lower(haystack), to_lower(word));
}

TEST(Privacy, NoPlantedSecretReachesAnyOutputOrTheStore) {
  Sandbox box;
  const std::string core =
      "q7Zx9Kw2Vb5Nm8Lp";  // In every secret, so that a part of one is caught too.
  const std::string token = "ghp" + ("_" + core + core + "abcd");
  const Words secrets{token,
                      "sk" + ("-ant-api03-" + core + core),
                      "postgres://app:" + core + "@db/shop",
                      "export DB_PASSWORD=" + core,
                      R"({"apiKey": ")" + core + "\"}",
                      "Authorization: Bearer " + core + core,
                      "数据库密码是" + core,
                      "-----BEGIN RSA PRIVATE" + (" KEY-----\n" + core)};
  const Words harmless{"9fceb02d0ae598e95dc970b74767f19372d61af8",
                       "123e4567-e89b-12d3-a456-426614174000",
                       "/srv/MyApp2/src/HTTP2Client/RequestHandlerFactory.ts",
                       "tokenizer = load_tokenizer()",
                       "PASSWORD=$DATABASE_PASSWORD",
                       "AbstractSingletonProxyFactoryBean2Impl",
                       std::string("sha512-v2kDEe57lecTulaDIuNTPy3Ry4gLGJ6Z1O3vE1krgXZNrsQ+") +
                           "LFTGHVxVjcXPs17LhbZVGedAJv8XZ1tvj5FvSg=="};
  ClaudeLog log("a", box.path("work " + token));
  // The first prompt is cut for a title, and here the cut would fall inside the token.
  log.prompt(std::string(75, 'x') + " " + token);
  for (const std::string& text : secrets) log.prompt(text).reply(text).shell(text, text);
  for (const std::string& text : harmless) log.reply(text);
  log.call("open", "Edit",
           fmt::format(R"({{"file_path":"/x/{}","env":{{"client_secret":"{}"}}}})", token, core))
      .raw(fmt::format(R"({{"type":"custom-title","customTitle":"{}","sessionId":"a"}})", token))
      .raw(fmt::format(R"({{"type":"{}"}})", token))
      .raw("{broken " + token);
  box.write("home/.claude/projects/" + token + "/a.jsonl", log.text());

  std::string outputs;
  for (Words words : {Words{"index"},
                      {"sessions"},
                      {"show", "a"},
                      {"show", "a", "--outline"},
                      {"export"},
                      {"doctor"},
                      {"workspace", "list"},
                      {"search", "redacted", "--per-session=0", "--limit=99"}}) {
    for (const char* flag : {"--all-workspaces", "--json"}) {
      words.emplace_back(flag);
      const Output output = box.run(words);
      EXPECT_EQ(output.status, 0) << words[0];
      outputs += output.out + output.err;
    }
  }
  EXPECT_FALSE(mentions(outputs, core.substr(0, 8)));
  EXPECT_FALSE(mentions(box.store_contents(), core.substr(0, 8)));
  EXPECT_THAT(box.find({core, "--all-workspaces"}), IsEmpty());
  for (const std::string& text : harmless) {
    EXPECT_THAT(box.find({"--literal", text, "--all-workspaces"}), SizeIs(1)) << text;
  }
}

TEST(Privacy, RedactAppliesNewerRulesToWhatIsStored) {
  Sandbox box;
  box.save(box.log("a").prompt("ticket zq48151623 is open").shell("open zq48151623", "kept"));
  box.ask({"index"});
  ASSERT_TRUE(mentions(box.store_contents({"zq48151623"}), "48151623"));
  box.configure("[[redact.rules]]\nkind = 'ticket'\npattern = 'zq[0-9]+'\n");
  EXPECT_EQ(box.ask({"doctor"})["sessions_under_old_rules"], "1");
  EXPECT_EQ(box.ask({"redact", "--dry-run"})["events"], "2");
  EXPECT_EQ(box.run({"redact", "--json"}).error_code(), "refused");

  EXPECT_EQ(box.ask({"redact", "--yes"})["events"], "2");
  EXPECT_FALSE(mentions(box.store_contents({"zq48151623"}), "48151623"));
  EXPECT_THAT(box.ask({"search", "ticket is open"}).each("hits", "snippet"),
              ::testing::Contains("ticket [redacted:ticket] is open"));
  EXPECT_EQ(box.ask({"doctor"})["sessions_under_old_rules"], "0");
}

TEST(Privacy, ARepositorysRulesTouchOnlyItsOwnSessions) {
  Sandbox box;
  box.write("project/annals.toml", "[[redact.rules]]\npattern = 'walrus'\n");
  box.save(box.log("own").prompt("walrus"));
  box.save(ClaudeLog("other", "/elsewhere").prompt("walrus"));
  EXPECT_THAT(box.find({"walrus", "--all-workspaces"}), ElementsAre("other:1"));

  box.write("project/annals.toml", "[redact]\nexceptions = ['.*']\n");
  EXPECT_THAT(box.run({"sessions"}).err,
              HasSubstr("annals.toml:2: redact.exceptions is an unknown key"));
}

TEST(Forget, LeavesNoWordInTheStoreGivesSpaceBackAndIsNotUndone) {
  Sandbox box;
  box.save(box.log("kept").prompt("narwhal stays"));
  ClaudeLog log =
      box.log("doomed").prompt("zyxwalrus").call("open", "Read", R"({"file_path":"zyxfile"})");
  box.save(
      log.raw(R"({"type":"custom-title","customTitle":"zyxtitle"})").raw(R"({"type":"zyxtype"})"));
  box.write(
      "home/.claude/projects/p/doomed/subagents/agent-b1.jsonl",
      R"({"type":"user","uuid":"u","sessionId":"doomed","agentId":"b1","isSidechain":true,"cwd":)" +
          json_string(box.project()) + R"(,"message":{"role":"user","content":"zyxchild"}})" +
          "\n");
  box.ask({"index"});
  for (int i = 0; i < 4000; ++i) log.reply(fmt::format("zyx{0} {1:x} {0}", i, hash_number(i)));
  box.save(log);
  box.write("home/.local/share/annals/cache/cursor", "zyxcached");
  const std::int64_t size_before =
      parse_integer(box.ask({"doctor"}).json["store"]["bytes"].to_json()).value_or(0);

  EXPECT_THAT(box.ask({"forget", "doom", "--dry-run"}).each("sessions", "id"),
              ElementsAre("doomed", "b1"));
  EXPECT_EQ(box.run({"forget", "doom", "--json"}).error_code(), "refused");
  EXPECT_THAT(box.run_on_terminal({"forget", "doom"}, "n\n").out, HasSubstr("nothing was changed"));
  ASSERT_TRUE(mentions(box.store_contents({"zyxwalrus", "zyxchild", "zyxprivate"}), "zyx"));
  EXPECT_THAT(box.run_on_terminal({"forget", "doom"}, "y\n").out, HasSubstr("Forgot 2 sessions"));
  EXPECT_FALSE(mentions(box.store_contents({"zyxwalrus", "zyxchild", "zyxprivate"}), "zyx"));
  EXPECT_LT(box.ask({"doctor"}).json["store"]["bytes"].integer(), size_before / 3);

  box.save(log.prompt("zyxlater"));
  box.ask({"index", box.write("copy.jsonl", log.text())});
  EXPECT_THAT(box.ask({"sessions"}).each("sessions", "id"), ElementsAre("kept"));
  EXPECT_FALSE(mentions(box.store_contents({"zyxwalrus", "zyxchild", "zyxprivate"}), "zyx"));
  EXPECT_THAT(box.find({"narwhal"}), ElementsAre("kept:1"));
}

TEST(Forget, AForkKeepsWhatItSharedWithItsParent) {
  Sandbox box;
  ClaudeLog parent = box.log("parent").prompt("walrus").reply("shared");
  const ClaudeLog fork = parent.fork("fork").at("2026-04-01").prompt("own");
  const Words paths{box.save(parent.prompt("zyxprivate")), box.save(fork)};
  box.ask({"index"});
  for (const std::string& path : paths) remove_tree(path);

  box.ask({"forget", "parent", "--yes"});
  EXPECT_THAT(box.ask({"show", "fork"}).each("events", "text"),
              ElementsAre("walrus", "shared", "own"));
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("fork:1"));
  EXPECT_THAT(box.ask({"sessions"}).each("sessions", "tokens"),
              ElementsAre(HasSubstr("\"input\":10")));
  EXPECT_FALSE(mentions(box.store_contents({"zyxwalrus", "zyxchild", "zyxprivate"}), "zyx"));
}

TEST(Forget, ByDateOrByWorkspace) {
  Sandbox box;
  ClaudeLog old = box.log("old").at("2026-01-05").prompt("ancient");
  box.save(old);
  box.save(box.log("new").prompt("recent"));
  box.save(ClaudeLog("other", "/zyxclient", "2026-01-05").prompt("elsewhere"));
  EXPECT_EQ(box.run({"forget", "--yes"}).status, 2);
  EXPECT_EQ(box.run({"forget", "--yes", "--all-workspaces"}).status, 2);
  EXPECT_THAT(box.ask({"forget", "--before", "2026-02-01", "--yes"}).each("sessions", "id"),
              ElementsAre("old"));
  EXPECT_THAT(box.ask({"forget", "--workspace", "/zyxclient", "--yes"}).each("sessions", "id"),
              ElementsAre("other"));
  EXPECT_FALSE(mentions(box.store_contents({"zyxwalrus", "zyxchild", "zyxprivate"}), "zyx"));

  box.save(old.at("2026-05-01").prompt("resumed"));
  EXPECT_THAT(box.ask({"show", "old"}).each("events", "text"), ElementsAre("resumed"));
}

TEST(Privacy, AnExcludedWorkspaceStaysOutUntilTheSettingGoes) {
  Sandbox box;
  box.configure("index.exclude = ['/zyxclients/*']");
  ClaudeLog log = ClaudeLog("private", "/zyxclients/one/src").prompt("zyxwalrus");
  box.save(log);
  box.ask({"index"});
  box.save(log.prompt("zyxmore"));
  EXPECT_EQ(box.ask({"sessions", "--all-workspaces"})["total"], "0");
  EXPECT_FALSE(mentions(box.store_contents({"zyxwalrus", "zyxchild", "zyxprivate"}), "zyx"));
  box.configure("");
  EXPECT_THAT(box.ask({"sessions", "--all-workspaces"}).each("sessions", "prompts"),
              ElementsAre("2"));
}

TEST(Export, MasksTheUserNameInHomePaths) {
  Sandbox box;
  box.save(ClaudeLog("a", "/home/zyxname/shop")
               .call("r", "Read", R"({"file_path":"/Users/zyxname/a.ts"})"));
  EXPECT_EQ(box.ask({"export", "--all-workspaces", "--out", "out.jsonl"})["events"], "1");
  const std::string exported = read_whole(box.project() + "/out.jsonl");
  EXPECT_THAT(exported, HasSubstr("/Users/user/a.ts"));
  EXPECT_THAT(exported, Not(HasSubstr("zyxname")));
  EXPECT_EQ(box.run({"export", "--all-workspaces"}).out, exported);
  EXPECT_EQ(box.run({"export"}).out, "");
}

}  // namespace
}  // namespace annals::testing
