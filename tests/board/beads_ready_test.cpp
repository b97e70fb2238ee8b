// An imported issue is ready just when beads would say so, and an import takes linear work.
#include <nlohmann/json.hpp>

#include "board/beads/beads.hpp"
#include "board/beads/waits.hpp"
#include "board/test_board.hpp"

namespace annals::board {
namespace {

using Record = nlohmann::json;

Record dependency(const char* type, const std::string& target, const char* metadata = "") {
  return {{"type", type}, {"depends_on_id", target}, {"metadata", metadata}};
}

std::string issue(const std::string& id, const std::vector<Record>& dependencies = {},
                  Record more = Record::object()) {
  more.update({{"id", id}, {"title", id}, {"dependencies", dependencies}});
  return more.dump() + "\n";
}

Record child_of(const std::string& parent) { return dependency("parent-child", parent); }
Record after(const std::string& other) { return dependency("blocks", other); }

struct Imported : TestBoard {
  explicit Imported(const std::string& file) { std::ignore = import_beads(board, file, lead); }

  // The titles, one after another.
  std::string ready() {
    end_waits_that_are_over(store, board.scope(), time);
    std::string titles;
    for (const Task& task : tasks_in(store, board.scope(), false))
      titles += task.is_ready ? task.title : "";
    EXPECT_EQ(view_summary(board, {}).totals.of(List::ready), std::ssize(titles));
    return titles;
  }

  void lift(TaskId task) {
    const FactId blocker = ids_in(view_page(board, {List::blockers, task}, "", 1)).at(0);
    board.add_fact({.task = task, .kind = FactKind::decision, .resolves = blocker, .text = "go"},
                   lead);
  }
};

TEST(BeadsReady, WhatIsNotWorkIsHeldUntilItsRecordChanges) {
  for (const Record& fields : std::vector<Record>{{{"pinned", true}},
                                                  {{"ephemeral", true}},
                                                  {{"issue_type", "gate"}},
                                                  {{"issue_type", "molecule"}},
                                                  {{"status", "review"}},
                                                  {{"defer_until", "soon"}}}) {
    Imported test(issue("a", {}, fields) + issue("b"));
    EXPECT_EQ(test.ready(), "b") << fields;
    std::ignore =
        import_beads(test.board, issue("a", {}, {{"updated_at", "2999-01-01T00:00:00Z"}}), lead);
    EXPECT_EQ(test.ready(), "ab") << fields;
  }
}

TEST(BeadsReady, ADateHoldsAnIssueAndItsChildrenUntilItPasses) {
  const Time until = TestBoard().time + day_ms;
  Imported test(issue("a", {}, {{"defer_until", format_time(until)}}) +
                issue("b", {child_of("a")}) +
                issue("c", {}, {{"defer_until", "2020-01-01T00:00:00Z"}}));
  test.time = until - 1;
  EXPECT_EQ(test.ready(), "c");
  test.board.cancel(1, "", lead);
  EXPECT_EQ(test.ready(), "c");
  test.board.reject(1, "later after all", lead);
  test.time = until;
  EXPECT_EQ(test.ready(), "abc");
  EXPECT_EQ(test.board.task(1).evidence, 0);
}

TEST(BeadsReady, DescendantsWaitWithAnyOfTheirParents) {
  Imported test(issue("a") + issue("b", {dependency("conditional-blocks", "a")}) +
                issue("c", {child_of("b")}) + issue("d", {child_of("c"), child_of("a")}) +
                issue("e", {}, {{"status", "deferred"}}) + issue("f", {child_of("e")}));
  EXPECT_EQ(test.ready(), "a");
  test.board.cancel(1, "", lead);
  EXPECT_EQ(test.ready(), "bcd");
  test.board.reject(1, "needed after all", lead);
  EXPECT_EQ(test.ready(), "a");
  test.lift(5);
  EXPECT_EQ(test.ready(), "aef");
  test.lift(3);
  test.board.cancel(6, "", lead);
  EXPECT_EQ(test.ready(), "acde");
}

TEST(BeadsReady, AGateWaitsForAllOrAnyChildrenAndNotForTheirParent) {
  Imported test(issue("p") + issue("a", {child_of("p")}) + issue("b", {child_of("p")}) +
                issue("x", {dependency("waits-for", "p")}) +
                issue("y", {dependency("waits-for", "p", R"({"gate":"any-children"})")}) +
                issue("z", {dependency("waits-for", "a")}));
  EXPECT_EQ(test.ready(), "pabz");
  test.board.cancel(2, "", lead);
  EXPECT_EQ(test.ready(), "pbyz");
  test.board.cancel(3, "", lead);
  EXPECT_EQ(test.ready(), "pxyz");
  test.add({.title = "n", .parent = 1});
  EXPECT_EQ(test.ready(), "pyzn");
  test.board.cancel(4, "", lead);
  EXPECT_EQ(view_summary(test.board, {}).totals.of(List::blockers), 0);
}

TEST(BeadsReady, NothingInACycleIsReadyAndAPinnedIssueBlocksNothing) {
  Imported test(issue("a", {after("b")}) + issue("b", {after("a")}) +
                issue("p", {after("b")}, {{"status", "pinned"}}) +
                issue("c", {after("p"), after("missing"), child_of("p")}));
  EXPECT_EQ(test.ready(), "c");
  test.board.cancel(1, "", lead);
  EXPECT_EQ(test.ready(), "bc");
}

using Shape = std::function<std::vector<Record>(int number, int size)>;

std::int64_t work_to_import(const Shape& shape, int size, bool is_reversed) {
  std::string file;
  for (int at = 0; at < size; ++at) {
    const int number = is_reversed ? size - 1 - at : at;
    file += issue(std::to_string(number), shape(number, size));
  }
  return Imported(file).work();
}

TEST(BeadsReady, AnImportTakesLinearWorkWhateverItsShapeAndOrder) {
  if (testing::is_on_server())
    GTEST_SKIP() << "the statements are the same, and a server's plans vary with size";
  const auto name = [](int number) { return std::to_string(number); };
  const std::map<std::string, Shape> shapes{
      {"chain", [&](int n, int) { return std::vector{after(name(n - 1))}; }},
      {"ring", [&](int n, int size) { return std::vector{after(name((n + 1) % size))}; }},
      {"deep tree, blocked at each level",
       [&](int n, int) {
         return n % 2 == 0 ? std::vector{child_of(name(n - 2)), after(name(n + 1))}
                           : std::vector<Record>();
       }},
      {"one epic with many blockers and children",
       [&](int n, int size) {
         std::vector<Record> blockers;
         for (int other = 1; n == 0 && other < size; other += 2)
           blockers.push_back(after(name(other)));
         return n % 2 == 0 && n > 0 ? std::vector{child_of("0")} : blockers;
       }},
      {"many gates on many children", [&](int n, int) {
         return std::vector{n % 2 == 0 ? dependency("waits-for", "0") : child_of("0")};
       }}};
  for (const auto& [shape_name, shape] : shapes) {
    for (const bool is_reversed : {false, true}) {
      EXPECT_LT(work_to_import(shape, 400, is_reversed),
                5 * work_to_import(shape, 100, is_reversed))
          << shape_name << (is_reversed ? ", reversed" : "");
    }
  }
}

}  // namespace
}  // namespace annals::board
