#include "board/views.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::board {
namespace {

constexpr std::size_t page_frame_bytes = 1000;  // The totals and the token.
constexpr std::size_t task_frame_bytes = 400;   // A row's names and numbers.
constexpr std::size_t other_frame_bytes = 260;
constexpr std::size_t least_text_bytes = 60;
constexpr std::size_t most_text_bytes = 4000;
constexpr std::size_t predecessors_shown = 5;
constexpr std::size_t details_shown = 10;

// Its size as a JSON string, without the quotes.
std::size_t escaped_size(std::string_view text) {
  std::size_t size = text.size();
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') {
      size += 1;
    } else if (is_ascii(c) && c < ' ') {
      size += 5;
    }
  }
  return size;
}

// Cuts a row's long texts to its share of a page, and adds up its size.
class Fitter {
 public:
  Fitter(Item& item, std::size_t share) : item_(&item), share_(share) {}

  std::size_t operator()(TaskLine& line) {
    Task& task = line.task;
    task.note.clear();
    task.verify.clear();
    size_ = task_frame_bytes + escaped_size(task.owner + task.lead + task.run) +
            10 * line.waits_for.size();
    if (task.labels.size() > max_labels) {
      task.labels.resize(max_labels);
      item_->clipped.emplace_back("labels");
    }
    for (const std::string& label : task.labels) size_ += escaped_size(label) + 3;
    fit("title", task.title, line.newest_fact ? 2 : 1);
    if (line.newest_fact) fit("newest_fact.text", line.newest_fact->text, 1);
    return size_;
  }

  std::size_t operator()(Fact& fact) {
    size_ = other_frame_bytes + escaped_size(fact.actor + fact.run);
    fit("path", fact.path, 2);
    fit("text", fact.text, 1);
    return size_;
  }

  std::size_t operator()(Handoff& handoff) {
    size_ = other_frame_bytes + escaped_size(handoff.from + handoff.to + handoff.run);
    fit("note", handoff.note, 1);
    return size_;
  }

 private:
  // Gives `text` an equal part of the room left for this and the row's remaining texts.
  void fit(std::string_view name, std::string& text, std::size_t texts_left) {
    const std::size_t room = std::clamp((share_ - std::min(share_, size_)) / texts_left,
                                        least_text_bytes, most_text_bytes);
    if (text.size() > room || escaped_size(text) > room) {
      std::size_t kept = 0;
      // The margin of 9 is for one more character (at most 6 bytes escaped) and the ellipsis (3).
      for (std::size_t used = 0; used + 9 <= room; ++kept) used += escaped_size({&text[kept], 1});
      text.resize(character_start(text, kept));
      text += "…";
      item_->clipped.push_back(name);
    }
    size_ += escaped_size(text);
  }

  Item* item_;
  std::size_t share_;
  std::size_t size_ = 0;
};

Item item_at(Board& board, List list, std::int64_t id) {
  if (list == List::handoffs) return {load_handoff(board.store(), id)};
  if (list > List::ready) return {load_fact(board.store(), id)};
  return {line_of(board, load_task(board.store(), id))};
}

template <class Record>
std::vector<Record> newest_of(Board& board, List list, TaskId task, std::size_t count) {
  std::vector<Record> records;
  for (const Place& place : members_after(board.store(), board.scope(), {list, task}, {}, count)) {
    records.push_back(std::get<Record>(item_at(board, list, place.id).record));
  }
  return records;
}

// A rejection starts the count of evidence anew, so the facts that count are the newest.
void mark_outdated(std::vector<Fact>& newest_first, std::int64_t evidence) {
  for (Fact& fact : newest_first) fact.is_outdated = fact.is_evidence() && evidence-- <= 0;
}

