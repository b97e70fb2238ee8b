#include <fmt/core.h>

#include "cli/edited.hpp"

namespace annals::testing {
namespace {

TEST(Blame, GivesEachLineToTheLastEditThatAddedItAndNoneToAPerson) {
  Edited box;
  box.created_by("a", "ledger.py", open_line + read_line + return_line);
  ClaudeLog second = box.begin("b", "Sort the entries by date");
  second.reply("The report reads them in order, so they are sorted once, here.");
  box.save(
      box.edit(second, "ledger.py", read_line + return_line, read_line + sort_line + return_line));
  ClaudeLog failed = box.begin("failed", "Sort them");
  box.save(box.edit(failed, "ledger.py", "x", sort_line, true));
  box.put("ledger.py", ledger + "print('typed by a person, and in no log')\n");

  EXPECT_EQ(box.authors("ledger.py"), "a a b a -");
  const Output third = box.ask({"blame", "ledger.py", "--lines", "3,3"});
  EXPECT_THAT(third.each("lines", "seq"), ElementsAre("3"));
  EXPECT_THAT(third.each("turns", "request"), ElementsAre("Sort the entries by date"));
  EXPECT_THAT(third.each("turns", "explanation"), ElementsAre(HasSubstr("sorted once")));
  EXPECT_THAT(third.each("turns", "model"), ElementsAre("test-model"));
  EXPECT_THAT(box.run({"blame", "ledger.py"}).out, HasSubstr("No log shows who wrote line 5."));
}

TEST(Blame, TellsLikeLinesApartByTheirNeighbours) {
  Edited box;
  const auto function = [](const std::string& name) {
    return fmt::format(
        "func {0}Everything() error {{\n\terr := {0}AllTheRows()\n\tif err != nil {{\n\t\treturn "
        "fmt.Errorf(\"failed: %w\", err)\n\t}}\n}}\n",
        name);
  };
  box.created_by("a", "rows.go", function("load"));
  ClaudeLog second = box.begin("b", "Save them too");
  box.save(box.edit(second, "rows.go", "", function("save")));
  box.put("rows.go", function("load") + function("save"));
  EXPECT_EQ(box.authors("rows.go"), "a a a a a a b b b b b b");
}

TEST(Blame, SurvivesAFormatterAndWindowsLineEndings) {
  Edited box;
  box.created_by("a", "cart.js",
                 "const total = items.map(item => priceOf(item, 'EUR', customer.discount))\n"
                 "report(\n  total,\n  customer.address\n)\n");
  box.put("cart.js",
          "\xEF\xBB\xBF"
          "const total = items.map((item) =>\r\n    priceOf(item, \"EUR\", customer.discount),\r\n"
          ");\r\nreport(total, customer.address);\r\n");
  EXPECT_EQ(box.authors("cart.js"), "a a a a");
}

TEST(Blame, FollowsARenameAndAMoveButNotACopy) {
  Edited box;
  box.created_by("a", "old/ledger.py", ledger);
  box.put("books/accounts.py", "import os\n" + ledger);
  EXPECT_EQ(box.authors("books/accounts.py"), "- a a a a");
  EXPECT_THAT(box.ask({"why", "books/accounts.py"}).each("sessions", "id"), ElementsAre("a"));
  box.put("old/ledger.py", "import sys\n");
  EXPECT_EQ(box.authors("books/accounts.py"), "- a a a a");
  box.put("old/ledger.py", ledger);
  EXPECT_EQ(box.authors("books/accounts.py"), "- - - - -");
}

TEST(Blame, BoilerplateOfAFileThatIsGoneWasNotMoved) {
  Edited box;
  const std::string imports =
      "from accounting.currencies import EURO, POUND\nfrom accounting.periods import Quarter\n";
  box.created_by("a", "scratch.py", imports + "print(Quarter.now())\n");
  box.created_by("b", "report.py", imports + "report(EURO)\n");
  box.put("report.py", imports + "report(EURO)\n");
  box.put("ledger.py", imports + ledger + "\"\"\"Kept by hand, and by nobody else.\"\"\"\n");
  EXPECT_EQ(box.authors("ledger.py"), "- - - - - - -");
}

TEST(Blame, ARenamedFileKeepsItsAuthorWhenItIsCopiedLater) {
  Edited box;
  box.created_by("a", "old.py", ledger);
  box.put("new.py", ledger);
  box.created_by("b", "twin.py", ledger);
  box.put("twin.py", ledger);
  EXPECT_EQ(box.authors("new.py"), "a a a a");
}

// Session a writes two lines and a person a third, which are committed. Then b writes two again.
struct RewrittenAfterItsCommit : Edited {
  explicit RewrittenAfterItsCommit(const std::string& repository = "") {
    const std::string file = repository + "ledger.py";
    const std::string top = project() + "/" + repository;
    created_by("a", file, open_line + read_line);
    put(file, open_line + read_line + sort_line);
    git(top, {"init", "-q"});
    git(top, {"add", "-A"});
    git(top, {"commit", "-qm", "Sort", "--date=2026-03-01T12:00:00Z"});
    git(top, {"rebase", "-q", "--root", "--committer-date-is-author-date"});
    ClaudeLog later = begin("b", "Try it on a branch");
    save(edit(later, file, "# end\n", read_line + sort_line + return_line));
    put(file, ledger);
  }
};

TEST(Blame, NoEditIsGivenALineThatWasCommittedBeforeIt) {
  RewrittenAfterItsCommit box;
  EXPECT_EQ(box.authors("ledger.py"), "a a - b");
  EXPECT_THAT(box.ask({"why", "ledger.py:2-3"}).each("sessions", "id"), ElementsAre("a"));
  box.put("ledger.py", "import os\n" + ledger);
  EXPECT_EQ(box.authors("ledger.py"), "- a a - b");
  box.commit("Return it");
  EXPECT_EQ(box.authors("ledger.py"), "- a a - b");
  EXPECT_EQ(RewrittenAfterItsCommit("inner/").authors("inner/ledger.py"), "a a - b");
}

TEST(Blame, DatesTheLinesBetweenTwoUncommittedChangesFarApart) {
  RewrittenAfterItsCommit box;
  std::string above;
  std::string below;
  for (int line = 0; line < 1500; ++line) {
    above += fmt::format("above_{} = 0\n", line);
    below += fmt::format("below_{} = 0\n", line);
  }
  box.put("ledger.py", above + open_line + read_line + sort_line + below);
  box.commit("Grow");
  box.put("ledger.py", "import os\n" + above + ledger + below + "main()\n");
  EXPECT_THAT(box.authors("ledger.py"), HasSubstr("- a a - b -"));
}

TEST(Blame, DatesLinesWhateverTheRepositorysSettingsAndRunsNoFilter) {
  RewrittenAfterItsCommit box;
  box.put(".gitattributes", "*.py filter=mark\n");
  box.git(box.project(), {"config", "filter.mark.clean", "touch ran; cat"});
  box.git(box.project(), {"config", "blame.ignoreRevsFile", "missing"});
  EXPECT_EQ(box.authors("ledger.py"), "a a - b");
  EXPECT_FALSE(exists(box.project() + "/ran"));
}

TEST(Blame, SaysThatLinesWereNotDatedWhenTimeRanOut) {
  RewrittenAfterItsCommit box;
  box.ask({"index"});
  for (const char* command : {"blame", "why"}) {
    EXPECT_EQ(box.run({command, "ledger.py", "--json", "--timeout=0"})["complete"], "false");
    EXPECT_THAT(box.run({command, "ledger.py", "--timeout=0"}).err, HasSubstr("Time ran out"));
  }
}

TEST(Blame, CodeQuotedInAPlanWasNotWrittenByIt) {
  Edited box;
  box.created_by("a", "plan.md", ledger);
  box.put("ledger.py", ledger);
  EXPECT_EQ(box.authors("ledger.py"), "- - - -");
}

TEST(Blame, WritingAWholeFileAgainClaimsOnlyItsNewLines) {
  Edited box;
  ClaudeLog log = box.begin("a", "Sort the entries");
  box.use_tool(log, "Read", {{"file_path", box.project() + "/ledger.py"}},
               "     1→" + open_line + "     2→" + read_line + "     3→" + return_line);
  box.save(box.create(log, "ledger.py", ledger));
  box.put("ledger.py", ledger);
  EXPECT_EQ(box.authors("ledger.py"), "- - a -");

  box.created_by("b", "other.py", open_line + read_line + return_line);
  box.created_by("c", "other.py", ledger);
  box.put("other.py", ledger);
  EXPECT_EQ(box.authors("other.py"), "b b c b");
}

TEST(Blame, FollowsEditsMadeThroughTheShell) {
  const std::string added = "    audit.record('ledger opened', path)\n";
  for (const std::string& command : {
           "cat >> src/ledger.py <<'EOF'\n" + added + "EOF",
           "cd src && tee -a ledger.py <<'EOF' >/dev/null\n" + added + "EOF\npytest",
           "echo \"    audit.record('ledger opened', path)\" >> src/ledger.py" + std::string(),
           "sed -i '' \"s/^    pass$/    audit.record('ledger opened', path)/\" src/ledger.py" +
               std::string(),
           "perl -pi -e 's/old_logger.write/audit.record/g' src/ledger.py" + std::string(),
           fmt::format("git apply <<'EOF'\n--- a/src/ledger.py\n+++ b/src/ledger.py\n@@ -1 +1,2 "
                       "@@\n {}+{}EOF",
                       open_line, added),
           fmt::format(R"(python3 - <<'EOF'
p = 'src/ledger.py'
s = open(p).read().replace("""{0}""", """{0}{1}""")
open(p, 'w').write(s)
EOF)",
                       open_line, added),
       }) {
    Edited box;
    box.save(box.begin("a", "Audit the ledger")
                 .shell(command, "Exit code 1", command.ends_with("pytest")));
    box.save(box.begin("looks", "Only look")
                 .shell("grep -n \"" + added + "\" src/ledger.py > /dev/null", added));
    box.put("src/ledger.py", open_line + added);
    EXPECT_EQ(box.authors("src/ledger.py"), "- a") << command;
    EXPECT_THAT(box.ask({"why", "src/ledger.py"}).each("sessions", "id"), ElementsAre("a"))
        << command;
  }
}

TEST(Blame, ShellEditsClaimNothingThatTheyOnlyReadOrFailedToWrite) {
  Edited box;
  box.save(
      box.begin("a", "Sort the entries")
          .shell("cat over.py", open_line + read_line)
          .shell("cat > over.py <<'EOF'\n" + open_line + read_line + sort_line + "EOF", "")
          .shell("git apply <<'EOF'\n--- a/failed.py\n+++ b/failed.py\n@@ -0,0 +1 @@\n+" +
                     sort_line + "EOF",
                 "Exit code 1", true)
          .shell(
              "python3 -c \"s = open('script.py').read(); assert 'def close_ledger(path):' in s; "
              "open('script.py', 'w').write(s + '    flush_everything(path)')\"",
              ""));
  box.put("over.py", open_line + read_line + sort_line);
  box.put("failed.py", sort_line);
  box.put("script.py", "def close_ledger(path):\n    flush_everything(path)\n");
  EXPECT_EQ(box.authors("over.py"), "- - a");
  EXPECT_EQ(box.authors("failed.py"), "-");
  EXPECT_EQ(box.authors("script.py"), "- a");
}

TEST(Blame, ASmallEditClaimsOnlyTheLineThatItIsKnownToHaveChanged) {
  Edited box;
  box.created_by("a", "flags.py", "verbose_logging = False\ntotal_price = base + tax * quantity\n");
  ClaudeLog second = box.begin("b", "Turn it on");
  box.edit(second, "flags.py", "False", "enabled");
  box.save(box.edit(second, "flags.py", "base + tax * quantity", "(base + tax) * quantity"));
  box.put("flags.py",
          "verbose_logging = enabled\ntotal_price = (base + tax) * quantity\nprint('enabled by a "
          "person')\n");
  EXPECT_EQ(box.authors("flags.py"), "b b -");
}

TEST(Blame, ALineThatWasTakenOutBelongsToWhoeverBroughtItBack) {
  Edited box;
  box.created_by("a", "ledger.py", open_line + read_line);
  ClaudeLog second = box.begin("b", "Read nothing");
  box.save(box.edit(second, "ledger.py", read_line, "    pass\n"));
  box.created_by("c", "ledger.py", open_line + read_line);
  box.put("ledger.py", open_line + read_line);
  EXPECT_EQ(box.authors("ledger.py"), "a c");
}

TEST(Blame, ARenamedIdentifierClaimsItsLines) {
  Edited box;
  box.save(box.begin("a", "Rename it").shell("sed -i 's/records/entries/g' ledger.py", ""));
  box.put("ledger.py", "import subentries\n" + sort_line + return_line);
  EXPECT_EQ(box.authors("ledger.py"), "- a a");
}

TEST(Blame, FollowsASessionFromAnotherFolderButTellsNoAgentOfIt) {
  Edited box;
  make_private_folder(box.path("elsewhere"));
  ClaudeLog outside = box.begin("outside", "Work on the walrus", box.path("elsewhere"));
  box.create(outside, "ledger.py", ledger);
  box.save(box.create(outside, box.path("elsewhere/notes.py"),
                      "print('a namesake in another project')\n"));
  box.put("ledger.py", ledger);
  box.put("notes.py", "print('a namesake in another project')\n");
  EXPECT_EQ(box.authors("ledger.py"), "outside outside outside outside");
  EXPECT_EQ(box.authors("notes.py"), "-");
  EXPECT_THAT(box.run({"blame", "ledger.py"}).err, HasSubstr("--all-workspaces"));
  EXPECT_THAT(box.use("blame", {{"path", "ledger.py"}}),
              ::testing::AllOf(HasSubstr("No log shows"), Not(HasSubstr("walrus"))));
}

TEST(Blame, FollowsAWorktreeThatIsGone) {
  Edited box;
  box.created_by("a", box.path("gone-worktree/src/ledger.py"), ledger);
  box.put("src/ledger.py", ledger);
  EXPECT_EQ(box.authors("src/ledger.py"), "a a a a");
  EXPECT_THAT(box.use("blame", {{"path", "ledger.py"}, {"lines", "2,3"}}),
              ::testing::AllOf(HasSubstr("lines 2-3"), HasSubstr("Please write"),
                               Not(HasSubstr("read_entries"))));
}

TEST(Blame, ASubagentsEditsCountOnceWhetherOrNotItsLogIsThere) {
  for (const bool has_own_log : {false, true}) {
    Edited box;
    const Json call{{"type", "tool_use"},
                    {"id", "t"},
                    {"name", "Write"},
                    {"input", {{"file_path", box.project() + "/ledger.py"}, {"content", ledger}}}};
    const Json message{{"model", "small-model"}, {"content", Json::array({call})}};
    const std::string saved =
        box.save(box.begin("parent", "Delegate the ledger")
                     .raw(Json{{"type", "progress"},
                               {"uuid", "p1"},
                               {"data", {{"agentId", "7"}, {"message", {{"message", message}}}}}}
                              .dump()));
    if (has_own_log) {
      const std::string folder = std::string(parent_folder(saved)) + "/parent/subagents";
      make_private_folder(folder);
      write_file_atomically(folder + "/agent-7.jsonl", "");
    }
    box.put("ledger.py", ledger);
    EXPECT_EQ(box.ask({"blame", "ledger.py"}).each("turns", "model"),
              has_own_log ? Words{} : Words{"small-model"});
  }
}

TEST(Blame, ShowsNoSecretAndKeepsEveryLineAtItsNumber) {
  Edited box;
  const std::string key =
      "-----BEGIN RSA PRIVATE "
      "KEY-----\nMIIEowIBAAKCAQEAx7Zq8vN3kTb2Lw9sYh4Rj6Pd1Uf5Gc0Ve8Xn2Mo7Ia3\n-----END RSA PRIVATE "
      "KEY-----\n";
  const std::string text = key + "DB_PASSWORD=k8Vq2mZt4xw9\n" + open_line;
  box.created_by("a", "settings.py", text);
  box.put("settings.py", text);
  const std::string shown = box.run({"blame", "settings.py"}).out;
  EXPECT_THAT(shown, ::testing::AllOf(Not(HasSubstr("k8Vq2mZt4x")), Not(HasSubstr("MIIEow")),
                                      HasSubstr("5  def open_ledger")));
  EXPECT_THAT(box.authors("settings.py"), ::testing::EndsWith("a a"));
}

TEST(Blame, RefusesWhatHasNoSuchLines) {
  Edited box;
  box.put("src/ledger.py", ledger);
  box.put("logo.png", std::string("PNG\0\1", 5));
  const auto code = [&](Words words) {
    words.insert(words.begin(), {"--json", "blame"});
    return box.run(words).error_code();
  };
  EXPECT_EQ(code({"missing.py"}), "not_found");
  EXPECT_EQ(code({"src"}), "bad_input");
  EXPECT_EQ(code({"logo.png"}), "bad_input");
  EXPECT_EQ(code({"src/ledger.py", "--lines", "5,6"}), "bad_input");
  EXPECT_EQ(code({"src/ledger.py", "--lines", "3,2"}), "bad_input");
  EXPECT_EQ(code({"src/ledger.py", "--lines", "all"}), "usage");
  EXPECT_THAT(box.ask({"blame", "src/ledger.py", "--lines", "3,99"}).each("lines", "line"),
              ElementsAre("3", "4"));
}

TEST(Blame, ForgetsWithTheSession) {
  Edited box;
  box.created_by("a", "old.py", ledger);
  box.put("ledger.py", ledger);
  EXPECT_EQ(box.authors("ledger.py"), "a a a a");
  box.ask({"forget", "a", "--yes"});
  EXPECT_EQ(box.authors("ledger.py"), "- - - -");
}

}  // namespace
}  // namespace annals::testing
