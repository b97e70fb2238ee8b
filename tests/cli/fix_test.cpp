#include "base/text.hpp"
#include "cli/shop.hpp"
#include "history/store/store.hpp"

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

TEST(Fix, IgnoresPathsAndNumbersAndSaysWhereAnErrorWithNoFixWasSeen) {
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
  const Output stuck = box.ask({"fix", "error: the linker script is cursed"});
  EXPECT_THAT(stuck.each("fixes", "session"), ElementsAre());
  EXPECT_THAT(stuck.each("seen", "session"), ElementsAre("stuck"));
}

constexpr const char* tax_failure =
    "--- FAIL: TestTax (0.00s)\n    tax_test.go:9: levy is 3, want 4\nFAIL\nFAIL\tshop/tax\t0.1s";
constexpr const char* tax_error = "tax_test.go:12: levy is 5, want 6";

void edit(ClaudeLog& log, const std::string& path, const char* before, const char* after) {
  const std::string id = "edit-" + std::to_string(log.text().size());
  log.call(id, "Edit",
           Json{{"file_path", path}, {"old_string", before}, {"new_string", after}}.dump())
      .result(id, "ok");
}

TEST(Fix, ALineThatWasMovedIsShownBesideOtherChanges) {
  Sandbox box;
  ClaudeLog log = box.log("s");
  log.shell("go test ./...", tax_failure, true);
  edit(log, box.project() + "/tax.go", "round()\nadd()\nlevy()\n\n\nkept()\nrate = 3",
       "add()\nlevy()\nround()\n  kept()\n\n\nrate = 4");
  box.save(log.shell("go test ./...", "ok  \tshop/tax\t0.1s"));
  const std::string shown = box.run({"fix", "--", tax_failure}).out;
  EXPECT_THAT(shown, AllOf(HasSubstr("+ round()"), HasSubstr("+ rate = 4")));
  EXPECT_THAT(shown, Not(HasSubstr("kept()")));
}

TEST(Fix, AFailureBehindAPipeIsShownWithItsEditAndDiagnosis) {
  Sandbox box;
  ClaudeLog log = box.log("s");
  log.shell("go test ./... 2>&1 | tail -5", tax_failure)
      .reply("Let me look.")
      .shell("git diff | head; grep -n levy tax.go", "3: levy = 3")
      .reply("It fails because the levy is last year's.");
  edit(log, box.project() + "/tax.go", "// Rates\nlevy = 3", "// Rates\nlevy = 4");
  box.save(log.shell("go vet ./... && go test ./...", "ok  \tshop/tax\t0.1s"));

  const Output found = box.ask({"fix", tax_error});
  EXPECT_EQ(found["matched"], tax_error);
  EXPECT_THAT(found.each("fixes", "diagnosis"), ElementsAre(HasSubstr("last year's")));
  EXPECT_THAT(found.each("fixes", "commands"), ElementsAre("[]"));
  EXPECT_THAT(found.each("fixes", "edits"), ElementsAre(HasSubstr(R"("path":"tax.go")")));
  EXPECT_THAT(box.run({"fix", tax_error}).out,
              ::testing::AllOf(HasSubstr("- levy = 3\n"), HasSubstr("+ levy = 4\n"),
                               Not(HasSubstr("Rates"))));
}

TEST(Fix, OnlyARunThatWouldHaveHadTheErrorIsAPass) {
  const auto is_pass = [](const char* command, const char* output) {
    Sandbox box;
    box.save(box.log("s").shell("go test ./...", tax_failure, true).shell(command, output));
    return !box.ask({"fix", tax_error}).each("fixes", "session").empty();
  };
  EXPECT_TRUE(is_pass("go test ./tax -run TestTax", "ok"));
  EXPECT_TRUE(is_pass("go test ./tax/...", "ok"));
  EXPECT_TRUE(is_pass("make test | tail -1", "ok"));
  EXPECT_FALSE(is_pass("go test ./tax -run TestStock", "ok"));
  EXPECT_FALSE(is_pass("go test ./stock", "ok"));
  EXPECT_FALSE(is_pass("go build ./...", ""));
  EXPECT_FALSE(is_pass("go test ./... | tail -1", "FAIL"));
  EXPECT_FALSE(is_pass("go test ./... | head -1", "ok  \tshop/stock"));
  EXPECT_FALSE(is_pass("go test ./...", "Command running in background with ID: b1"));
  EXPECT_FALSE(is_pass("git stash && go test ./...; git stash pop", "ok"));
}

TEST(Fix, EditsAreNoPartOfItOnceUndoneOrAfterTheErrorWasGone) {
  Sandbox box;
  ClaudeLog log = box.log("s");
  log.shell("npm run test", "npm error Missing script: test", true)
      .shell("cd web && npm run test | tail", "● cart › adds\n TypeError: sum is not a function");
  edit(log, box.project() + "/wrong.js", "one", "two");
  edit(log, box.project() + "/wrong.js", "two", "one");
  edit(log, box.project() + "/cart.js", "sum(", "total(");
  box.save(log.shell("npm run test", "3 passed"));
  const Output missing = box.ask({"fix", "Missing script: test"});
  EXPECT_THAT(missing.each("fixes", "files"), ElementsAre("[]"));
  EXPECT_THAT(missing.each("fixes", "commands"), ElementsAre(HasSubstr("cd web")));
  EXPECT_THAT(box.ask({"fix", "sum is not a function"}).each("fixes", "files"),
              ElementsAre(R"(["cart.js"])"));
}

