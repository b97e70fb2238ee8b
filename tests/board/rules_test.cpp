// What the model leaves out: receipts, staleness, limits, scope and cost.
#include "board/test_board.hpp"

namespace annals::board {
namespace {

TEST(Gate, OnlyTheNewestReceiptCountsAndOnlyForTheTreeThatItSaw) {
  TestBoard test;
  const TaskId id = test.add({.verify = "make"});
  test.note(id);
  const auto verify = [&](int status) {
    test.board.add_receipt({.task = id,
                            .time = test.time,
                            .exit_status = status,
                            .command = "make",
                            .tree_hash = test.tree},
                           worker);
  };
  const auto accept = [&] { return outcome_of([&] { return test.board.accept(id, {}, lead); }); };
  test.board.submit(id, "", lead);
  EXPECT_EQ(accept(), "evidence_missing");
  verify(0);
  verify(1);
  EXPECT_EQ(accept(), "evidence_missing");
  verify(0);
  test.tree = "tree-2";
  EXPECT_EQ(accept(), "stale_receipt");
  test.tree = "tree-1";
  EXPECT_EQ(accept(), "ok");

  test.board.reject(id, "not so", lead);
  test.board.claim(id, worker);
  test.board.submit(id, "", worker);
  EXPECT_EQ(accept(), "evidence_missing");
  verify(0);
  EXPECT_EQ(outcome_of([&] { return test.board.edit(id, {.verify = "true"}, worker); }),
            "not_lead");
  test.board.edit(id, {.verify = "make all"}, lead);
  EXPECT_EQ(accept(), "evidence_missing");
  test.board.accept(id, "docs only", {"person", true});
  EXPECT_EQ(detail_of(test.board, id).steps.back().note, "docs only");
}

TEST(Staleness, AnOwnerOrLeadIsTakenOverOnlyWhenGoneFromBoardAndLogs) {
  TestBoard test;
  const TaskId id = test.add();
  test.board.claim(id, worker);
  const auto take = [&] {
    return outcome_of([&] { return test.board.take_over_claim(id, rival); });
  };
  test.time += 29 * minute_ms;
  EXPECT_EQ(take(), "conflict");
  EXPECT_EQ(outcome_of([&] { return test.board.take_over_lead(id, rival); }), "conflict");
  test.seen_in_logs["worker"] = test.time;
  test.time += 29 * minute_ms;
  EXPECT_FALSE(test.board.is_stale(test.board.task(id)));
  EXPECT_EQ(take(), "conflict");
  test.time += 2 * minute_ms;
  EXPECT_TRUE(test.board.is_stale(test.board.task(id)));
  EXPECT_EQ(outcome_of([&] { return test.board.claim(id, rival); }), "conflict");
  EXPECT_EQ(take(), "ok");
  EXPECT_EQ(detail_of(test.board, id).steps.back().note, "from worker");
  const Task led = test.board.take_over_lead(id, rival);
  EXPECT_EQ(led.creator + " " + led.lead + " " + led.owner, "lead rival rival");
}

TEST(Planning, ACycleIsRefusedByName) {
  TestBoard test;
  test.add();
  test.add({.after = {1}});
  test.add({.parent = 2, .after = {2}});
  EXPECT_THAT([&] { test.board.edit(1, {.after = {3}}, lead); },
              ::testing::ThrowsMessage<Error>(HasSubstr("task 1 after 3 after 2 after 1")));
  EXPECT_EQ(outcome_of([&] { return test.board.edit(2, {.parent = 3}, lead); }), "bad_input");
  EXPECT_TRUE(test.board.edit(2, {.not_after = {1}}, lead).is_ready);
}

TEST(Planning, BadInputChangesNothing) {
  TestBoard test;
  for (const Plan& plan : std::vector<Plan>{{.title = " "},
                                            {.priority = 5},
                                            {.note = std::string(max_text_bytes + 1, 'x')},
                                            {.labels = {{"two\nlines"}}},
                                            {.verify = "curl -u admin:hunter2hunter2 x"}}) {
    EXPECT_EQ(outcome_of([&] { return test.add(plan); }), "bad_input");
  }
  EXPECT_EQ(outcome_of([&] { return test.add({.after = {1}}); }), "not_found");
  EXPECT_EQ(test.add(), 1);
}

TEST(Pages, ATokenServesOnlyItsOwnListAndWorkspace) {
  TestBoard test;
  for (int left = 3; left > 0; --left) test.add();
  const std::string token = view_page(test.board, {}, "", 1).next_page;
  const auto next = [&](Board& board, const Selection& selection, const std::string& given) {
    return outcome_of([&] { return view_page(board, selection, given, 1); });
  };
  Board other(test.store, test.store.scope_of("/home/dev/other"), {});
  EXPECT_EQ(next(test.board, {}, token), "ok");
  EXPECT_EQ(next(other, {}, token), "bad_input");
  EXPECT_EQ(next(test.board, {List::ready}, token), "bad_input");
  EXPECT_EQ(next(test.board, {.run = ""}, token), "bad_input");
  EXPECT_EQ(outcome_of([&] { return other.claim(1, worker); }), "not_found");
  for (std::size_t at = 1; at < token.size(); ++at) {
    std::string damaged = token;
    damaged[at] = damaged[at] == '1' ? '2' : '1';
    EXPECT_EQ(next(test.board, {}, damaged), "bad_input");
    EXPECT_EQ(next(test.board, {}, token.substr(0, at)), "bad_input");
  }
  Page before_all = read_page(test.store, test.board.scope(), {}, "", 1);
  before_all.members = {{.id = std::numeric_limits<std::int64_t>::min()}};
  EXPECT_EQ(next(test.board, {}, before_all.token_after(1)), "bad_input");
}

// Of the first two pages of every list, narrowed in every way.
std::vector<std::int64_t> steps_of_pages(TestBoard& test) {
  std::vector<std::int64_t> steps;
  for (const List list :
       {List::tasks, List::ready, List::late, List::blockers, List::facts, List::handoffs}) {
    for (const TaskId task : {0, list > List::ready ? 1 : 0}) {
      for (const std::optional<std::string>& run :
           std::vector<std::optional<std::string>>{{}, "run", "", "none"}) {
        const std::int64_t before = test.work();
        const Page first = read_page(test.store, test.board.scope(), {list, task, run}, "", 5);
        std::ignore = read_page(test.store, test.board.scope(), {list, task, run},
                                first.token_after(first.members.size()), 5);
        steps.push_back(test.work() - before);
      }
    }
  }
  return steps;
}

TEST(Pages, CostWhatTheyReturnWhateverElseTheBoardHolds) {
  TestBoard test;
  const auto fill = [&](int rounds) {
    BoardWriter writer(test.store, test.board.scope());
    for (const std::string run : {"run", "", "other"}) {
      for (const Status status : {Status::accepted, Status::open, Status::claimed}) {
        for (int round = 0; round < rounds; ++round) {
          const TaskId id =
              writer.add(Task{.board = test.board.scope().own(), .status = status, .run = run}).id;
          for (const TaskId task : {id, rounds < 100 ? 1 : id}) {
            writer.add(Fact{.task = task, .kind = FactKind::blocker, .run = run});
            writer.add(Handoff{.board = test.board.scope().own(), .task = task, .run = run});
          }
          writer.add(Fact{.task = 1, .run = "other"});
        }
      }
    }
    writer.commit();
  };
  fill(20);
  const std::vector<std::int64_t> small = steps_of_pages(test);
  fill(testing::is_on_server() ? 100 : 400);
  EXPECT_EQ(steps_of_pages(test), small);
  EXPECT_GT(small.front(), 20);
}

}  // namespace
}  // namespace annals::board
