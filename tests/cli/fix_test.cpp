#include "cli/shop.hpp"

namespace annals::testing {
namespace {

TEST(Fix, FindsTheLineThatNamesTheFaultInPythonsOutput) {
  Sandbox box;
  const std::string banner =
      "=== test session starts ===\n    except ValueError:\n>   assert price(1) == 2\n";
  box.save(box.log("s")
               .shell("pytest", banner + "E   NameError: name 'user_name' is not defined", true)
               .shell("pytest", banner + "FAILED t/a.py::test_price - assert 1 == 2", true)
               .shell("pytest", "ok"));
  EXPECT_THAT(
      box.ask({"fix", "NameError: name 'user_name' is not defined"}).each("fixes", "failed_seq"),
      ElementsAre("2"));
  EXPECT_THAT(box.ask({"fix", banner + "FAILED u/a.py::test_price - assert 3 == 2"})
                  .each("fixes", "failed_seq"),
              ElementsAre("4"));
  EXPECT_EQ(box.run({"fix", banner + "FAILED t/a.py::test_stock - assert 1 == 2"}).out, "");
}

TEST(Fix, IgnoresPathsAndNumbersAndNeedsASuccessOfTheSameCommand) {
  Sandbox box;
  box.save(
      box.log("fixed")
          .shell("make", "a/b.c:1: error: segment 0x7ffe12 overlaps region 12 on 10.0.0.1:80", true)
          .shell("make clean", "")
          .shell("make check", "no", true)
          .shell("make", "ok"));
  box.save(box.log("stuck")
               .at("2026-04-01T00:00:00Z")
               .shell("make", "error: the linker script is cursed", true)
               .shell("make clean", "ok"));
  const Output found = box.ask(
      {"fix", "Exit code 2\n/x/y.c:77: error: segment 0xdead00 overlaps region 9 on 10.9.9.9:443"});
  EXPECT_THAT(found.each("fixes", "commands"), ElementsAre(R"(["make clean"])"));
  EXPECT_THAT(box.ask({"fix", "overlaps", "region"}).each("fixes", "session"),
              ElementsAre("fixed"));
  EXPECT_EQ(box.run({"fix", "error: region overlaps segment"}).out, "");
  EXPECT_EQ(box.run({"fix", "error: the linker script is cursed"}).out, "");
}

TEST(Fix, TheHookKeepsToSpecificErrorsAndThisWorkspacesOwnLogs) {
  const auto fixing = [](ClaudeLog log, const char* error) {
    return log.shell("make", error, true).shell("make clean", "").shell("make", "ok");
  };
  Shop exporter;
  exporter.save(fixing(ClaudeLog("copied", "/placeholder"), "Error: the copied widget is unbound"));
  std::string exported = exporter.run({"export", "--all-workspaces"}).out;
  Shop shop;
  for (std::size_t at = 0; (at = exported.find("/placeholder")) != std::string::npos;)
    exported.replace(at, 12, shop.project());
  shop.ask({"index", shop.write("copy.jsonl", exported)});
  shop.save(fixing(ClaudeLog("other", "/other/project", "2026-01-01T00:00:00Z"),
                   "Error: the foreign widget is unbound"));
  shop.save(fixing(ClaudeLog("vague", shop.project(), "2026-02-01T00:00:00Z"),
                   "Exit code 1\nError: 2 tests failed"));
  EXPECT_THAT(shop.ask({"fix", "copied widget"}).each("fixes", "session"), ElementsAre("copied"));
  for (const char* error :
       {"Error: the copied widget is unbound", "Error: the foreign widget is unbound",
        "Exit code 1\nError: 2 tests failed"})
    EXPECT_EQ(shop.fail_with(error), "") << error;
}

}  // namespace
}  // namespace annals::testing
