// What holds for every command: flags, errors, settings, the store and the demo.
#include <sys/stat.h>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "cli/sandbox.hpp"
#include "ops/operations.hpp"

namespace annals::testing {
namespace {

TEST(Program, EveryCommandsHelpOpensWithExamples) {
  Sandbox box;
  for (const ops::Operation* operation : ops::operations()) {
    const std::vector<std::string_view> name = split(operation->name, ' ');
    Words words(name.begin(), name.end());
    words.emplace_back("--help");
    EXPECT_THAT(box.run(words).out,
                ::testing::StartsWith("Examples\n  annals " + std::string(operation->name)));
    EXPECT_THAT(box.run({"--help"}).out, HasSubstr(operation->summary));
  }
  EXPECT_FALSE(exists(box.store()));
}

TEST(Program, AMistakeExitsWithTwoAndSaysWhatWasMeant) {
  Sandbox box;
  const std::vector<std::pair<Words, std::string>> cases{
      {{"serach", "x"}, "did you mean \"annals search\"?"},
      {{"search", "x", "--limt", "3"}, "did you mean --limit?"},
      {{"search", "x", "--lim", "3"}, "did you mean --limit?"},
      {{"search", "x", "--limit"}, "--limit needs a value"},
      {{"search", "x", "--limit", "many"}, "--limit takes a whole number"},
      {{"search", "x", "--since", "03/04/2026"}, "--since takes a time"},
      {{"search", "x", "--literal", "--regex"}, "cannot be used together"},
      {{"search", "x", "--host", "nope"}, "the hosts are: aider"},
      {{"blame"}, "PATH is missing"},
      {{"search"}, "the query is empty"},
      {{"search", ""}, "the query is empty"},
      {{"doctor", "extra"}, "was not expected"},
      {{"workspace", "move"}, "annals workspace list | merge"}};
  for (auto [words, message] : cases) {
    const Output output = box.run(words);
    EXPECT_EQ(output.status, 2) << message;
    EXPECT_EQ(output.out, "");
    EXPECT_THAT(output.err, HasSubstr(message));
    words.insert(words.begin(), "--json");
    EXPECT_EQ(box.run(words).error_code(), "usage");
  }
}

TEST(Program, AWrongSettingIsNamedWithItsLine) {
  Sandbox box;
  for (const auto& [toml, message] :
       {std::pair("[index]\nexclud = []", "config.toml:2: index.exclud is an unknown key"),
        {"[index]\nexclude = '/x'", "index.exclude must be a list"},
        {"[[redact.rules]]\npattern = ''", "needs a pattern"},
        {"[[redact.rules]]\npattern = '('", "redact.rules.pattern has a bad regular"},
        {"store = {", "config.toml:1:"}}) {
    box.configure(toml);
    const Output output = box.run({"sessions"});
    EXPECT_EQ(output.status, 1);
    EXPECT_THAT(output.err, HasSubstr(message));
  }
  box.configure("\xEF\xBB\xBF[store]\r\ncache_mb = 4\r\n");
  EXPECT_EQ(box.run({"sessions"}).status, 0);
}

TEST(Store, IsPrivateAndPlacedByFlagThenEnvironment) {
  Sandbox box;
  const auto store_path = [&](const Words& words) {
    return std::string(box.ask(words).json["store"]["path"].text());
  };
  EXPECT_EQ(store_path({"doctor"}), box.store());
  struct stat status{};
  stat(box.store().c_str(), &status);
  EXPECT_EQ(status.st_mode & 0777, 0700U);
  box.variables.push_back("XDG_DATA_HOME=" + box.path("data"));
  EXPECT_EQ(store_path({"doctor"}), box.path("data/annals"));
  box.variables.push_back("ANNALS_HOME=" + box.path("named"));
  EXPECT_EQ(store_path({"doctor"}), box.path("named"));
  EXPECT_EQ(store_path({"--store", box.path("flag"), "doctor"}), box.path("flag"));
}

TEST(Store, OneThatCannotBeWrittenStillAnswers) {
  Sandbox box;
  box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  box.save(box.log("b").prompt("walrus"));
  box.execute({{"chmod", "-R", "a-w", box.store()}});
  const Output found = box.run_unprivileged({"search", "walrus", "--json"});
  EXPECT_THAT(found.each("hits", "session"), ElementsAre("a"));
  EXPECT_EQ(found["complete"], "false");
  EXPECT_EQ(box.run_unprivileged({"index", "--json"}).error_code(), "read_only");
  box.execute({{"chmod", "-R", "u+w", box.store()}});
}

TEST(Store, DoctorFindsADamagedBlock) {
  Sandbox box;
  const std::string log = box.save(box.log("a").prompt("walrus"));
  box.ask({"index"});
  remove_tree(log);
  history::Store(box.store(), {})
      .db()
      .execute("UPDATE block_bodies SET body = substr(body, 1, 20)");
  const Output checkup = box.run({"doctor", "--json"});
  EXPECT_EQ(checkup.status, 1);
  EXPECT_EQ(checkup["ok"], "false");
  EXPECT_EQ(box.run({"show", "a", "--json"}).error_code(), "damaged");
}

TEST(Program, TakesAPathFromHomeThatNoShellHasExpanded) {
  Sandbox box;
  const std::string edited = json_string(box.path("home/app/pool.js"));
  box.write(
      "home/saved/a.jsonl",
      box.log("a").prompt("walrus").call("r", "Read", "{\"file_path\":" + edited + "}").text());
  box.ask({"index", "~/saved"});
  EXPECT_EQ(box.find({"pool", "--file", "~/app/pool.js"}), Words{"a:2"});

  box.write("home/app/pool.js", "");
  box.write("home/app/pool.test.js", "import './pool'");
  box.folder = box.path("home/app");
  box.git(box.folder, {"init", "-q"});
  const Output plan = box.ask({"affected", "--changed", "~/app/pool.js"});
  EXPECT_EQ(plan.json["tests"].to_json(), R"(["pool.test.js"])");
  box.write("home/plan.json", plan.out);
  EXPECT_EQ(box.ask({"affected", "--changed", "pool.js", "--plan", "~/plan.json"}).out, plan.out);
}

TEST(Demo, FindsTheStoryInEachHostAndLeavesHomeAlone) {
  Sandbox box;
  box.save(box.log("mine").prompt("connection pool"));
  box.configure("not even TOML");
  const Output found = box.ask({"--demo", "search", "connection pool"});
  for (const char* host : {"claude", "codex", "dsh"})
    EXPECT_THAT(found.each("hits", "host"), ::testing::Contains(host));
  EXPECT_THAT(found.each("hits", "session"), Not(::testing::Contains("mine")));
  EXPECT_FALSE(exists(box.store()));
}

}  // namespace
}  // namespace annals::testing