TEST(Fix, AFailureInAFileThatWasOnlyPrintedIsNone) {
  Sandbox box;
  box.save(box.log("s").shell("cat ci.log", tax_failure).shell("cat ci.log", "ok"));
  EXPECT_EQ(box.run({"fix", tax_error}).out, "");
}

TEST(Fix, ThePassingCommandIsPartOfTheFixWhereItDiffers) {
  for (const std::string command : {"PGPORT=5433 npm test", "docker start db && npm test"}) {
    Sandbox box;
    box.save(box.log("s")
                 .shell("npm test", "Error: connect ECONNREFUSED 127.0.0.1:5432", true)
                 .shell(command, "12 passed"));
    EXPECT_THAT(box.ask({"fix", "connect ECONNREFUSED"}).each("fixes", "commands"),
                ElementsAre(HasSubstr(command)));
  }
}

TEST(Fix, EachOfALintersErrorsGetsItsOwnEditAndTheRunnersLineGetsNone) {
  const std::string runner = "Exit code 1\n[vet] ERROR task failed\n";
  const std::string unused = "a.go:7:2: \"sort\" imported and not used\n";
  Shop shop;
  ClaudeLog log = shop.log("old");
  log.shell("mise run lint", runner + unused + "b.go:3:9: undefined: Cart.Total", true);
  edit(log, shop.project() + "/a.go", "\"sort\"", "");
  edit(log, shop.project() + "/b.go", "Cart.Total", "Cart.Sum");
  shop.save(log.shell("mise run lint", "0 issues."));

  EXPECT_THAT(shop.ask({"fix", runner + unused}).each("fixes", "files"),
              ElementsAre(R"(["a.go"])"));
  EXPECT_EQ(shop.run({"fix", "[vet] ERROR task failed"}).out, "");
  EXPECT_EQ(shop.run({"fix", "z.go:1:1: undefined: Cart"}).out, "");
  EXPECT_EQ(shop.fail_with(runner + "z.go:3:9: undefined: Stock"), "");

  const auto after = [&](const char* command) {
    return shop.hook("PostToolUse", {{"tool_name", "Bash"},
                                     {"tool_use_id", command},
                                     {"tool_input", {{"command", command}}},
                                     {"tool_response", {{"stdout", unused}}}});
  };
  EXPECT_EQ(after("cat lint.log"), "");
  EXPECT_THAT(
      after("go vet ./... | tail"),
      ::testing::AllOf(HasSubstr("edited a.go"), Not(HasSubstr("b.go")), Not(HasSubstr("sort"))));
}

TEST(Fix, AnErrorAboutAnotherFileCodeOrSymbolIsAnotherError) {
  const std::vector<std::pair<const char*, const char*>> forms{
      {"a.c:1:10: fatal error: {}/api.h: No such file or directory", "zlib"},
      {"fatal: pathspec 'src/{}.go' did not match any files", "cart"},
      {"Error: Payment request failed with status code {}", "401"},
      {"error[E0308]: mismatched types\n --> a.rs:4:5\n  |  ^ expected `{}`, found `u8`", "Cart"},
      {"[ERROR] /A.java:[3,5] cannot find symbol\n[ERROR]   symbol:   class {}", "Cart"}};
  for (const auto& [form, object] : forms) {
    const std::string fixed = fmt::format(fmt::runtime(form), object);
    const std::string other = fmt::format(fmt::runtime(form), is_digit(*object) ? "503" : "Stock");
    Shop shop;
    shop.save(
        shop.log("old").shell("make", fixed, true).shell("make clean", "").shell("make", "ok"));
    EXPECT_THAT(shop.ask({"fix", fixed}).each("fixes", "session"), ElementsAre("old")) << fixed;
    EXPECT_EQ(shop.run({"fix", other}).out, "");
    EXPECT_EQ(shop.fail_with(other), "");
    EXPECT_THAT(shop.fail_with(fixed), HasSubstr("make clean"));
  }
}

TEST(Fix, AGeneralLineAloneIsANearMatchThatShowsWhatWasStored) {
  const std::string head = "A.java:3: error: cannot find symbol";
  Shop shop;
  shop.save(shop.log("old")
                .shell("make", head + "\n  symbol: class Cart", true)
                .shell("make clean", "")
                .shell("make", "ok"));
  EXPECT_THAT(shop.run({"fix", head}).out,
              HasSubstr("near match: " + head + ": symbol: class Cart"));
  EXPECT_EQ(shop.fail_with(head), "");
}

TEST(Fix, AProgramUnderAnotherNameIsARetry) {
  const char* error = "NameError: name 'levy' is not defined";
  Sandbox box;
  box.save(box.log("s").shell("python app.py", error, true).shell("python3 ./app.py", "4"));
  EXPECT_THAT(box.ask({"fix", error}).each("fixes", "session"), ElementsAre("s"));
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

TEST(Fix, IsNotCompleteWhereDamagedEventsWereSkipped) {
  Sandbox box;
  const std::string error = "Error: the walrus pool is exhausted";
  const std::string log = box.save(box.log("s").shell("npm test", error, true));
  EXPECT_EQ(box.ask({"fix", error})["complete"], "true");
  remove_tree(log);
  history::Store(box.store(), {})
      .db()
      .execute("UPDATE block_bodies SET body = substr(body, 1, 20)");
  EXPECT_EQ(box.ask({"fix", error})["complete"], "false");
}

}  // namespace
}  // namespace annals::testing
