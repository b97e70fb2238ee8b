#include <algorithm>
#include <map>

#include "board/beads/beads.hpp"
#include "board/beads/record.hpp"

namespace annals::board {
namespace {

const char* beads_status(Status status) {
  if (status >= Status::accepted) return "closed";
  return status == Status::claimed || status == Status::submitted ? "in_progress" : "open";
}

void write_status(const Task& task, BeadsRecord& record) {
  record["status"] = beads_status(task.status);
  record.erase("closed_at");
  record.erase("close_reason");
  if (!task.is_finished()) return;
  record["closed_at"] = format_time(task.updated);
  record["close_reason"] = name_of(task.status);
}

// Writes over the imported record only the fields that have changed on the board.
void write_fields(const Task& task, bool hold_was_lifted, BeadsRecord& record) {
  const bool is_own = record.empty();
  const Task imported = task_in(record);
  record["id"] = task.beads_id;
  record["title"] = task.title;
  if (task.note != imported.note) {
    record["description"] = task.note;
    record.erase("notes");
  }
  if (is_own || task.status != imported.status || hold_was_lifted) write_status(task, record);
  if (is_own || task.priority != imported.priority) record["priority"] = task.priority;
  if (task.labels != imported.labels) record["labels"] = task.labels;
  if (task.owner != imported.owner) record["assignee"] = task.owner;
  if (is_own)
    record.update({{"issue_type", "task"},
                   {"created_at", format_time(task.created)},
                   {"created_by", task.creator}});
  if (task.updated != imported.updated) record["updated_at"] = format_time(task.updated);
}

void append_to(BeadsRecord& record, const char* list, BeadsRecord item) {
  if (!record[list].is_array()) record[list] = BeadsRecord::array();
  record[list].push_back(std::move(item));
}

// Adds or removes a dependency. All blocking types count as the same edge.
void write_edge(BeadsRecord& record, const std::string& other, const char* type, bool is_wanted) {
  const auto is_it = [&](const BeadsRecord& edge) {
    const std::string its_type = text_in(edge, "type");
    return text_in(edge, "depends_on_id") == other &&
           (its_type == type || (is_blocking_type(its_type) && is_blocking_type(type)));
  };
  if (std::ranges::any_of(list_in(record, "dependencies"), is_it) == is_wanted) return;
  if (is_wanted) {
    append_to(record, "dependencies",
              {{"issue_id", record["id"]}, {"depends_on_id", other}, {"type", type}});
  } else {
    std::erase_if(record["dependencies"].get_ref<BeadsRecord::array_t&>(), is_it);
  }
}

// Of the parents that its record names, the one that an import takes.
std::string imported_parent(Store& store, const Task& task, const BeadsRecord& record) {
  std::string parent;
  for (const BeadsRecord& edge : list_in(record, "dependencies")) {
    const std::string other = text_in(edge, "depends_on_id");
    if (text_in(edge, "type") == "parent-child" &&
        store.db().integer("SELECT id FROM tasks WHERE board = ? AND beads_id = ?", task.board,
                           other) != 0)
      parent = other;
  }
  return parent;
}

// Imported edges are in the record already. This adds the board's own, and removes dropped ones.
void write_edges(Store& store, const Task& task, bool was_changed, BeadsRecord& record) {
  db::Rows rows = store.db().query(
      "SELECT beads_id, origin FROM edges JOIN tasks ON id = predecessor WHERE task = ? AND origin "
      "!= ? ORDER BY id",
      task.id, Origin::beads);
  while (rows.next())
    write_edge(record, rows.text(0), "blocks", static_cast<Origin>(rows.integer(1)) == Origin::own);
  const std::string parent = task.parent != 0 ? load_task(store, task.parent).beads_id : "";
  if (const std::string former = imported_parent(store, task, record);
      was_changed && former != parent)
    write_edge(record, former, "parent-child", false);
  if (!parent.empty()) write_edge(record, parent, "parent-child", true);
}

// Appends a comment for each fact that the record does not have yet.
void write_comments(Store& store, const Task& task, BeadsRecord& record) {
  std::map<Hash, std::int64_t> places;
  std::int64_t count = 0;
  for (const BeadsRecord& comment : list_in(record, "comments"))
    places.emplace(comment_key(fact_in(comment)), count++);
  for (const Fact& fact : facts_of(store, task.id)) {
    if (fact.actor == status_actor || fact.actor == wait_actor ||
        !places.emplace(comment_key(fact), count).second)
      continue;
    ++count;
    BeadsRecord comment{{"id", fact.id},
                        {"issue_id", task.beads_id},
                        {"author", fact.actor},
                        {"text", fact.text},
                        {"created_at", format_time(fact.time)}};
    if (fact.kind != FactKind::fact) comment["kind"] = name_of(fact.kind);
    if (fact.confidence != Confidence::plausible) comment["confidence"] = name_of(fact.confidence);
    if (!fact.run.empty()) comment["run"] = fact.run;
    if (!fact.path.empty()) comment["path"] = fact.path;
    if (fact.line != 0) comment["line"] = fact.line;
    // A resolver names its blocker by index in the list, as comments' ids come from several
    // trackers.
    if (const auto blocker = fact.resolves != 0
                                 ? places.find(comment_key(load_fact(store, fact.resolves)))
                                 : places.end();
        blocker != places.end())
      comment["resolves"] = blocker->second;
    append_to(record, "comments", std::move(comment));
  }
}

}  // namespace

std::int64_t export_beads(Board& board, const std::function<void(const std::string&)>& write_line) {
  Store& store = board.store();
  const db::Transaction snapshot = store.db().snapshot();
  const std::vector<Task> tasks = tasks_in(store, board.scope(), true);
  for (const Task& task : tasks) {
    auto [record, hold] = load_record(store, task.id);
    const bool was_changed = task.updated != task_in(record).updated;
    write_fields(task, hold != 0 && load_fact(store, hold).standing == Standing::settled, record);
    write_edges(store, task, was_changed, record);
    write_comments(store, task, record);
    write_line(record.dump() + "\n");
  }
  return std::ssize(tasks);
}

}  // namespace annals::board
