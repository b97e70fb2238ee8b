// Go, Rust and whole builds, and what a repository of several languages sends to each runner.
#include "cli/checkout.hpp"

namespace annals::testing {
namespace {

const Files go_workspace{
    {"go.work", "go 1.19\nuse (\n./api\n./lib\n)\n"},
    {"lib/go.mod", "module example.com/lib\ngo 1.19\n"},
    {"lib/money/money.go", "package money\nfunc Tax() int { return 2 }\n"},
    {"lib/money/money_test.go", "package money\n"},
    {"lib/money/testdata/rates.csv", ""},
    {"api/go.mod", "module example.com/api\ngo 1.19\n"},
    {"api/cart/cart.go",
     "package cart\nimport (\n_ \"embed\"\nm \"example.com/lib/money\"\n)\n// import "
     "\"example.com/api/mail\"\n"
     "//go:embed pages/*.md\nvar page string\nfunc Total() int { return m.Tax() }\n"},
    {"api/cart/pages/help.md", ""},
    {"api/cart/cart_test.go",
     "package cart\nimport \"testing\"\nfunc TestTotal(t *testing.T) { if Total() != 2 { t.Fail() "
     "} }\n"},
    {"api/cart/slow_test.go", "//go:build integration && !windows\n\npackage cart\n"},
    {"api/mail/mail.go", "package mail\n"},
    {"api/mail/mail_test.go", "package mail\nvar cases = \"../cases/\"\n"},
    {"api/cases/one.json", ""},
    {"api/_old/old_test.go", "package old\n"}};

TEST(Languages, GoIsSelectedByPackage) {
  Checkout box(go_workspace);
  for (const auto& [changed, tests] :
       Files{{"lib/money/money.go", "api/cart/cart_test.go lib/money/money_test.go"},
             {"lib/money/money_test.go", "lib/money/money_test.go"},
             {"lib/money/testdata/rates.csv", "lib/money/money_test.go"},
             {"lib/go.mod", "api/cart/cart_test.go lib/money/money_test.go"},
             {"api/cart/pages/help.md", "api/cart/cart_test.go"},
             {"api/mail/mail.go", "api/mail/mail_test.go"},
             {"api/cases/one.json", "api/mail/mail_test.go"},
             {"go.work", "full"},
             {"README.md", ""}})
    EXPECT_EQ(box.selected({"--changed", changed}), tests) << changed;
  box.variables.emplace_back("GOFLAGS=-tags=integration");
  EXPECT_EQ(box.selected({"--changed", "api/cart/cart.go"}),
            "api/cart/cart_test.go api/cart/slow_test.go");
}

TEST(Languages, EachChangeGoesToItsOwnRunnerAlsoForATask) {
  Files files = go_workspace;
  files.insert({{"web/package.json", R"({"scripts":{"test":"node --test"}})"},
                {"web/page.test.js", "throw new Error()"},
                {"web/words.json", "{}"}});
  Checkout box(files);
  EXPECT_EQ(box.selected({"--changed", "web/words.json"}), "web/page.test.js");
  EXPECT_EQ(box.selected({"--changed", "go.work"}),
            "api/cart/cart_test.go api/mail/mail_test.go lib/money/money_test.go");
  box.ask({"task", "add", "Change the tax"});
  box.ask({"task", "claim", "1"});
  box.edit("lib/money/money.go", "return 2", "return 3");
  const Output run = box.run({"affected", "--run", "--json"});
  EXPECT_EQ(run.json["run"]["failed"].to_json(), R"(["api/cart/cart_test.go"])") << run.err;
  EXPECT_EQ(box.run({"task", "verify", "1"}).status, 1);
  box.edit("lib/money/money.go", "return 3", "return 1 + 1");
  EXPECT_EQ(box.run({"task", "verify", "1"}).status, 0);
}

TEST(Languages, RustIsSelectedByCrateAndTarget) {
  const std::string version = "\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
  Checkout box(
      {{".gitignore", "target\nCargo.lock\n"},
       {"Cargo.toml", "[workspace]\nmembers = ['money', 'shop']\nresolver = '2'\n"},
       {"money/Cargo.toml", "[package]\nname = \"money" + version + "[features]\nextra = []\n"},
       {"money/src/lib.rs", "pub mod tax;\npub const HELP: &str = include_str!(\"../help.md\");\n"},
       {"money/src/tax.rs",
        "pub mod rate;\n#[test]\nfn passes() { assert!(cfg!(feature = \"extra\")); }\n"},
       {"money/src/tax/rate.rs", "pub fn get<'a>(_: &'a str) -> char { '\"' }\n"},
       {"money/help.md", ""},
       {"shop/Cargo.toml", "[package]\nname = \"shop" + version +
                               "[dependencies]\ncash = { package = 'money', path = '../money', "
                               "features = ['extra'] }\n"},
       {"shop/src/main.rs", "fn main() {}\n"},
       {"shop/tests/a.rs",
        "mod common;\n#[test]\nfn a() { assert_eq!(cash::tax::rate::get(\"\"), '\"'); }\n"},
       {"shop/tests/b.rs", "// mod common;\n#[test]\nfn b() {}\n"},
       {"shop/tests/common/mod.rs", ""}});
  const std::string all = "money/src/lib.rs money/src/tax.rs shop/tests/a.rs shop/tests/b.rs";
  for (const auto& [changed, tests] : Files{{"money/src/tax/rate.rs", all},
                                            {"money/help.md", all},
                                            {"shop/src/main.rs", "shop/tests/a.rs shop/tests/b.rs"},
                                            {"shop/tests/common/mod.rs", "shop/tests/a.rs"},
                                            {"shop/Cargo.toml", "shop/tests/a.rs shop/tests/b.rs"},
                                            {"Cargo.toml", "full"}})
    EXPECT_EQ(box.selected({"--changed", changed}), tests) << changed;
  box.variables.push_back("RUSTUP_HOME=" +
                          std::string(Environment::of_process().get("RUSTUP_HOME")));
  box.edit("money/src/tax/rate.rs", "'\"' }", "'x' }");
  const Output run = box.run({"affected", "--run", "--json"});
  EXPECT_EQ(run.json["run"]["failed"].to_json(), R"(["shop/tests/a.rs"])") << run.err;
}

TEST(Languages, ACMakeMavenOrGradleBuildRunsWhole) {
  Checkout box({{"c/CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.20)\nproject(c C)\nenable_testing()\n"
                 "add_executable(t src/main.c)\nadd_test(t t)\n"},
                {"c/src/main.c", "int main(void) { return 0; }\n"},
                {"m/pom.xml", ""},
                {"m/mvnw", "echo maven \"$@\""},
                {"m/core/pom.xml", ""},
                {"m/core/src/test/java/ATest.java", ""},
                {"g/settings.gradle.kts", ""},
                {"g/gradlew", "echo gradle \"$@\"; exit 3"},
                {"g/app/src/test/kotlin/ATest.kt", ""}});
  EXPECT_EQ(box.run({"affected", "--run", "--changed", "m/core/pom.xml"}).out,
            "maven --batch-mode test\n");
  EXPECT_EQ(box.selected({"--changed", "c/README.md"}), "");
  EXPECT_EQ(box.run({"affected", "--run", "--changed", "c/src/main.c"}).status, 0);
  box.edit("c/src/main.c", "0", "1");
  EXPECT_EQ(box.run({"affected", "--run", "--json"}).json["run"]["failed"].to_json(),
            R"(["c/CMakeLists.txt"])");
  EXPECT_THAT(box.run({"affected", "--run", "--changed", "g/app/src/main/A.kt"}).out,
              HasSubstr("gradle --console=plain test"));
}

}  // namespace
}  // namespace annals::testing
