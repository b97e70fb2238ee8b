#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/sandbox.hpp"
#include "ops/operations.hpp"

namespace annals::testing {
namespace {

struct Install : ::testing::Test {
  Install() {
    const Output output =
        box.execute({{ANNALS_CMAKE, "--install", ANNALS_BUILD_DIR, "--prefix", box.path("usr")}});
    EXPECT_EQ(output.status, 0) << output.err;
    box.write("project/résumé.jsonl", "");
    make_private_folder(box.path("home"));
  }

  // Types the line, a tab and Enter into a real shell, in which annals prints its arguments.
  std::string completed(const std::string& shell, const std::string& line) {
    const Output output = box.execute(
        {{"python3", source_path("tests/release/press_tab.py"), shell, box.path("usr/share"), line},
         Environment(box.variables),
         box.project()});
    return std::string(trim(output.out)) + output.err;
  }

  Sandbox box;
};

TEST_F(Install, GivesAManPageWithEveryCommandAndFlag) {
  const Output page = box.execute(
      {{"groff", "-man", "-Tascii", "-ww", "-P-cbou", box.path("usr/share/man/man1/annals.1")},
       Environment(box.variables)});
  EXPECT_EQ(page.err, "");
  for (const ops::Operation* operation : ops::operations()) {
    EXPECT_THAT(page.out, HasSubstr(fmt::format("\n   annals {}\n", operation->name)));
    for (const ops::Parameter& parameter : operation->parameters())
      EXPECT_THAT(page.out, HasSubstr(parameter.as_typed()));
  }
  EXPECT_THAT(page.out, HasSubstr(R"($ annals task edit 42 --verify '')"));
}

TEST_F(Install, GivesCompletionsThatEachShellUses) {
  for (const std::string shell : {"bash", "zsh", "fish"}) {
    for (const auto& [typed, whole] :
         {std::pair("sea", "search"),
          {"--store task --json task cl", "--store task --json task claim"},
          {"task claim 3 --take", "task claim 3 --take-over"},
          {"search pool --all", "search pool --all-workspaces"},
          {"board import r", "board import résumé.jsonl"},
          {"export --out r", "export --out résumé.jsonl"},
          {"search --limit r", "search --limit r"}})
      EXPECT_EQ(completed(shell, typed), whole) << shell;
  }
}

}  // namespace
}  // namespace annals::testing
