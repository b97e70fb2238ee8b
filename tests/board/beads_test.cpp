#include "board/beads/beads.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "board/test_board.hpp"

namespace annals::board {
namespace {

using Issues = std::map<std::string, nlohmann::json>;

Issues issues_in(std::string_view lines) {
  Issues issues;
  for (const std::string_view line : split(trim(lines), '\n')) {
    const nlohmann::json issue = nlohmann::json::parse(line);
    issues[issue["id"]] = issue;
  }
  return issues;
}

std::string exported(TestBoard& test) {
  std::string lines;
  export_beads(test.board, [&](const std::string& line) { lines += line; });
  return lines;
}

std::vector<std::string> ready_titles(TestBoard& test) {
  std::vector<std::string> titles;
  for (const Item& item : view_page(test.board, {List::ready}, "", 100).items)
    titles.push_back(std::get<TaskLine>(item.record).task.title);
  return titles;
}

TEST(Beads, BlocksAndParentsDecideWhatIsReadyAndOddEdgesAreReported) {
  TestBoard test;
  const std::string file = testing::read_fixture("beads/issues.jsonl");
  const BeadsReport report = import_beads(test.board, file, lead);
  EXPECT_EQ(std::tuple(report.added, report.skipped, report.facts), std::tuple(7, 1, 1));
  std::string problems;
  for (const auto& [line, reason] : report.problems)
    problems += std::to_string(line) + " " + reason + "\n";
  for (const char* expected : {"1 s-1 depends on s-99, which is missing", "unknown type \"haunts\"",
                               "cycle", "8 a deleted issue"}) {
    EXPECT_THAT(problems, HasSubstr(expected));
  }
  EXPECT_THAT(ready_titles(test), ElementsAre("first"));
  test.board.cancel(1, "", lead);
  EXPECT_THAT(ready_titles(test), ElementsAre("epic", "child"));
}

TEST(Beads, AnExportLosesNothingButSecrets) {
  TestBoard test;
  std::string file = testing::read_fixture("beads/issues.jsonl");
  std::ignore = import_beads(test.board, "\xEF\xBB\xBF" + file + "\r\n{broken\n", lead);
  Issues expected = issues_in(file);
  expected.erase("s-8");
  expected["s-6"]["deploy"]["password"] = "[redacted:password]";
  EXPECT_EQ(issues_in(exported(test)), expected);
  EXPECT_EQ(outcome_of([&] { return import_beads(test.board, "id,title\n1,a\n", lead); }),
            "bad_input");
}

TEST(Beads, ASecretInAFieldForIdsIsRedactedToo) {
  TestBoard test;
  std::ignore = import_beads(test.board,
                             R"({"id":"a","title":"t","comments":[)"
                             R"({"text":"x","run":"password=Zq7Xw12345"}]})",
                             lead);
  EXPECT_THAT(exported(test), ::testing::Not(::testing::HasSubstr("Zq7Xw12345")));
}

TEST(Beads, ImportingAgainAddsNothingAndAnOlderFileUndoesNothing) {
  TestBoard test;
  const auto version = [](const char* status, const char* year) {
    return nlohmann::json{{"id", "a"},
                          {"title", status},
                          {"status", status},
                          {"updated_at", std::string(year) + "-01-01T00:00:00Z"}}
        .dump();
  };
  const auto import = [&](const std::string& file) {
    const BeadsReport report = import_beads(test.board, file, lead);
    return report.added + report.updated + report.facts;
  };
  EXPECT_EQ(import(version("deferred", "2020")), 1);
  EXPECT_FALSE(test.board.task(1).is_ready);
  EXPECT_EQ(import(version("open", "2022")), 1);
  EXPECT_TRUE(test.board.task(1).is_ready);
  EXPECT_EQ(import(version("closed", "2021")), 0);
  test.board.claim(1, worker);
  test.note(test.add({.after = {1}}), FactKind::blocker);
  EXPECT_EQ(import(version("closed", "2023")), 0);
  const std::string ours = exported(test);
  EXPECT_EQ(issues_in(ours)["a"]["status"], "in_progress");
  EXPECT_EQ(issues_in(ours)["a"]["assignee"], "worker");
  EXPECT_EQ(import(ours), 0);
  EXPECT_EQ(exported(test), ours);

  TestBoard elsewhere;
  EXPECT_EQ(import_beads(elsewhere.board, ours, lead).added, 2);
  EXPECT_THAT(predecessors_of(elsewhere.store, 2), ElementsAre(1));
  EXPECT_EQ(elsewhere.board.task(2).evidence, 0);
}

TEST(Beads, BlockersAndTheirResolversSurviveAnExport) {
  TestBoard test;
  const TaskId id = test.add();
  const FactId first = test.note(id, FactKind::blocker, "first");
  test.note(id, FactKind::blocker, "second");
  test.board.add_fact({.task = id,
                       .kind = FactKind::decision,
                       .resolves = first,
                       .line = 4,
                       .path = "a.txt",
                       .text = "fine"},
                      lead);
  TestBoard elsewhere;
  std::ignore = import_beads(elsewhere.board, exported(test), lead);
  EXPECT_THAT(ids_in(view_page(elsewhere.board, {List::blockers}, "", 9)), ElementsAre(2));
  EXPECT_EQ(elsewhere.board.fact(3).path, "a.txt");
  EXPECT_EQ(elsewhere.board.fact(3).line, 4);
}

TEST(Beads, ALiftedHoldAndADroppedParentStaySo) {
  TestBoard test;
  const auto file = [](const std::string& year) {
    return R"({"id":"p","title":"p"})"
           "\n"
           R"({"id":"c","title":"c","status":"deferred","updated_at":")" +
           year +
           R"(-01-01T00:00:00Z","dependencies":[{"depends_on_id":"p","type":"parent-child"}]})";
  };
  std::ignore = import_beads(test.board, file("2020"), lead);
  test.board.add_fact({.task = 2, .kind = FactKind::decision, .resolves = 1, .text = "go"}, lead);
  std::ignore = import_beads(test.board, file("2021"), lead);
  EXPECT_TRUE(test.board.task(2).is_ready);
  test.board.edit(2, {.parent = 0}, lead);
  std::ignore = import_beads(test.board, file("2021"), lead);
  EXPECT_EQ(test.board.task(2).parent, 0);
  EXPECT_EQ(issues_in(exported(test))["c"]["dependencies"].dump(), "[]");
}

