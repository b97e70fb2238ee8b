// Nothing passes on the word of tests that cannot judge the change.
#include "cli/checkout.hpp"

namespace annals::testing {
namespace {

const Files web_package{{"web/package.json", R"({"scripts":{"test":"node --test"}})"},
                        {"web/page.js", ""},
                        {"web/data.json", "{}"},
                        {"web/page.test.js", "require('./page')"}};

struct ClaimedTask : Checkout {
  explicit ClaimedTask(Files files, const Files& beside = {}) : Checkout(merged(files, beside)) {
    ask({"task", "add", "Change it"});
    ask({"task", "claim", "1"});
    ask({"fact", "add", "It works", "--task", "1"});
  }

  static Files merged(Files& files, const Files& more) {
    files.insert(more.begin(), more.end());
    return files;
  }

  // The exit statuses of affected --run and --shadow, task verify and task accept.
  std::string verdicts() {
    run({"task", "submit", "1"});
    std::string statuses;
    for (const Words& words : {Words{"affected", "--run"},
                               {"affected", "--shadow"},
                               {"task", "verify", "1"},
                               {"task", "accept", "1"}})
      statuses += std::to_string(run(words).status);
    return statuses;
  }
};

TEST(Done, FinishesATaskOnlyOnceItsCommandPasses) {
  Checkout box(web_package);
  box.ask({"task", "add", "Ship it", "--verify", "test -f shipped"});
  EXPECT_THAT(box.run({"task", "done", "1", "--json"}).out, HasSubstr("verify_failed"));
  EXPECT_THAT(box.run({"task", "show", "1", "--json"}).out, HasSubstr(R"("status":"open")"));
  box.write("project/shipped", "");
  EXPECT_THAT(box.run({"task", "done", "1"}).out, HasSubstr("Accepted task 1"));
  EXPECT_THAT(box.run({"task", "done", "1", "--json"}).out, HasSubstr("wrong_status"));
  box.ask({"task", "reject", "1", "--reason", "not yet"});
  EXPECT_EQ(box.run({"task", "done", "1"}).status, 0);
}

TEST(Done, TestsTheChangesOfATaskThatWasNeverClaimed) {
  for (const bool was_rejected : {false, true}) {
    Checkout box(web_package);
    box.ask({"task", "add", "Change it"});
    box.write("project/web/page.js", "throw 1");
    if (was_rejected) {
      box.ask({"task", "submit", "1"});
      box.ask({"task", "reject", "1", "--reason", "it throws"});
    }
    EXPECT_THAT(box.run({"task", "done", "1", "--fact", "works", "--json"}).out,
                HasSubstr("verify_failed"));
    box.write("project/web/page.js", "// mended");
    EXPECT_THAT(box.run({"task", "done", "1"}).out, HasSubstr("page.test.js"));
  }
}

TEST(Done, IsRefusedWhereAcceptIs) {
  Checkout box(web_package);
  const auto done = [&](Words words) {
    words.insert(words.begin(), {"task", "done", "--json"});
    return box.run(words).out;
  };
  box.ask({"task", "add", "Theirs", "--verify", "touch ran"});
  box.ask({"task", "claim", "1", "--actor", "worker"});
  EXPECT_THAT(done({"1", "--actor", "worker", "--yes"}), HasSubstr("not_lead"));
  EXPECT_THAT(done({"1"}), HasSubstr("conflict"));
  EXPECT_FALSE(exists(box.path("project/ran")));

  box.ask({"task", "add", "Ask the bank"});
  EXPECT_THAT(done({"2"}),
              ::testing::AllOf(HasSubstr("evidence_missing"), HasSubstr("task done 2 --fact")));
  box.ask({"fact", "add", "no answer", "--task", "2", "--kind", "blocker"});
  EXPECT_THAT(done({"2", "--waive", "no time"}), HasSubstr(R"("code":"blocked")"));
  box.ask({"fact", "add", "they rang", "--task", "2", "--resolves", "1"});
  EXPECT_THAT(done({"2", "--fact", "they agreed"}), HasSubstr(R"("status":"accepted")"));
}

TEST(Gate, CodeThatNoKnownTestJudgesNeverPasses) {
  const Files files{{"api/go.mod", ""},         {"api/main.go", ""},   {"api/routes.yaml", ""},
                    {"deploy.sh", ""},          {"Makefile", ""},      {"docs/CMakeLists.txt", ""},
                    {"web/Dockerfile", ""},     {"rules.unheard", ""}, {"tool/count.py", ""},
                    {"cli/package.json", "{}"}, {"cli/main.js", ""}};
  for (const auto& [name, text] : files) {
    for (const Files& beside : {web_package, Files()}) {
      ClaimedTask box(files, beside);
      box.append("project/" + name, " ");
      EXPECT_EQ(box.ask({"affected"})["unjudged"], "[\"" + name + "\"]");
      EXPECT_EQ(box.verdicts(), "1111") << name;
    }
  }
}

TEST(Gate, DeletingSuchCodeOrChangingItBesideTestedCodeDoesNotPass) {
  ClaimedTask box({{"main.go", ""}}, web_package);
  remove_tree(box.path("project/main.go"));
  box.append("project/web/page.js", "\n");
  EXPECT_EQ(box.verdicts(), "1111");
  EXPECT_THAT(box.run({"affected", "--run"}).err,
              ::testing::AllOf(HasSubstr("main.go"), HasSubstr("[impact] command")));
  for (const char* step : {"verify", "accept"})
    EXPECT_THAT(box.run({"task", step, "1"}).err, HasSubstr("task edit 1 --verify COMMAND"));
  box.ask({"task", "edit", "1", "--verify", "true"});
  EXPECT_EQ(box.verdicts(), "1100");
}

TEST(Gate, TestsWithoutARunnerOrThatOnlyReadTheCodeJudgeNothing) {
  ClaimedTask no_runner(Files{{"a.js", ""}, {"a.test.js", "require('./a')"}});
  no_runner.append("project/a.js", "\n");
  EXPECT_EQ(no_runner.run({"task", "submit", "1"}).status, 0);
  EXPECT_EQ(no_runner.run({"task", "accept", "1"}).status, 1);
  EXPECT_EQ(no_runner.verdicts(), "1111");

  ClaimedTask reader({{"package.json", web_package.at("web/package.json")},
                      {"lib.rs", ""},
                      {"a.test.js", "require('fs').readFileSync('lib.rs')"}});
  reader.append("project/lib.rs", "(");
  EXPECT_EQ(reader.verdicts(), "1111");
}

TEST(Gate, WhereTheChangesAreNotKnownOtherLanguagesCountAsChanged) {
  EXPECT_EQ(ClaimedTask({{"main.go", ""}}, web_package)
                .run({"affected", "--run", "--base", "gone"})
                .status,
            1);
  EXPECT_EQ(
      ClaimedTask({{"ci.sh", ""}}, web_package).run({"affected", "--run", "--base", "gone"}).status,
      0);
}

TEST(Gate, DocumentationAndWhatTheTestsCanJudgePass) {
  for (const char* name : {"README.md", "docs/guide.md", "docs/sketch.puml", "logo.png",
                           ".beads/issues.jsonl", "notes.txt", ".gitignore"}) {
    for (const Files& beside : {web_package, Files()}) {
      ClaimedTask box({{"go.mod", ""}, {"main.go", ""}}, beside);
      box.write(std::string("project/") + name, "words");
      EXPECT_EQ(box.verdicts(), "0000") << name;
    }
  }
  for (const char* name : {"web/page.js", "web/data.json"}) {
    ClaimedTask box({{"go.mod", ""}}, web_package);
    box.append(std::string("project/") + name, "\n");
    EXPECT_EQ(box.verdicts(), "0000") << name;
  }
}

TEST(Gate, CodeThatNoTestReachesDoesNotPassBesideTestsOfItsLanguage) {
  const Files tested{{"package.json", web_package.at("web/package.json")},
                     {"a.js", ""},
                     {"a.test.js", "require('./a')"},
                     {"test_a.py", ""}};
  for (const char* name : {"lonely.js", "lonely.py", "types.d.ts", "webpack.config.js", "setup.py",
                           "docs/conf.py", "docs/build.sh", "docs/publish", ".claude/hooks/stop"}) {
    ClaimedTask box(tested);
    box.write(std::string("project/") + name, "#!/usr/bin/env thing\nbroken (");
    box.append("project/a.js", "\n");
    EXPECT_EQ(box.verdicts(), "1111") << name;
    EXPECT_THAT(box.run({"affected", "--run"}).err,
                ::testing::AllOf(HasSubstr(name), HasSubstr("[impact] command")));
  }
}

TEST(Gate, ARenameAndWhatTheRunnerLoadsAreJudgedByTheTests) {
  ClaimedTask box({{"package.json", R"({"scripts":{"test":"node -r ./setup.js --test"}})"},
                   {"setup.js", "require('./helper')"},
                   {"helper.js", ""},
                   {"old.js", ""},
                   {"a.test.js", "require('./old')"}});
  rename_path(box.path("project/old.js"), box.path("project/new.js"));
  box.write("project/a.test.js", "require('./new')");
  box.append("project/helper.js", "\n");
  EXPECT_EQ(box.verdicts(), "0000");
}

TEST(Gate, FilesThatAreNoCodeNeedNoTest) {
  for (const Files& beside : {web_package, Files()}) {
    ClaimedTask box({{"go.mod", ""}, {"main.go", ""}}, beside);
    for (const char* name : {".DS_Store",
                             "web/.DS_Store",
                             ".cursor/rules/style.mdc",
                             ".cursorrules",
                             ".clinerules",
                             ".aider.input.history",
                             ".aider.tags.cache.v4/cache.db",
                             ".idea/shop.iml",
                             ".idea/.name",
                             "shop.code-workspace",
                             ".main.go.swp",
                             "main.go~",
                             "main.go.orig",
                             ".beads/.local_version",
                             ".coverage",
                             "nohup.out",
                             ".node-version",
                             ".tool-versions",
                             ".unheard-of/state",
                             "CNAME",
                             "MAINTAINERS",
                             "web/hero.avif",
                             "web/tour.webm",
                             "web/icons.eot",
                             "web/site.webmanifest"})
      box.write(std::string("project/") + name, "words");
    box.write("project/art/logo.unheard", std::string("a\0binary", 8));
    EXPECT_EQ(box.ask({"affected"})["unjudged"], "[]");
    EXPECT_EQ(box.verdicts(), "0000");
  }
  for (const char* name :
       {"BUILD", ".husky/pre-commit", ".cargo/config.toml", "testdata/want.out"}) {
    ClaimedTask box({{"go.mod", ""}, {"main.go", ""}}, web_package);
    box.write(std::string("project/") + name, "words");
    EXPECT_EQ(box.ask({"affected"})["unjudged"], std::string("[\"") + name + "\"]");
  }
}

TEST(Gate, FromASubfolderCodeThatChangedElsewhereDoesNotPass) {
  for (const char* name : {"main.go", "cli/main.js"}) {
    ClaimedTask box({{name, ""}, {"web/annals.toml", "impact.command = ['true']"}}, web_package);
    box.folder = box.path("project/web");
    box.write("project/README.md", "words");
    EXPECT_EQ(box.run({"affected", "--run"}).status, 0);
    box.write(std::string("project/") + name, "broken (");
    const Output refused = box.run({"affected", "--run"});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, ::testing::AllOf(HasSubstr(name), HasSubstr("top of the repository")));
  }
}

TEST(Gate, DocumentationNeedsNoRunnerThoughATestMayReadIt) {
  ClaimedTask box(Files{{"a.test.js", "require('fs').readFileSync(process.argv[2])"}});
  box.write("project/README.md", "words");
  EXPECT_EQ(box.selected(), "a.test.js");
  EXPECT_EQ(box.verdicts(), "0100");  // --shadow is asked to run every test, and cannot.
  EXPECT_EQ(box.ask({"task", "show", "1"}).json["receipt"]["tests"].to_json(), "[]");
}

TEST(Gate, TheUsersOwnCommandJudgesWhatAnnalsCannot) {
  const std::string check = "['grep', '-q', 'sound', 'main.go']";
  for (const auto& [setting, beside] : {std::pair("impact.command = " + check, web_package),
                                        {"impact.runner = " + check, Files()}}) {
    ClaimedTask box({{"main.go", ""}, {"annals.toml", setting}}, beside);
    box.write("project/main.go", "broken");
    EXPECT_EQ(box.verdicts(), "1111") << setting;
    box.write("project/main.go", "sound");
    EXPECT_EQ(box.verdicts(), "0000") << setting;
  }
  for (const char* setting :
       {"impact.ignore = ['main.go']", "impact.inputs = {web = ['main.go']}"}) {
    ClaimedTask box({{"main.go", ""}, {"annals.toml", setting}}, web_package);
    box.write("project/main.go", "changed");
    EXPECT_EQ(box.verdicts(), "0000") << setting;
  }
}

}  // namespace
}  // namespace annals::testing