TaskDetail stored_detail_of(Board& board, TaskId id, std::size_t count) {
  Store& store = board.store();
  const db::Transaction snapshot = store.db().snapshot();
  TaskDetail detail{.line = line_of(board, board.task(id)),
                    .after = predecessors_of(store, id),
                    .blockers = newest_of<Fact>(board, List::blockers, id, count),
                    .facts = newest_of<Fact>(board, List::facts, id, count),
                    .handoffs = newest_of<Handoff>(board, List::handoffs, id, count),
                    .steps = last_steps_of(store, id, 2 * static_cast<std::int64_t>(count))};
  mark_outdated(detail.facts, detail.line.task.evidence);
  if (detail.line.task.receipt != 0) detail.receipt = load_receipt(store, detail.line.task.receipt);
  detail.beads = beads_issue_of(store, detail.line.task);
  return detail;
}

}  // namespace

TaskLine line_of(Board& board, Task task) {
  TaskLine line{.is_stale = board.is_stale(task)};
  if (!task.is_ready) line.waits_for = unfinished_predecessors_of(board.store(), task.id);
  line.waits_for.resize(std::min(line.waits_for.size(), predecessors_shown));
  if (task.newest_fact != 0) line.newest_fact = load_fact(board.store(), task.newest_fact);
  line.task = std::move(task);
  return line;
}

View view_page(Board& board, const Selection& selection, std::string_view token,
               std::size_t limit) {
  if (limit == 0)
    throw Error(ErrorCode::bad_input, "a page needs at least one row", "--limit takes 1 to 100");
  if (selection.task != 0 && selection.list <= List::ready) {
    throw Error(ErrorCode::bad_input,
                "--task narrows only the views late, blockers, facts and handoffs",
                "annals task show ID shows one task");
  }
  const db::Transaction snapshot = board.store().db().snapshot();
  if (selection.task != 0) std::ignore = board.task(selection.task);
  const Page page =
      read_page(board.store(), board.scope(), selection, token, std::min(limit, max_page_rows));
  View view{.selection = selection,
            .limit = std::min(limit, max_page_rows),
            .listed = page.total,
            .totals = Totals(board.store(), board.scope(), 0, selection.run)};
  std::size_t size = page_frame_bytes;
  for (const Place& place : page.members) {
    Item item = item_at(board, selection.list, place.id);
    size += std::visit(Fitter(item, (max_page_bytes - page_frame_bytes) / page.members.size()),
                       item.record);
    if (size > max_page_bytes && !view.items.empty()) break;
    view.items.push_back(std::move(item));
  }
  view.next_page = page.token_after(view.items.size());
  return view;
}

View view_summary(Board& board, const std::optional<std::string>& run) {
  const db::Transaction snapshot = board.store().db().snapshot();
  return {.totals = Totals(board.store(), board.scope(), 0, run)};
}

TaskDetail detail_of(Board& board, TaskId id, bool is_whole) {
  constexpr std::size_t no_limit = 1'000'000'000;
  TaskDetail detail = stored_detail_of(board, id, is_whole ? no_limit : details_shown);
  if (detail.receipt) detail.why_stale = board.why_stale(detail.line.task, *detail.receipt);
  return detail;
}

Marks marks_of(Store& store) { return {last_id_in(store, "steps"), last_id_in(store, "facts")}; }

bool others_have_changed(Store& store, Marks since, const std::string& actor,
                         std::pair<TaskId, TaskId> tasks) {
  const auto finds = [&](const char* sql, std::int64_t mark) {
    return store.db().integer(sql, mark, actor, tasks.first, tasks.second) != 0;
  };
  // First the steps, then new blockers (kind 3) and resolvers. `status >= 4` means finished.
  return finds(
             "SELECT 1 FROM steps s CROSS JOIN tasks t WHERE t.id = s.task AND s.id > ?1 AND "
             "s.actor != ?2 "
             "AND (t.id IN (?3, ?4) OR t.open_blockers > 0) AND NOT EXISTS "
             "(SELECT 1 FROM steps WHERE task = s.task AND id > s.id AND actor = ?2) LIMIT 1",
             since.step) ||
         finds(
             "SELECT 1 FROM facts f CROSS JOIN tasks t WHERE t.id = f.task AND f.id > ?1 AND "
             "f.actor != ?2 "
             "AND (f.kind = 3 OR f.resolves != 0) AND (t.id IN (?3, ?4) OR t.status >= 4) LIMIT 1",
             since.fact);
}

}  // namespace annals::board
