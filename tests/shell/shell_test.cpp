// The syntax as a whole is compared with shfmt by tests/oracles/shfmt_commands.py.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "shell/invocation.hpp"

namespace annals::testing {
namespace {

using ::testing::ElementsAre;

// "program argument…" for each, with "task " before a task.
std::vector<std::string> started_by(std::string_view line) {
  std::vector<std::string> started;
  for (shell::Invocation& one : shell::invocations(line)) {
    one.arguments.insert(one.arguments.begin(), one.program);
    started.push_back((one.is_task ? "task " : "") + join(one.arguments, " "));
  }
  return started;
}

std::string last_folder_of(std::string_view line) {
  return shell::invocations(line).back().folder.value_or("unknown");
}

TEST(Shell, WrappersAreSeenThrough) {
  for (const char* line :
       {"CI=1 pytest -x", "env -u HOME A=1 pytest -x", "time sudo -u app nice -n 5 pytest -x",
        "timeout -k 5 60s .venv/bin/pytest -x", "uv run --with pytest-cov pytest -x",
        "uv --directory api run python3 -m pytest -x", "npx -y -p tools pytest -x",
        "mise exec python@3.12 -- pytest -x", "pnpm --filter web exec pytest -x",
        "bash -lc 'A=1 pytest -x' >log 2>&1"})
    EXPECT_THAT(started_by(line), ElementsAre("pytest -x")) << line;
  EXPECT_THAT(started_by("mise run test:ci && npm run time -- -v"),
              ElementsAre("task test:ci", "task time -- -v"));
}

TEST(Shell, AWrapperWithNothingToStartIsTheProgram) {
  EXPECT_THAT(started_by("env | sort; uv add run; command -v go; python3 a.py -m x"),
              ElementsAre("env", "sort", "uv add run", "command -v go", "python3 a.py -m x"));
}

TEST(Shell, AHereDocumentIsTextAndWhatFollowsItIsNot) {
  const char* line = "cat <<'A' >one <<-B && ls\nrm $(x)\nA\n\t$(date)\n\tB\nmake";
  EXPECT_THAT(started_by(line), ElementsAre("cat", "ls", "date", "make"));
  const std::vector<shell::Redirection> found = shell::parse(line).commands.front().redirections;
  ASSERT_EQ(found.size(), 3);
  EXPECT_EQ(found[0].document.text, "rm $(x)\n");
  EXPECT_FALSE(found[0].document.expands);
  EXPECT_EQ(found[1].target.text, "one");
  EXPECT_EQ(found[2].document.text, "$(date)\n");
  EXPECT_TRUE(found[2].document.expands);
}

TEST(Shell, APipeNamesTheCommandThatFeedsIt) {
  const std::vector<shell::Command> commands = shell::parse("ls; echo $(id) | login -s").commands;
  ASSERT_EQ(commands.size(), 4);
  EXPECT_EQ(commands[3].piped_from, 2);
  EXPECT_EQ(commands[2].piped_from, std::nullopt);
  EXPECT_TRUE(commands[2].words[1].expands);
}

TEST(Shell, CdLastsAsLongAsItsShell) {
  EXPECT_EQ(last_folder_of("cd a/b && cd '../c d/' && ls"), "a/c d");
  EXPECT_EQ(last_folder_of("(cd a; ls); x=$(cd b; pwd); cd c | cat; ls"), "");
  EXPECT_EQ(last_folder_of("cd /srv; bash -c 'cd app; ls'"), "/srv/app");
  EXPECT_EQ(last_folder_of("cd; cd work; ls"), "~/work");
  for (const char* line : {"cd $DIR; cd a; ls", "cd -; ls", "cd ~/..; ls"})
    EXPECT_EQ(last_folder_of(line), "unknown") << line;
  EXPECT_EQ(last_folder_of("cd $DIR; cd /tmp; ls"), "/tmp");
}

TEST(Shell, AMistakeIsReportedAndCostsLittle) {
  for (const char* line : {"ls; echo 'open", "ls; fi", "ls ) ", "ls; if a; then b", "ls >"}) {
    EXPECT_FALSE(shell::parse(line).is_well_formed) << line;
    EXPECT_EQ(started_by(line).front(), "ls") << line;
  }
  for (const std::string_view opener : {"(", "$(", "${", "\"$(", "if ", "$((", "a=("}) {
    std::string deep;
    for (int count = 0; count < 100'000; ++count) deep += opener;
    EXPECT_FALSE(shell::parse(deep).is_well_formed) << opener;
  }
}

}  // namespace
}  // namespace annals::testing
