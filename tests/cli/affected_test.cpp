#include "cli/agent.hpp"
#include "cli/checkout.hpp"

namespace annals::testing {
namespace {

struct Layout {
  Files files;
  std::map<std::string, std::string> selections;  // By the file that is changed.
};

void expect_selections(const std::vector<Layout>& layouts) {
  for (Layout layout : layouts) {
    for (const auto& [changed, tests] : layout.selections) layout.files.emplace(changed, "");
    layout.files.emplace("unrelated.test.js", "");
    Checkout box(layout.files);
    for (const auto& [changed, tests] : layout.selections)
      EXPECT_EQ(box.selected({"--changed", changed}), tests) << changed;
  }
}

TEST(Affected, FollowsEachKindOfEdge) {
  expect_selections({
      {{{"a.test.ts", "import './b.js?raw'; import './dir'; import type T from './types'"},
        {"b.ts", "export * from './c'"},
        {"t.test-d.ts", "import type T from './types'"}},
       {{"c.tsx", "a.test.ts"},
        {"dir/index.js", "a.test.ts"},
        {"types.ts", "t.test-d.ts"},
        {"alone.ts", ""},
        {"README.md", ""},
        {"data.bin", "full"},
        {"__snapshots__/a.test.ts.snap", "a.test.ts"}}},
      {{{"a.test.js",
         "import 'pg'; jest.mock('./db'); import.meta.glob('./pages/*.vue'); new URL('./notes.md', "
         "import.meta.url)"},
        {"db.js", ""},
        {"pages/p.vue", "<script>import '../deep'</script>"}},
       {{"__mocks__/pg.js", "a.test.js"},
        {"__mocks__/db.js", "a.test.js"},
        {"deep.js", "a.test.js"},
        {"notes.md", "a.test.js"}}},
      {{{"tsconfig.json", "{ // note\n\"extends\": \"./conf/base\",}"},
        {"conf/base.json",
         R"({"compilerOptions":{"jsxImportSource":"~/ui","paths":{"~/*":["${configDir}/src/*"]}}})"},
        {"a.test.tsx", "import '~/x'; <p/>"}},
       {{"src/x.ts", "a.test.tsx"},
        {"src/ui/jsx-runtime.ts", "a.test.tsx"},
        {"conf/base.json", "full"},
        {"other.ts", ""}}},
      {{{"annals.toml",
         "[impact]\nalways = ['smoke.test.js']\nignore = ['.github']\n[impact.inputs]\n'e2e' = "
         "['web/**']"},
        {"smoke.test.js", ""},
        {"e2e/a.spec.ts", "import '@playwright/test'"},
        {"b.spec.ts", "import './fixtures'"},
        {"fixtures.ts", "import '@playwright/test'"}},
       {{"web/page.html", "b.spec.ts e2e/a.spec.ts smoke.test.js"},
        {"x.js", "b.spec.ts smoke.test.js"},
        {".github/ci.yml", "smoke.test.js"}}},
  });
}

TEST(Affected, ResolvesPackagesAndWidensByTheirManifests) {
  expect_selections({
      {{{"p/a/package.json",
         R"({"name":"a","imports":{"#*":"./lib/*.js"},"dependencies":{"d":"*"}})"},
        {"p/a/a.test.js", "import '@s/b/x'; import 'c'; import '#own'"},
        {"p/b/package.json",
         R"({"name":"@s/b","exports":{"./*":{"import":"./m/*.js","require":[null,"./c/*.js"]}}})"},
        {"p/b/b.test.js", ""},
        {"p/c/package.json", R"({"name":"c","main":"dist/index.js"})"},
        {"p/d/package.json", R"({"name":"d"})"}},
       {{"p/a/lib/own.js", "p/a/a.test.js"},
        {"p/b/m/x.js", "p/a/a.test.js"},
        {"p/b/c/x.js", "p/a/a.test.js"},
        {"p/b/m/y.js", ""},
        {"p/c/src/any.ts", "p/a/a.test.js"},
        {"p/b/package.json", "p/a/a.test.js p/b/b.test.js"},
        {"p/d/package.json", "p/a/a.test.js"},
        {"yarn.lock", "full"},
        {".env.test", "full"}}},
  });
}

TEST(Affected, ReadsTheRunnersSettings) {
  expect_selections({
      {{{"vitest.config.ts",
         "import './helper'; const src = fileURLToPath(new URL('./src', import.meta.url));\nexport "
         "default defineConfig({resolve: {alias: {'@': src}}, test: {include: ['t/**/*.js'], "
         "exclude: [...usual, 't/old'], setupFiles: './boot.js', coverage: {include: ['src']}}})"},
        {"boot.js", "import './src/booted'"},
        {"t/a.js", "import '@/x'; import '@scope/other'"},
        {"t/old/b.js", "import '@/x'"}},
       {{"src/x.js", "t/a.js"},
        {"src/y.js", ""},
        {"src/booted.js", "full"},
        {"helper.ts", "full"}}},
      {{{"package.json",
         R"j({"jest":{"moduleNameMapper":{"^lib/(.*)$":"<rootDir>/src/$1"},"testPathIgnorePatterns":["<rootDir>/old/"]}})j"},
        {"a.test.js", "require('lib/x')"},
        {"old/b.test.js", "require('lib/x')"}},
       {{"src/x.js", "a.test.js"}}},
      {{{"jest.config.js", "module.exports = {moduleNameMapper: computed()}"}},
       {{"x.js", "full"}, {"README.md", ""}}},
  });
}

TEST(Affected, FindsSetupFilesAndTestsWhereverTheSettingsPutThem) {
  const std::map<std::string, std::string> setup{{"src/a.js", "full"}, {"src/b.js", ""}};
  expect_selections({
      {{{"vitest.config.js", "import shared from './shared'; export default {test: {...shared}}"},
        {"shared.js", "export default {setupFiles: ['./src/a.js']}"},
        {"vite.config.js", "eval(x)"},
        {"examples/vite.config.js", "eval(x)"}},
       setup},
      {{{"jest.config.js", "module.exports = require('./base')"},
        {"base.js", "module.exports = {preset: '@r/preset'}"},
        {"p/package.json", R"({"name":"@r/preset"})"},
        {"p/jest-preset.json", R"({"setupFiles":["<rootDir>/src/a.js"]})"}},
       setup},
      {{{"package.json", R"({"scripts":{"test":"jest --config c/j.json"}})"},
        {"c/j.json", R"({"rootDir":"..","setupFiles":["<rootDir>/src/a.js"]})"}},
       setup},
      {{{"jest.config.js",
         "module.exports = e2e ? {testMatch: ['x']} : {setupFiles: ['./src/a.js']}"}},
       setup},
      {{{".mocharc.yml", "require:\n  - ./src/a.js\n"}}, setup},
      {{{"package.json",
         R"({"scripts":{"test":"node --test"},"dependencies":{"ui":"workspace:@r/ui@*"}})"},
        {"test/a.js", "require('ui')"},
        {"src/test.js", "require('./a')"},
        {"ui/package.json", R"({"name":"@r/ui"})"}},
       {{"ui/index.js", "test/a.js"}, {"src/a.ios.js", "src/test.js"}}},
      {{{"vitest.config.js",
         "export default {test: {include: ['t/*.js'], projects: [{extends: true, test: {root: "
         "'p'}}]}}"},
        {"p/t/a.js", "import '../a'"}},
       {{"p/a.js", "p/t/a.js"}}},
      {{{"pytest.ini", "[pytest]\rtestpaths = gone\raddopts = -p plug\r"},
        {"plug.py", "patch('shop.b.X')\nopen(p, mode='w')"},
        {"shop/__init__.py", ""},
        {"tests/test_a.py", "sys.path.insert(0, 'shop')\nimport a"}},
       {{"shop/a.py", "tests/test_a.py"}, {"shop/b.py", "full"}}},
  });
  Checkout none_found({{"package.json", R"({"scripts":{"test":"mocha spec"}})"}, {"a.js", ""}});
  EXPECT_EQ(none_found.selected({"--changed", "a.js"}), "full");
}

TEST(Affected, ReadsTheTestScriptAsAShellWould) {
  for (const char* script :
       {"mocha --require './test kit/setup.js'", "mocha  -r\t'./test kit/setup.js';echo done",
        "cd 'test kit' && mocha -r ./setup.js ..", "bash -c \"mocha -r './test kit/setup.js'\"",
        "NODE_OPTIONS='--require \"./test kit/setup.js\"' mocha",
        "jest --config \"test kit/unit.conf.js\"&&echo done"}) {
    Checkout box({{"package.json", R"({"scripts": {"test": )" + json_string(script) + "}}"},
                  {"test kit/setup.js", ""},
                  {"test kit/unit.conf.js", "module.exports = {setupFiles: ['./setup.js']}"},
                  {"a.test.js", ""}});
    EXPECT_EQ(box.selected({"--changed", "test kit/setup.js"}), "full") << script;
  }
  Checkout box({{"package.json", R"({"scripts": {"test": "node --test # was jest"}})"},
                {"test/plain.js", ""}});
  EXPECT_EQ(box.selected({"--changed", "test/plain.js"}), "test/plain.js");
}

TEST(Affected, ATestThatReachesAWarningRunsOnWhatItCouldHide) {
  expect_selections({
      {{{"a.test.js", "import './loader'"},
        {"loader.js", "import(name)"},
        {"b.test.js", "import './missing'"},
        {"c.test.js", "require('fs').readFileSync(name)"},
        {"unused.js", "eval(x)"}},
       {{"x.js", "a.test.js b.test.js c.test.js"}, {"README.md", "c.test.js"}}},
      {{{"vite.config.js", "await import(name)"}}, {{"x.js", "full"}}},
  });
}

TEST(Affected, FollowsPython) {
  expect_selections({
      {{{"pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['lib']"},
        {"src/shop/__init__.py", "from .core import x"},
        {"src/shop/cart.py", "from . import tax"},
        {"src/shop/tax.py", ""},
        {"tests/test_cart.py", "from shop import cart\nopen('tests/data.txt')"},
        {"tests/api/conftest.py", "pytest_plugins = ['plugin']"},
        {"tests/api/a_test.py", "patch('shop.mail.send')"}},
       {{"src/shop/tax.py", "tests/test_cart.py"},
        {"src/shop/core.py", "tests/api/a_test.py tests/test_cart.py"},
        {"lib/plugin.py", "tests/api/a_test.py"},
        {"src/shop/mail.py", "tests/api/a_test.py"},
        {"tests/data.txt", "tests/test_cart.py"},
        {"src/shop/unused.py", ""},
        {"requirements-dev.txt", "full"}}},
      {{{"pytest.ini", "\xEF\xBB\xBF[pytest]\r\npython_files =\r\n  check_*.py\r\n"},
        {"check_a.py", "import x"},
        {"test_b.py", "import x"}},
       {{"x.py", "check_a.py"}}},
  });
}

TEST(Affected, TakesTheChangeFromGitAndWritesNothing) {
  Checkout box({{"app/package.json", "{}"},
                {"app/a.test.js", "import '../shared/é'"},
                {"shared/é.js", ""},
                {"app/b.test.js", "import './b'"},
                {"app/b.js", ""},
                {"app/c.test.js", "require('fs').readFileSync('old.txt')"},
                {"app/old.txt", ""},
                {"other.test.js", "import './shared/é'"},
                {".gitignore", "*.log"}});
  box.folder = box.path("project/app");
  EXPECT_EQ(box.ask({"affected"})["mode"], "none");
  box.git(box.project(), {"checkout", "-qb", "side"});
  box.git(box.project(), {"mv", "shared/é.js", "shared/moved.js"});
  box.commit();
  box.write("project/app/ignored.log", "");
  box.write("project/app/new.test.js", "");
  box.write("project/app/b.js", "");
  box.write("project/app/c.test.js", "");
  remove_tree(box.path("project/app/old.txt"));
  const std::string index = read_whole(box.path("project/.git/index"));
  EXPECT_EQ(box.selected({"--base", "main"}), "app/a.test.js app/c.test.js app/new.test.js");
  EXPECT_THAT(box.run({"affected", "--base", "main"}).out,
              HasSubstr("app/a.test.js\n  → shared/é.js\n"));
  EXPECT_EQ(box.run({"affected", "--base", "main", "--paths"}).out,
            "a.test.js\nc.test.js\nnew.test.js\n");
  EXPECT_EQ(read_whole(box.path("project/.git/index")), index);
  EXPECT_EQ(box.selected({"--base=--output=x"}), "full");
  remove_tree(box.path("project/.git"));
  EXPECT_THAT(box.run({"affected"}).out,
              ::testing::ContainsRegex("not a git repository.*b.test.js"));
}

TEST(Affected, ACacheChangesNoPlanAndHidesNoNewTest) {
  Checkout box({{"a.test.js", "import './a'"},
                {"a.js", "import './pool'"},
                {"pool.js", ""},
                {"z.test.js", ""}});
  box.write("project/pool.js", "// changed");
  const std::string plan = box.ask({"affected"}).out;
  box.configure("[impact.cache]\nenabled = true\n");
  EXPECT_EQ(box.ask({"affected"}).out, plan);
  EXPECT_EQ(box.ask({"affected"}).out, plan);
  EXPECT_EQ(box.ask({"affected", "--stats"}).json["stats"]["scans"].integer(), 0);
  const std::string cache = "home/.local/share/annals/cache/impact/summaries";
  std::string forged = read_whole(box.path(cache));
  forged.replace(forged.find("./pool"), 6, "stream");
  for (const std::string& bytes : {forged, std::string("damaged")}) {
    box.write(cache, bytes);
    EXPECT_EQ(box.ask({"affected"}).out, plan);
  }
  box.write("project/new.test.js", "import './a'");
  EXPECT_EQ(box.selected({"--changed", "pool.js"}), "a.test.js new.test.js");
}

TEST(Affected, RunsTheSelectionRemembersFailuresAndShowsWhatAPlanMissed) {
  Checkout box({{"annals.toml",
                 "[impact]\nrunner = ['sh', '-c', 'echo ran \"$@\"; ! grep -q fails \"$@\" || exit "
                 "7', 'runner']"},
                {"$(a) b.test.js", "import './a'"},
                {"a.js", ""},
                {"y.test.js", ""},
                {"z.test.js", "// fails"}});
  EXPECT_EQ(box.run({"affected", "--run"}).out, "");
  box.write("project/a.js", "// changed");
  const std::string plan = box.write("plan.json", box.ask({"affected"}).out);
  EXPECT_EQ(box.run({"affected", "--run", "--plan", plan}).out, "ran $(a) b.test.js\n");
  box.write("project/a.js", "// and again");
  EXPECT_EQ(box.run({"affected", "--run", "--plan", plan, "--json"}).error_code(), "conflict");
  const Output shadow = box.run({"affected", "--shadow", "--json"});
  EXPECT_EQ(shadow.status, 7);
  EXPECT_EQ(shadow.json["run"]["missed"].to_json(), R"(["z.test.js"])");
  EXPECT_EQ(box.selected(), "$(a) b.test.js z.test.js");
}

TEST(Affected, OverMcpItOnlyPlans) {
  Agent agent;
  agent.write("project/a.test.js", "");
  EXPECT_THAT(agent.use("affected", Json::object()), HasSubstr("a.test.js"));
  for (const char* flag : {"run", "shadow", "native"})
    EXPECT_THAT(agent.use("affected", {{flag, true}}), HasSubstr("takes no"));
}

// One test for each way of depending on a file, under a runner with a setup file.
void expect_each_edit_to_select_its_tests(const std::string& mocker, const std::string& config,
                                          const std::string& settings) {
  Checkout box(
      {{config, settings},
       {"boot.js", "import './lib/clock.js'"},
       {"package-lock.json", "{}"},
       {"lib/clock.js", ""},
       {"lib/größe.js", ""},
       {"lib/legacy.cjs", ""},
       {"lib/mail.js", ""},
       {"lib/__mocks__/mail.js", ""},
       {"lib/themes/dark.js", ""},
       {"spec/rates.txt", ""},
       {"spec/__snapshots__/view.test.js.snap", ""},
       {"spec/legacy.test.js", "require('../lib/legacy.cjs')"},
       {"spec/mail.test.js", mocker + ".mock('../lib/mail.js')"},
       {"spec/rates.test.js", "import fs from 'node:fs'\nfs.readFileSync('spec/rates.txt')"},
       {"spec/size.test.js", "import '../lib/größe.js'"},
       {"spec/theme.test.js", "import(`../lib/themes/${name}.js`)"},
       {"spec/view.test.js", ""}});
  for (const auto& [edited, tests] :
       Files{{config, "full"},
             {"lib/clock.js", "full"},
             {"package-lock.json", "full"},
             {"lib/größe.js", "spec/size.test.js"},
             {"lib/legacy.cjs", "spec/legacy.test.js"},
             {"lib/__mocks__/mail.js", "spec/mail.test.js"},
             {"lib/themes/dark.js", "spec/theme.test.js"},
             {"spec/rates.txt", "spec/rates.test.js"},
             {"spec/__snapshots__/view.test.js.snap", "spec/view.test.js"}}) {
    const std::string name = "project/" + edited;
    const std::string before = read_whole(box.path(name));
    box.append(name, "\n");
    EXPECT_EQ(box.selected(), tests) << edited << " under " << config;
    box.write(name, before);
  }
  remove_tree(box.path("project/lib/legacy.cjs"));
  EXPECT_EQ(box.selected(), "spec/legacy.test.js");
}

TEST(Affected, AnEditOrADeletionSelectsExactlyItsTestsUnderJest) {
  expect_each_edit_to_select_its_tests("jest", "jest.config.js",
                                       "module.exports = {setupFiles: ['./boot.js']}");
}

TEST(Affected, AnEditOrADeletionSelectsExactlyItsTestsUnderVitest) {
  expect_each_edit_to_select_its_tests("vi", "vitest.config.js",
                                       "export default {test: {setupFiles: ['./boot.js']}}");
}

TEST(Affected, ABaseThatIsNoCommitSelectsAndListsEveryTest) {
  Checkout box({{"a.test.js", ""}, {"b.test.js", ""}});
  const Output plan = box.ask({"affected", "--base", "no-such-branch"});
  EXPECT_EQ(plan["mode"], "full");
  EXPECT_EQ(plan.json["tests"].to_json(), R"(["a.test.js","b.test.js"])");
  EXPECT_THAT(plan.each("reasons", "message"), ElementsAre(HasSubstr("no-such-branch")));
}

TEST(Affected, SelectsExactlyWhatEachFaultCaseRequires) {
  const std::string cases = sample_path("impact/fault-cases.json");
  if (cases.empty()) GTEST_SKIP() << "the cases in ../shared/data are absent";
  const Json all = Json::parse(read_whole(cases))["cases"];
  EXPECT_EQ(all.size(), 12);
  for (const Json& fault : all) {
    for (const auto& [mock, config, setup] :
         {std::tuple("jest", "jest.config.js", "module.exports = {setupFiles: ['./setup.js']}"),
          {"vi", "vitest.config.js", "export default {test: {setupFiles: ['./setup.js']}}"}}) {
      Files files = fault["files"];
      for (auto& [name, text] : files) {
        if (contains(text, "MOCK")) text.replace(text.find("MOCK"), 4, mock);
      }
      files[config] = fault["options"].contains("setup") ? setup : "";
      Checkout box(files);
      const std::string changed = "project/" + (fault["change"]["path"] == "CONFIG"
                                                    ? config
                                                    : fault["change"]["path"].get<std::string>());
      box.append(changed, "\n");
      if (fault["change"]["op"] == "delete") remove_tree(box.path(changed));
      if (fault["change"]["op"] == "commit") box.commit();
      EXPECT_EQ(
          Json::parse(
              box.ask({"affected", "--base", fault["options"].value("base", "HEAD")}).out)["tests"],
          fault["must_select"])
          << fault["name"];
    }
  }
}

TEST(Affected, InAProjectWithoutTestsSaysSoAndSelectsNothing) {
  Checkout box(Files{{"data.bin", ""}});
  box.write("project/data.bin", "changed");
  const Output output = box.run({"affected"});
  EXPECT_EQ(output.out, "");
  EXPECT_THAT(output.err, HasSubstr("No tests were found"));
}

}  // namespace
}  // namespace annals::testing
