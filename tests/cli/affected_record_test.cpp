// With a record, a plan selects by the functions that changed. These start the real runners.
#include "cli/checkout.hpp"

namespace annals::testing {
namespace {

struct Recorded : Checkout {
  explicit Recorded(Files files) : Checkout(with_ignores(std::move(files))) {
    link_node_modules();
    first_run = run({"affected", "--record", "--json"});
    EXPECT_EQ(first_run.status, 0) << first_run.err;
  }

  static Files with_ignores(Files files) {
    files[".gitignore"] = "node_modules\n";
    return files;
  }

  // What is selected while `from` reads `to` in the file.
  std::string selected_with(const std::string& name, std::string_view from, std::string_view to) {
    const std::string before = read_whole(path("project/" + name));
    edit(name, from, to);
    std::string tests = selected();
    write("project/" + name, before);
    return tests;
  }

  Output first_run;
};

const Files python_shop{
    {"pytest.ini", "[pytest]\npythonpath = .\n"},
    {"shop.py",
     "import functools\nRATE = 2\n\ndef add():\n    return 'add'\n\ndef tax():\n    return "
     "'tax'\n\n"
     "def unused():\n    return 'unused'\n\ndef connect():\n    return 'connect'\n\n"
     "def load(name):\n    with open(name) as file:\n        return file.read()\n"},
    {"rates.py",
     "import functools\n\ndef compute():\n    return 'compute'\n\ndef initial():\n    return "
     "'initial'\n\n"
     "@functools.lru_cache\ndef table():\n    return compute()\n\nSTART = initial()\n"},
    {"lazy.py",
     "_cache = {}\n\ndef make():\n    return 'make'\n\ndef get():\n    if not _cache:\n"
     "        _cache[1] = make()\n    return _cache[1]\n"},
    {"data/a.txt", "one"},
    {"data/b.txt", "two"},
    {"conftest.py",
     "import pytest, shop\n\n@pytest.fixture(scope='session')\ndef db():\n    return "
     "shop.connect()\n"},
    {"test_add.py",
     "import shop, lazy\ndef test(db):\n    shop.add()\n    lazy.get()\n    shop.load('data/' + "
     "'a' + '.txt')\n"},
    {"test_cached.py", "import rates, lazy\ndef test(db):\n    rates.table()\n    lazy.get()\n"},
    {"test_other.py", "import lazy\ndef test():\n    pass\n"},
    {"test_tax.py", "import shop, rates\ndef test():\n    shop.tax()\n    rates.table()\n"}};

TEST(Record, PythonTestsAreSelectedByWhatTheyRanOrShare) {
  Recorded box(python_shop);
  EXPECT_EQ(box.first_run.json["run"]["recorded"].integer(), 4);
  EXPECT_EQ(box.selected_with("shop.py", "'tax'", "'TAX'"), "test_tax.py");
  EXPECT_EQ(box.selected_with("shop.py", "'unused'", "'UNUSED'"), "");
  EXPECT_EQ(box.selected_with("shop.py", "RATE = 2", "RATE = 2  # A note.\n"), "");
  EXPECT_EQ(box.selected_with("data/a.txt", "one", "1"), "test_add.py");
  // These ran once, for the first test that needed them.
  EXPECT_EQ(box.selected_with("shop.py", "'connect'", "1"), "test_add.py test_cached.py");
  EXPECT_EQ(box.selected_with("lazy.py", "'make'", "1"), "test_add.py test_cached.py");
  EXPECT_EQ(box.selected_with("rates.py", "'compute'", "1"), "test_cached.py test_tax.py");
  EXPECT_EQ(box.selected_with("rates.py", "'initial'", "1"), "test_cached.py test_tax.py");

  const std::string all = "test_add.py test_cached.py test_other.py test_tax.py";
  EXPECT_EQ(box.selected_with("shop.py", "RATE = 2", "RATE = 3"), all);
  EXPECT_EQ(box.selected_with("shop.py", "'unused'", "'unused' +"), all);
  EXPECT_EQ(box.selected_with("data/b.txt", "two", "2"), "full");

  box.edit("shop.py", "'tax'", "'TAX'");
  const Output plan = box.ask({"affected"});
  EXPECT_THAT(plan.each("reasons", "evidence"), ElementsAre("record"));
  EXPECT_THAT(plan.each("reasons", "message"), ElementsAre("it ran tax in shop.py, which changed"));
  EXPECT_EQ(box.selected({"--no-record"}), all);
}

TEST(Record, PythonSeesCachesOfAnyNameTeardownsAndInspection) {
  const std::string user =
      "import shop\ndef test():\n    shop.by_call(), shop.by_table(), shop.one.get()\n";
  Recorded box({{"pytest.ini", "[pytest]\npythonpath = .\n"},
                {"shop.py",
                 "import functools, parts\nREG = {}\ndef load():\n    return parts.a()\nby_call = "
                 "functools.lru_cache(None)(load)\n"
                 "def by_table():\n    if 1 not in REG:\n        REG[1] = parts.b()\n"
                 "class One:\n    v = None\n    def get(self):\n        if self.v is None:\n       "
                 "     self.v = parts.c()\none = One()\n"},
                {"parts.py",
                 "def a():\n    return 'a'\ndef b():\n    return 'b'\ndef c():\n    return "
                 "'c'\ndef close():\n    return 'close'\n"},
                {"test_a.py",
                 "import parts, pickle, pytest\n@pytest.fixture(scope='session')\ndef db():\n    "
                 "yield\n    parts.close()\n"
                 "def test(db):\n    pickle.dumps(open)\n"},
                {"test_b.py", user},
                {"test_c.py", user},
                {"test_doc.py", "import parts\ndef test():\n    parts.a.__doc__\n"},
                {"test_z.py", "def test():\n    pass\n"}});
  for (const char* value : {"'a'", "'b'", "'c'"})
    EXPECT_EQ(box.selected_with("parts.py", value, "1"), "test_b.py test_c.py test_doc.py")
        << value;
  EXPECT_EQ(box.selected_with("parts.py", "'close'", "1"), "test_a.py test_doc.py");
}

TEST(Record, MochasRootHooksServeEachFile) {
  Recorded box({{"package.json", R"({"scripts":{"test":"mocha"}})"},
                {"test/a.js", "before(() => { global.ready = 1; });"},
                {"test/b.js", "it('is ready', () => { ready.toFixed(); });"}});
  EXPECT_EQ(box.selected_with("test/a.js", "1", "2"), "full");
}

TEST(Record, ARunKeepsItFreshAndAStaleOrDamagedOneOnlyWidens) {
  Recorded box(python_shop);
  const std::string all = "test_add.py test_cached.py test_other.py test_tax.py";
  box.edit("shop.py", "return 'add'", "return unused()");
  box.commit();
  // The record has not seen that add() now calls unused().
  EXPECT_EQ(box.selected_with("shop.py", "'unused'", "1"), "test_add.py");
  EXPECT_EQ(box.selected_with("shop.py", "'tax'", "1"), "test_add.py test_tax.py");
  EXPECT_EQ(box.run({"affected", "--base", "HEAD~1", "--run"}).status, 0);
  EXPECT_EQ(box.selected_with("shop.py", "'tax'", "1"), "test_tax.py");
  EXPECT_EQ(box.selected_with("shop.py", "'unused'", "1"), "test_add.py");

  const std::string saved = box.path("saved.record");
  box.ask({"affected", "--record", "--record-file", saved});
  Checkout elsewhere(Recorded::with_ignores(python_shop));
  elsewhere.edit("shop.py", "'tax'", "1");
  EXPECT_EQ(elsewhere.selected({"--record-file", saved}), "test_add.py test_tax.py");
  const std::string whole = read_whole(saved);
  for (const std::string& bytes :
       {whole.substr(0, whole.size() / 2), whole + "x", std::string("words")}) {
    box.write("saved.record", bytes);
    EXPECT_EQ(elsewhere.selected({"--record-file", saved}), all);
  }
  EXPECT_EQ(box.run({"affected", "--record", "--record-file", saved, "--json"}).error_code(),
            "refused");
  EXPECT_EQ(read_whole(saved), "words");
}

TEST(Record, VouchesForNoTestThatIsNewFailedOrStartsAProcess) {
  const std::string test =
      "import shop, subprocess, unittest\nclass T(unittest.TestCase):\n    def test(self):\n       "
      " ";
  Checkout box({{"shop.py", "def add():\n    return 'add'\n"},
                {"test_fails.py", test + "self.fail()\n"},
                {"test_plain.py", test + "pass\n"},
                {"test_skips.py", test + "self.skipTest('no server')\n"},
                {"test_starts.py", test + "subprocess.run(['true'])\n"}});
  const Output run = box.run({"affected", "--record", "--json"});
  EXPECT_EQ(run.json["run"]["failed"].to_json(), R"(["test_fails.py"])") << run.err;
  box.write("project/test_new.py", test + "pass\n");
  box.commit();
  box.edit("shop.py", "'add'", "1");
  EXPECT_EQ(box.selected(), "test_fails.py test_new.py test_skips.py test_starts.py");
}

void expect_selection_by_function(const std::string& script, const std::string& prelude = "") {
  const bool is_module = script == "vitest";
  const std::string start = prelude + (is_module ? "import shop from '../shop.js';\n"
                                                 : "const shop = require('../shop.js');\n");
  Recorded box(
      {{"package.json", R"({"scripts":{"test":"npm run unit","unit":")" + script + R"("}})"},
       {"shop.js",
        "// Prices in €.\nconst rate = 2;\nfunction add() {\n  return 'add';\n}\nfunction tax() "
        "{\n  return 'tax';\n}\n" +
            std::string(is_module ? "export default" : "module.exports =") + " { add, tax };\n"},
       {"test/add.test.js", start + "it('adds', () => { shop.add(); });"},
       {"test/tax.test.js", start + "it('taxes', () => { shop.tax(); });"}});
  EXPECT_EQ(box.selected_with("shop.js", "'tax'", "1"), "test/tax.test.js");
  EXPECT_EQ(box.selected_with("shop.js", "'add'", "1"), "test/add.test.js");
  EXPECT_EQ(box.selected_with("shop.js", "rate = 2", "rate = 3"),
            "test/add.test.js test/tax.test.js");
  box.edit("shop.js", "return 'tax'", "throw new Error()");
  const Output shadow = box.run({"affected", "--shadow", "--json"});
  EXPECT_EQ(shadow.json["run"]["failed"].to_json(), R"(["test/tax.test.js"])") << shadow.err;
  EXPECT_EQ(shadow.json["run"]["missed"].to_json(), "[]");
}

TEST(Record, FollowsNodesOwnRunner) {
  expect_selection_by_function("node --test", "const { it } = require('node:test');\n");
}
TEST(Record, FollowsMocha) { expect_selection_by_function("mocha"); }
TEST(Record, FollowsJest) { expect_selection_by_function("jest"); }
TEST(Record, FollowsVitest) {
  expect_selection_by_function("vitest", "import { it } from 'vitest';\n");
}

TEST(Record, ALockfileSelectsOnlyForPackagesThatTheTestsLoad) {
  const std::string entry = "[[package]]\nname = \"";
  Recorded box({{"pyproject.toml", "[tool.pytest.ini_options]\n[tool.ruff]\nline-length = 80\n"},
                {"uv.lock",
                 entry + "pytest\"\nversion = \"1\"\n" + entry + "unheard-of\"\nversion = \"2\"\n"},
                {"test_a.py", "def test():\n    pass\n"}});
  EXPECT_EQ(box.selected_with("uv.lock", "\"2\"", "\"3\""), "");
  EXPECT_EQ(box.selected_with("uv.lock", "\"1\"", "\"3\""), "full");
  EXPECT_EQ(box.selected_with("uv.lock", "unheard-of", "a-new-plugin"), "full");
}

}  // namespace
}  // namespace annals::testing
