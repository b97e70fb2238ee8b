// The board lane, and the soak.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "board/pages.hpp"
#include "harness/run.hpp"

namespace annals::bench {

void run_board_lane(Run& run);
void run_soak_lane(Run& run);

// Which of the facts are blockers, and whose. All are of one run.
enum class Shape : std::uint8_t {
  sparse,    // One in a hundred is a blocker of the first task.
  dense,     // All are blockers, of each of ten tasks in turn.
  siblings,  // All are blockers: the oldest 200 of the first task, and the rest of the others.
};

inline constexpr const char* fixture_run = "run-1";
inline constexpr board::TaskId first_task = 1;
inline constexpr board::TaskId task_without_facts = 11;

// Its tasks are finished, so that their blockers are late.
class BoardFixture {
 public:
  BoardFixture(std::string home, Shape shape, std::int64_t facts);

  void reopen_siblings();

  // The late blockers, the newest first, as the recipe gives them.
  [[nodiscard]] std::vector<std::int64_t> members(const board::Selection& selection) const;

  [[nodiscard]] const std::string& home() const { return home_; }
  [[nodiscard]] board::Store& store() { return store_; }
  [[nodiscard]] const board::Scope& scope() const { return scope_; }
  [[nodiscard]] std::string label() const;

 private:
  [[nodiscard]] board::Fact fact_number(std::int64_t id) const;

  std::string home_;
  Shape shape_;
  std::int64_t facts_;
  bool siblings_are_pending_ = false;
  board::Store store_;
  board::Scope scope_;
};

// Of one shape, from the smallest to the largest.
using BoardFixtures = std::vector<std::unique_ptr<BoardFixture>>;

void measure_pages(Run& run, const std::string& shape, const BoardFixtures& fixtures);
void measure_indexes(Run& run, BoardFixture& fixture);
void measure_task_list(Run& run);

}  // namespace annals::bench
