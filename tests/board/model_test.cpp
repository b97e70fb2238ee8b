// Random operations and page walks, on the real board and on the model.
#include "board/model.hpp"

#include <random>

#include "board/test_board.hpp"

namespace annals::board {
namespace {

class Simulation {
 public:
  Simulation(unsigned seed, std::set<std::string>& seen) : random_(seed), seen_(&seen) {}

  void step() {
    ++real_.time;
    const auto [name, expected, actual] = act();
    ASSERT_EQ(actual, expected) << name;
    seen_->insert(name + " " + actual);
    for (Walker& walker : walkers_) {
      walker.has_changed = walker.has_changed || digest_of(walker) != walker.digest;
      if (below(3) == 0) turn_page(walker);
    }
  }

 private:
  struct Walker {
    Selection selection;
    std::string token;  // Empty between walks.
    std::int64_t ceiling = 0;
    Hash digest = 0;
    bool has_changed = false;
    Ids left;
  };

  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_() % limit); }
  std::string any_run() { return below(3) == 0 ? "run" : ""; }

  // The action's name, the model's outcome and the board's.
  std::array<std::string, 3> act() {
    Board& board = real_.board;
    const Actor actor = std::array{lead, lead, worker, rival}.at(below(4));
    const std::string& name = actor.name;
    const std::int64_t choice = model_.jobs.empty() ? 0 : below(16);
    const TaskId id = model_.jobs.empty() ? 0 : 1 + below(std::ssize(model_.jobs));
    if (choice == 0) {
      Model::Job job{name, any_run(), below(3)};
      if (id != 0 && below(3) == 0) job.after = {id};
      model_.jobs.push_back(job);
      return {"add", std::to_string(model_.jobs.size()),
              std::to_string(board
                                 .add_task({.title = "t",
                                            .priority = job.priority,
                                            .after = {job.after.begin(), job.after.end()}},
                                           job.run, actor)
                                 .id)};
    }
    const TaskId other = 1 + below(std::ssize(model_.jobs));
    const bool is_waived = below(3) == 0;
    switch (choice) {
      case 1:
        return {"edit", model_.edit(id, other, other % 3, name), outcome_of([&] {
                  return board.edit(id, {.priority = other % 3, .after = {other}}, actor);
                })};
      case 2:
        return {"claim", model_.claim(id, name),
                outcome_of([&] { return board.claim(id, actor); })};
      case 3: {
        const Ids ready = model_.members({List::ready});
        if (ready.empty())
          return {"next", "not_found", outcome_of([&] { return board.claim_next({}, actor); })};
        model_.claim(ready.front(), name);
        return {"next", std::to_string(ready.front()),
                std::to_string(board.claim_next({}, actor).id)};
      }
      case 4:
        return {"release", model_.reassign(id, "", name),
                outcome_of([&] { return board.release(id, actor); })};
      case 5:
        return {"reassign", model_.reassign(id, "rival", name),
                outcome_of([&] { return board.reassign(id, "rival", "", actor); })};
      case 6:
        return {"submit", model_.submit(id, name),
                outcome_of([&] { return board.submit(id, "", actor); })};
      case 7:
      case 8:
        return {"accept", model_.accept(id, is_waived, name), outcome_of([&] {
                  return board.accept(
                      id, is_waived ? std::optional<std::string>("why") : std::nullopt, actor);
                })};
      case 9:
        return {"reject", model_.reject(id, name),
                outcome_of([&] { return board.reject(id, "why", actor); })};
      case 10:
        return {"cancel", model_.cancel(id, name),
                outcome_of([&] { return board.cancel(id, "", actor); })};
      default:
        const Fact fact = any_fact(id, choice >= 14);
        return {"fact", model_.add(fact), outcome_of([&] { return board.add_fact(fact, actor); })};
    }
  }

