#include "answers/task_spans.hpp"

#include <limits>

#include "base/text.hpp"

namespace annals::answers {

std::vector<history::TaskSpan> task_spans(board::Store& store, const board::Scope& scope) {
  constexpr Time still_open = std::numeric_limits<Time>::max();
  std::vector<history::TaskSpan> spans;
  board::TaskId task = 0;
  std::string owner;
  for (db::Rows rows =
           store.db().query("SELECT s.task, t.board, s.time, s.actor, s.action, s.note FROM steps "
                            "s JOIN tasks t ON t.id = s.task ORDER BY s.task, s.id");
       rows.next();) {
    if (!scope.holds(rows.hash(1))) continue;
    if (rows.integer(0) != task) owner.clear();
    task = rows.integer(0);
    const Time time = rows.integer(2);
    const std::string_view action = rows.bytes(4);
    const bool starts = is_one_of(action, {"claimed", "took over", "reassigned", "rejected"});
    if (!starts && !starts_with_one_of(action, {"submitted", "accepted", "cancelled", "released"}))
      continue;
    if (!spans.empty() && spans.back().task == task && spans.back().until == still_open)
      spans.back().until = time;
    if (is_one_of(action, {"claimed", "took over"})) owner = rows.bytes(3);
    if (action == "reassigned")
      owner = rows.bytes(5).substr(std::min(rows.bytes(5).size(), std::string_view("to ").size()));
    if (action == "released") owner.clear();
    if (starts && !owner.empty())
      spans.push_back({.session = owner, .from = time, .until = still_open, .task = task});
  }
  return spans;
}

}  // namespace annals::answers
