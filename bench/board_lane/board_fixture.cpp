#include "base/text.hpp"
#include "board_lane/lane.hpp"

namespace annals::bench {

BoardFixture::BoardFixture(std::string home, Shape shape, std::int64_t facts)
    : home_(std::move(home)),
      shape_(shape),
      facts_(facts),
      store_(store_in(home_)),
      scope_(store_.scope_of(home_)) {
  board::BoardWriter writer(store_, scope_);
  for (board::TaskId task = first_task; task <= task_without_facts; ++task) {
    writer.add(board::Task{.board = scope_.own(),
                           .status = board::Status::accepted,
                           .title = "A finished task",
                           .run = fixture_run});
  }
  for (std::int64_t id = 1; id <= facts; ++id) {
    board::Fact fact = fact_number(id);
    fact.run = fixture_run;
    fact.actor = "agent";
    fact.text =
        "The pool leaks a connection when the handshake times out, in case " + std::to_string(id);
    writer.add(std::move(fact));
  }
  writer.commit();
}

board::Fact BoardFixture::fact_number(std::int64_t id) const {
  board::Fact fact{.task = first_task + id % 10, .kind = board::FactKind::blocker};
  if (shape_ == Shape::sparse && id % 100 != 0) fact.kind = board::FactKind::fact;
  if (shape_ == Shape::siblings) fact.task = id <= 200 ? first_task : first_task + 1 + id % 9;
  return fact;
}

void BoardFixture::reopen_siblings() {
  board::BoardWriter writer(store_, scope_);
  for (board::TaskId id = first_task + 1; id < task_without_facts; ++id) {
    board::Task task = board::load_task(store_, id);
    task.status = board::Status::rejected;
    writer.save(task);
  }
  writer.commit();
  siblings_are_pending_ = true;
}

std::vector<std::int64_t> BoardFixture::members(const board::Selection& selection) const {
  std::vector<std::int64_t> ids;
  for (std::int64_t id = selection.run == fixture_run ? facts_ : 0; id > 0; --id) {
    const board::Fact fact = fact_number(id);
    const bool is_late = fact.kind == board::FactKind::blocker &&
                         (fact.task == first_task || !siblings_are_pending_);
    if (is_late && (selection.task == 0 || selection.task == fact.task)) ids.push_back(id);
  }
  return ids;
}

std::string BoardFixture::label() const { return counted(facts_, "fact"); }

}  // namespace annals::bench