TEST(Beads, AFileDoesNotOpenTheGate) {
  TestBoard test;
  const TaskId id = test.add({.verify = "make"});
  test.board.submit(id, "", lead);
  test.board.reject(id, "no", lead);
  nlohmann::json issue = issues_in(exported(test)).begin()->second;
  issue.update({{"status", "closed"}, {"updated_at", "2999-01-01T00:00:00Z"}});
  issue["comments"] = {{{"text", "works"}, {"created_at", "2020-01-01T00:00:00Z"}}};
  EXPECT_EQ(import_beads(test.board, issue.dump(), lead).problems.size(), 1);
  EXPECT_EQ(test.board.task(id).status, Status::submitted);
  EXPECT_EQ(test.board.task(id).evidence, 0);
}

TEST(Beads, TheRealFileComesBackWhole) {
  const std::string path = testing::sample_path("beads/beads-issues.jsonl");
  if (path.empty()) GTEST_SKIP() << "the real file in ../shared/data is absent";
  TestBoard test;
  const std::string file = testing::read_whole(path);
  const BeadsReport report = import_beads(test.board, file, lead);
  EXPECT_EQ(std::tuple(report.added, report.skipped, report.facts), std::tuple(150, 0, 4));
  EXPECT_EQ(std::ranges::count_if(
                report.problems,
                [](const BeadsProblem& problem) { return contains(problem.reason, "missing"); }),
            22);
  EXPECT_EQ(view_summary(test.board, {}).totals.of(Status::accepted), 99);
  EXPECT_EQ(nlohmann::json::diff(issues_in(file), issues_in(exported(test))).dump(), "[]");
  EXPECT_EQ(import_beads(test.board, file, lead).unchanged, 150);
}

}  // namespace
}  // namespace annals::board
