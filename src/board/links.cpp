#include "board/links.hpp"
#include "board/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace annals::board {

std::string baseline_of(Store& store, TaskId task) {
  db::Rows row = store.db().query("SELECT state FROM baselines WHERE task = ?", task);
  return row.next() ? row.text(0) : "";
}

std::vector<std::string> files_of(Store& store, TaskId task) {
  std::vector<std::string> files;
  for (db::Rows rows =
           store.db().query("SELECT path FROM task_files WHERE task = ? ORDER BY path", task);
       rows.next();)
    files.push_back(rows.text(0));
  return files;
}

void keep_first_baseline(Store& store, TaskId task, const std::string& state) {
  if (!state.empty())
    store.db().execute("INSERT INTO baselines VALUES (?, 0, ?) ON CONFLICT DO NOTHING", task,
                       state);
}

bool had_code(Store& store, TaskId task) {
  return store.db().integer("SELECT had_code FROM baselines WHERE task = ?", task) != 0;
}

void set_had_code(Store& store, TaskId task, bool has_code) {
  if (has_code != had_code(store, task))
    update_or_insert(store, "UPDATE baselines SET had_code = ?2 WHERE task = ?1",
                     "INSERT INTO baselines VALUES (?, ?, '')", task, has_code);
}

void set_files(Store& store, TaskId task, const std::vector<std::string>& files) {
  store.db().execute("DELETE FROM task_files WHERE task = ?", task);
  for (const std::string& path : files)
    store.db().execute("INSERT INTO task_files VALUES (?, ?) ON CONFLICT DO NOTHING", task, path);
}

std::vector<TaskId> tasks_changing(Store& store, const std::string& path) {
  return store.db().integers("SELECT task FROM task_files WHERE path = ?", path);
}

std::vector<TaskId> tasks_worked_on_by(Store& store, const std::string& actor) {
  return store.db().integers(
      "SELECT DISTINCT task FROM steps WHERE actor = ? AND action IN ('claimed', 'took over', "
      "'submitted') ORDER BY task",
      actor);
}

std::vector<FactId> facts_citing(Store& store, const std::string& top, const std::string& path) {
  // A fact's path is stored as it was typed.
  return store.db().integers("SELECT id FROM facts WHERE path IN (?, ?, ?) AND path != ''", path,
                             "./" + path, top + "/" + path);
}

std::vector<FactId> latest_facts(Store& store, const Scope& scope, std::optional<FactKind> kind,
                                 TaskId task, const std::string& run, std::int64_t limit) {
  std::vector<FactId> ids;
  const std::string sql = fmt::format(
      "SELECT id FROM facts WHERE board = ?1 AND {} AND {} AND {} ORDER BY id DESC LIMIT ?5",
      kind ? "kind = ?2" : "TRUE", task != 0 ? "task = ?3" : "TRUE",
      run.empty() ? "TRUE" : "run = ?4");
  for (const BoardId board : scope.boards)
    std::ranges::copy(
        store.db().integers(sql, board, kind.value_or(FactKind::fact), task, run, limit),
        std::back_inserter(ids));
  std::ranges::sort(ids, std::greater());
  ids.resize(std::min(ids.size(), static_cast<std::size_t>(limit)));
  return ids;
}

}  // namespace annals::board
