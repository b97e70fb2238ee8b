// Tests are found and started as the project's own command does, and documents select few.
#include "cli/checkout.hpp"

namespace annals::testing {
namespace {

std::string manifest(const std::string& scripts) { return R"({"scripts":{)" + scripts + "}}"; }

// All the tests that Annals knows of.
std::string tests_among(Files files, const Words& empty_files) {
  for (const std::string& name : empty_files) files.emplace(name, "");
  Checkout box(files);
  std::string paths = box.run({"affected", "--paths", "--changed", "annals.toml"}).out;
  std::ranges::replace(paths, '\n', ' ');
  return std::string(trim(paths));
}

TEST(Discovery, FollowsScriptsAndEachRunnersSettings) {
  const Words files{"a.test.js",      "lib/a-test.js", "spec/b.js",
                    "spec/deep/c.js", "test/d.js",     "test/deep/e.js"};
  const auto with_script = [&](const std::string& scripts, Files more = {}) {
    more["package.json"] = manifest(scripts);
    return tests_among(more, files);
  };
  EXPECT_EQ(with_script(R"("test":"mocha")"), "test/d.js");
  EXPECT_EQ(
      with_script(
          R"("test":"run-s lint u:*","lint":"eslint .","u:a":"c8 mocha -R spec test/ test/deep")"),
      "test/d.js test/deep/e.js");
  EXPECT_EQ(
      with_script(R"("test":"mocha")", {{".mocharc.yml", "spec: spec\r\nrecursive: true\r\n"}}),
      "spec/b.js spec/deep/c.js");
  EXPECT_EQ(with_script(R"("test":"node --test")"),
            "a.test.js lib/a-test.js test/d.js test/deep/e.js");
  EXPECT_EQ(with_script(R"("test":"npm run unit","unit":"borp")",
                        {{".borp.yaml", "files: ['spec/*.js']"}}),
            "spec/b.js");
  EXPECT_EQ(with_script(R"("test":"node test/d.js")"), "a.test.js test/d.js");
  EXPECT_EQ(
      with_script(R"("test":"mocha")", {{"examples/x/package.json", manifest(R"("test":"jest")")},
                                        {"examples/x/x.test.js", ""}}),
      "test/d.js");
}

TEST(Discovery, FollowsPytestAndDjango) {
  const Words files{"build/test_old.py", "shop/tests.py", "tests/test_a.py"};
  EXPECT_EQ(tests_among({{"tests/test_doc.txt", ">>> 1"}, {"test_no.txt", "words"}}, files),
            "tests/test_a.py tests/test_doc.txt");
  EXPECT_EQ(tests_among({{".pytest.toml",
                          "[pytest]\naddopts = ['--doctest-modules', '--doctest-glob=*.md']"},
                         {"shop/tax.py", "'''>>> 1'''"},
                         {"README.md", ">>> 1"}},
                        files),
            "README.md shop/tax.py tests/test_a.py");
  EXPECT_EQ(tests_among({{"pytest.ini", "[pytest]\ntestpaths = tests"},
                         {"demo/pytest.ini", ""},
                         {"demo/test_b.py", ""}},
                        files),
            "tests/test_a.py");
  EXPECT_EQ(tests_among({{"manage.py", "import django"}}, {"shop/tests.py", "shop/testing.py"}),
            "shop/tests.py");
}

TEST(Discovery, FollowsLoadersFormatsAndConventions) {
  Checkout scripts(
      {{"a.test.js", "require('proxyquire').noCallThru()('./lib/a', {}); import './page.astro'"},
       {"b.test.js",
        "require('proxyquire')('./lib/b', {}); import './post.mdx'; import './q.graphql'"},
       {"page.astro",
        "---\nimport './lib/c'\n---\n<style lang='scss'>@use 'styles/colors';</style>"},
       {"post.mdx", "import X from './lib/d'\n\nIt's prose.\n\n```js\nimport './lib/e'\n```\n"},
       {"q.graphql", "#import \"./fields.graphql\""},
       {"lib/a.js", ""},
       {"lib/b.js", ""},
       {"lib/c.js", ""},
       {"lib/d.js", ""},
       {"lib/e.js", ""},
       {"styles/_colors.scss", ""},
       {"fields.graphql", ""}});
  for (const auto& [changed, tests] : Files{{"lib/a.js", "a.test.js"},
                                            {"lib/b.js", "b.test.js"},
                                            {"lib/c.js", "a.test.js"},
                                            {"lib/d.js", "b.test.js"},
                                            {"lib/e.js", ""},
                                            {"styles/_colors.scss", "a.test.js"},
                                            {"fields.graphql", "b.test.js"}})
    EXPECT_EQ(scripts.selected({"--changed", changed}), tests) << changed;

  Checkout django(
      {{"manage.py", "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'site')\nimport django"},
       {"site.py", ""},
       {"shop/templatetags/money.py", ""},
       {"shop/tasks.py", ""},
       {"shop/calc.py", ""},
       {"shop/test_calc.py", "from . import calc"},
       {"shop/test_other.py", ""}});
  for (const char* changed : {"site.py", "shop/templatetags/money.py", "shop/tasks.py"})
    EXPECT_EQ(django.selected({"--changed", changed}), "full") << changed;
  EXPECT_EQ(django.selected({"--changed", "shop/calc.py"}), "shop/test_calc.py");
}

TEST(Discovery, SeesIntoASubmoduleThatGitIsToldToIgnore) {
  Checkout library({{"z.js", ""}, {"other.js", ""}});
  Checkout box({{"z.test.js", "require('./lib/z')"}, {"y.test.js", ""}});
  box.git(box.project(),
          {"-c", "protocol.file.allow=always", "submodule", "add", library.project(), "lib"});
  box.git(box.project(), {"config", "-f", ".gitmodules", "submodule.lib.ignore", "all"});
  box.commit();
  EXPECT_EQ(box.selected(), "");
  box.write("project/lib/z.js", "// changed");
  EXPECT_THAT(box.run({"affected", "--paths"}).out, HasSubstr("z.test.js"));
}

TEST(Discovery, DocumentsAndToolSettingsSelectOnlyTestsThatCouldReadThem) {
  Checkout box({{"pyproject.toml", "[project]\nname = 'a'\n[tool.ruff]\nline-length = 80\n"},
                {"shop.py", "def load(path):\n    return open(path).read()\n"},
                {"test_shop.py", "import shop"},
                {"test_links.py", "import shop\nshop.check('docs')"},
                {"test_readme.py", "open('README.md')"}});
  for (const auto& [changed, tests] : Files{{"README.md", "test_readme.py"},
                                            {"docs/guide.md", "test_links.py"},
                                            {".github/workflows/ci.yml", ""},
                                            {".pre-commit-config.yaml", ""},
                                            {"prompts/system.md", "test_links.py test_shop.py"}})
    EXPECT_EQ(box.selected({"--changed", changed}), tests) << changed;
  box.edit("pyproject.toml", "80", "100");
  EXPECT_EQ(box.selected(), "");
  box.edit("pyproject.toml", "'a'", "'b'");
  EXPECT_EQ(box.selected(), "full");
}

TEST(Discovery, ARunKeepsTheScriptsFlagsAndShadowRunsTheScriptItself) {
  const std::string check =
      "require('node:assert').equal(process.env.MODE + globalThis.ready, 'unit1')";
  Checkout box(
      {{"package.json",
        manifest(R"("test":"MODE=unit node -r ./boot.js --test test/a.js && sh more.sh")")},
       {"boot.js", "globalThis.ready = 1"},
       {"more.sh", "node --test hidden.js"},
       {"hidden.js", "require('./lib')"},
       {"lib.js", ""},
       {"test/a.js", "try { require('../lib') } catch {}\n" + check}});
  box.write("project/lib.js", "throw new Error()");
  EXPECT_EQ(box.run({"affected", "--run"}).status, 0);
  const Output shadow = box.run({"affected", "--shadow", "--json"});
  EXPECT_NE(shadow.status, 0);
  EXPECT_EQ(shadow.json["run"]["unknown"].to_json(), R"(["hidden.js"])") << shadow.err;
  EXPECT_EQ(shadow.json["run"]["missed"].to_json(), R"(["hidden.js"])");
  box.write("project/more.sh", "exit 1");
  box.commit();
  EXPECT_EQ(box.run({"affected", "--shadow", "--json"}).json["run"]["missed"].to_json(),
            R"(["npm test"])");
}

}  // namespace
}  // namespace annals::testing