  Fact any_fact(TaskId task, bool is_pointer) {
    Fact fact{.task = below(8) == 0 ? 0 : task,
              .kind = static_cast<FactKind>(below(4)),
              .confidence = static_cast<Confidence>(below(3)),
              .run = any_run(),
              .path = below(5) == 0 ? "proof.txt" : "",
              .text = "f"};
    if (!is_pointer) return fact;
    const Ids open = model_.members({List::blockers});
    fact.resolves = open.empty() || below(5) == 0 ? 1 + below(std::ssize(model_.facts) + 1)
                                                  : open.at(below(std::ssize(open)));
    if (fact.resolves > std::ssize(model_.facts)) return fact;
    const Fact& target = model_.facts.at(fact.resolves - 1);
    if (below(6) != 0) fact.task = target.task;
    if (below(6) != 0) fact.run = target.run;
    if (below(6) != 0) fact.kind = FactKind::decision;
    return fact;
  }

  // The oracle: a hash of every member up to the ceiling.
  Hash digest_of(const Walker& walker) {
    Hash digest = 0;
    for (const std::int64_t id : model_.members(walker.selection)) {
      const std::int64_t rank = walker.selection.list == List::ready ? model_.job(id).priority : 0;
      if (id <= walker.ceiling) digest = hash_number(id * 8 + rank, digest);
    }
    return digest;
  }

  void turn_page(Walker& walker) {
    if (walker.token.empty()) {
      Selection selection{static_cast<List>(below(6))};
      if (selection.list > List::ready && below(3) == 0)
        selection.task = 1 + below(std::ssize(model_.jobs));
      if (below(2) == 0) selection.run = any_run();
      walker = {.selection = selection,
                .ceiling = model_.highest_id(selection.list),
                .left = model_.members(selection)};
      walker.digest = digest_of(walker);
    }
    const std::int64_t limit = 1 + below(2);
    View view;
    const std::string outcome = outcome_of(
        [&] { return view = view_page(real_.board, walker.selection, walker.token, limit); });
    ASSERT_EQ(outcome, walker.has_changed ? "page_changed" : "ok");
    if (!walker.token.empty())
      seen_->insert("page " + std::to_string(static_cast<int>(walker.selection.list)) + " " +
                    outcome);
    walker.token = view.next_page;
    if (walker.has_changed) return;
    const auto end = walker.left.begin() + std::min(limit, std::ssize(walker.left));
    ASSERT_EQ(ids_in(view), Ids(walker.left.begin(), end));
    walker.left.erase(walker.left.begin(), end);
    ASSERT_EQ(view.next_page.empty(), walker.left.empty());
    ASSERT_EQ(view.listed, std::ssize(model_.members(walker.selection)));
    ASSERT_EQ(view.totals.of(List::late),
              std::ssize(model_.members({List::late, 0, walker.selection.run})));
  }

  std::mt19937 random_;
  std::set<std::string>* seen_;
  TestBoard real_;
  Model model_;
  std::array<Walker, 4> walkers_;
};

TEST(BoardModel, RandomOperationsAndPageWalksAgreeWithIt) {
  std::set<std::string> seen;
  for (unsigned seed = 1; seed <= 40; ++seed) {
    Simulation simulation(seed, seen);
    for (int step = 0; step < 300; ++step)
      ASSERT_NO_FATAL_FAILURE(simulation.step()) << "seed " << seed << ", step " << step;
  }
  // Otherwise the agreement would prove little.
  EXPECT_THAT(seen,
              ::testing::IsSupersetOf(
                  {"accept ok", "accept blocked", "accept evidence_missing", "accept not_lead",
                   "claim conflict", "claim blocked", "edit bad_input", "fact bad_input",
                   "fact wrong_status", "reject ok", "next not_found", "page 0 page_changed",
                   "page 1 page_changed", "page 2 page_changed", "page 3 page_changed", "page 1 ok",
                   "page 2 ok", "page 4 ok", "page 5 ok"}));
}

}  // namespace
}  // namespace annals::board
