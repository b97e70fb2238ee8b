// What a reader of the board gets: pages of bounded size, and one task in full.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "board/beads/beads.hpp"
#include "board/board.hpp"
#include "board/pages.hpp"

namespace annals::board {

inline constexpr std::size_t usual_page_rows = 25;
inline constexpr std::size_t max_page_rows = 100;
inline constexpr std::size_t max_page_bytes = 60'000;  // As JSON.

struct TaskLine {
  Task task;  // On a page, without its note and its verify command.
  bool is_stale = false;
  std::vector<TaskId> waits_for;  // The first few unfinished predecessors.
  std::optional<Fact> newest_fact;
};

struct Item {
  std::variant<TaskLine, Fact, Handoff> record;
  std::vector<std::string_view> clipped;  // The names of fields that were cut short.
};

struct View {
  std::optional<Selection> selection;  // Nothing for the summary.
  std::vector<Item> items;
  std::size_t limit = usual_page_rows;
  std::string next_page;
  std::int64_t listed = 0;  // In the whole list.
  Totals totals;            // Of the board, or of the selected run.
};

// A page may end before `limit` rows, to keep its size.
[[nodiscard]] View view_page(Board& board, const Selection& selection, std::string_view token,
                             std::size_t limit);
[[nodiscard]] View view_summary(Board& board, const std::optional<std::string>& run);

[[nodiscard]] TaskLine line_of(Board& board, Task task);

struct TaskDetail {
  TaskLine line;
  std::vector<TaskId> after;
  std::optional<Receipt> receipt;
  std::string why_stale;  // If the receipt passed, and no longer counts.
  // The newest few of each, or all.
  std::vector<Fact> blockers;
  std::vector<Fact> facts;
  std::vector<Handoff> handoffs;
  std::vector<Step> steps;
  BeadsIssue beads;
};

[[nodiscard]] TaskDetail detail_of(Board& board, TaskId id, bool is_whole = false);

// The ids of the newest step and fact, for asking later what has changed since.
struct Marks {
  std::int64_t step = 0;
  FactId fact = 0;
  static auto fields(auto& self) { return std::tie(self.step, self.fact); }
};

[[nodiscard]] Marks marks_of(Store& store);
// Whether anyone but `actor` has since changed one of two tasks, their blockers or the late ones.
// A step that the actor followed with one of its own does not count.
[[nodiscard]] bool others_have_changed(Store& store, Marks since, const std::string& actor,
                                       std::pair<TaskId, TaskId> tasks);

}  // namespace annals::board
