#include "board/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/git/repository.hpp"
#include "base/os/files.hpp"
#include "board/beads/beads.hpp"
#include "db/server.hpp"

namespace annals::board {
namespace {

// Zero and '' mean "none". Long texts come last in a row, so that reading the rest skips them. Each
// list that has pages has an index for each way to narrow it.
//
// Tables that are not a record in records.hpp:
//   actors     when each last acted on the board
//   edges      `task` comes after `predecessor`
//   beads      the issue that a task was imported from
//   changes    rows that joined or left a list, for checking page tokens
//   counts     running totals, by Counter
//   baselines  the worktree when a task was first claimed
//
// `status < 4` means pending (see Status), and `standing != 0` an unresolved blocker.
constexpr std::array<const char*, 3> board_migrations{R"sql(
CREATE TABLE boards(id INTEGER PRIMARY KEY, merged_into INTEGER NOT NULL, path TEXT NOT NULL);
CREATE TABLE actors(name TEXT PRIMARY KEY, active INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE tasks(
  id INTEGER PRIMARY KEY, is_ready INTEGER, facts INTEGER, open_blockers INTEGER, newest_fact INTEGER,
  board INTEGER, status INTEGER, priority INTEGER, parent INTEGER, created INTEGER, updated INTEGER,
  evidence INTEGER, receipt INTEGER, run TEXT, creator TEXT, lead TEXT, owner TEXT, verify_by TEXT,
  worktree TEXT, beads_id TEXT, labels TEXT, title TEXT, verify TEXT, note TEXT);
CREATE UNIQUE INDEX tasks_by_beads_id ON tasks(board, beads_id);
CREATE INDEX pending_by_board ON tasks(board, id) WHERE status < 4;
CREATE INDEX pending_by_run ON tasks(board, run, id) WHERE status < 4;
CREATE INDEX pending_by_owner ON tasks(owner, board) WHERE status < 4;
CREATE INDEX ready_by_board ON tasks(board, priority, created, id) WHERE is_ready = 1;
CREATE INDEX ready_by_run ON tasks(board, run, priority, created, id) WHERE is_ready = 1;

CREATE TABLE edges(
  task INTEGER, predecessor INTEGER, origin INTEGER NOT NULL, PRIMARY KEY(task, predecessor)) WITHOUT ROWID;
CREATE INDEX edges_by_predecessor ON edges(predecessor);

CREATE TABLE facts(
  id INTEGER PRIMARY KEY, board INTEGER, task INTEGER, kind INTEGER, confidence INTEGER, standing INTEGER,
  resolves INTEGER, time INTEGER, line INTEGER, run TEXT, actor TEXT, path TEXT, text TEXT);
CREATE INDEX facts_by_board ON facts(board, id);
CREATE INDEX facts_by_run ON facts(board, run, id);
CREATE INDEX facts_by_task ON facts(task, id);
CREATE INDEX facts_by_task_and_run ON facts(task, run, id);
CREATE INDEX blockers_by_board ON facts(board, standing, id) WHERE standing != 0;
CREATE INDEX blockers_by_run ON facts(board, standing, run, id) WHERE standing != 0;
CREATE INDEX blockers_by_task ON facts(task, standing, id) WHERE standing != 0;
CREATE INDEX blockers_by_task_and_run ON facts(task, standing, run, id) WHERE standing != 0;

CREATE TABLE handoffs(
  id INTEGER PRIMARY KEY, board INTEGER, task INTEGER, time INTEGER, run TEXT, giver TEXT, taker TEXT, note TEXT);
CREATE INDEX handoffs_by_board ON handoffs(board, id);
CREATE INDEX handoffs_by_run ON handoffs(board, run, id);
CREATE INDEX handoffs_by_task ON handoffs(task, id);
CREATE INDEX handoffs_by_task_and_run ON handoffs(task, run, id);

CREATE TABLE receipts(
  id INTEGER PRIMARY KEY, task INTEGER, time INTEGER, duration_ms INTEGER, exit_status INTEGER,
  timed_out INTEGER, actor TEXT, command TEXT, worktree TEXT, tree_hash TEXT, changed TEXT, output TEXT);
CREATE TABLE steps(id INTEGER PRIMARY KEY, task INTEGER, time INTEGER, actor TEXT, action TEXT, note TEXT);
CREATE INDEX steps_by_task ON steps(task, id);
CREATE TABLE beads(task INTEGER PRIMARY KEY, hold INTEGER NOT NULL, record TEXT NOT NULL);

CREATE TABLE changes(id INTEGER PRIMARY KEY, list INTEGER, board INTEGER, task INTEGER, run TEXT, member INTEGER);
CREATE TABLE counts(
  board INTEGER, task INTEGER, run TEXT, counter INTEGER, value INTEGER NOT NULL,
  PRIMARY KEY(board, task, run, counter)) WITHOUT ROWID;
)sql",
                                                      R"sql(
ALTER TABLE receipts ADD COLUMN tests TEXT NOT NULL DEFAULT '';
CREATE TABLE baselines(task INTEGER PRIMARY KEY, had_code INTEGER NOT NULL, state TEXT NOT NULL);
CREATE TABLE task_files(task INTEGER, path TEXT, PRIMARY KEY(task, path)) WITHOUT ROWID;
CREATE INDEX task_files_by_path ON task_files(path);
CREATE INDEX facts_by_path ON facts(path) WHERE path != '';
CREATE INDEX steps_by_actor ON steps(actor, task);
)sql",
                                                      R"sql(
CREATE TABLE settings(name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE repositories(
  board INTEGER PRIMARY KEY, git_folder INTEGER NOT NULL, created_ns INTEGER NOT NULL,
  remote TEXT NOT NULL, first_commit TEXT NOT NULL, folder_born_ns INTEGER NOT NULL);
)sql"};

std::string board_database_in(const std::string& folder) {
  make_private_folder(folder);
  return Store::path_in(folder);
}

struct KnownBoard {
  BoardId id = 0;
  BoardId merged_into = 0;
  std::string path;
};

std::vector<KnownBoard> known_boards(db::Database& db) {
  std::vector<KnownBoard> boards;
  for (db::Rows rows = db.query("SELECT id, merged_into, path FROM boards"); rows.next();) {
    KnownBoard& board = boards.emplace_back();
    rows.read(board.id, board.merged_into, board.path);
  }
  return boards;
}

std::vector<KnownRepository> known_repositories(db::Database& db) {
  std::vector<KnownRepository> known;
  if (db.server() != nullptr) return known;
  for (db::Rows rows = db.query("SELECT id, path, git_folder, created_ns, remote, first_commit, "
                                "folder_born_ns FROM boards LEFT JOIN repositories ON board = id");
       rows.next();) {
    KnownRepository& one = known.emplace_back();
    RepositoryIdentity& identity = one.identity;
    rows.read(one.id, one.path, identity.git_folder, identity.created_ns, identity.remote,
              identity.first_commit, identity.folder_born_ns);
  }
  return known;
}

// Also a workspace that has no board of its own, but into which others were merged.
std::vector<BoardId> boards_to_merge(db::Database& db, const std::string& from,
                                     const std::string& into) {
  const std::vector<KnownRepository> known = known_repositories(db);
  std::vector<BoardId> boards = ids_to_merge(from, into, known);
  const BoardId head = id_at(from, known);
  if (boards.empty() && head != id_at(into, known) &&
      db.integer("SELECT 1 FROM boards WHERE merged_into = ?", head) != 0)
    boards.push_back(head);
  return boards;
}

// Whether `folder` now belongs to the repository at `workspace`, and not to one nested in it.
bool is_older_subfolder(const std::string& folder, const std::string& workspace) {
  if (workspace.empty() || !is_within(folder, workspace)) return false;
  const std::optional<Repository> nearest = find_repository(folder);
  return nearest && nearest->root == workspace;
}

// A path is part of the key of `task_files`. One that holds a secret is deleted, not rewritten.
std::int64_t drop_secret_files(db::Database& db, BoardId board, const redact::Redactor& redactor,
                               bool dry_run) {
  std::vector<std::string> paths;
  for (db::Rows rows = db.query(
           "SELECT path FROM task_files WHERE task IN (SELECT id FROM tasks WHERE board = ?)",
           board);
       rows.next();) {
    if (std::string path = rows.text(0); redactor.apply(path) > 0) paths.push_back(rows.text(0));
  }
  if (dry_run) return std::ssize(paths);
  for (const std::string& path : paths) db.execute("DELETE FROM task_files WHERE path = ?", path);
  return std::ssize(paths);
}

struct TextColumn {
  const char* table;
  const char* key;
  const char* column;
};

// The columns of free text, which redact() rewrites.
constexpr auto text_columns = std::to_array<TextColumn>({
    {"tasks", "id", "title"},
    {"tasks", "id", "note"},
    {"tasks", "id", "labels"},
    {"tasks", "id", "verify"},
    {"facts", "id", "text"},
    {"facts", "id", "path"},
    {"handoffs", "id", "note"},
    {"steps", "id", "note"},
    {"receipts", "id", "output"},
    {"receipts", "id", "command"},
    {"receipts", "id", "changed"},
    {"receipts", "id", "tests"},
    {"baselines", "task", "state"},
    {"beads", "task", "record"},
});

std::int64_t redact_column(db::Database& db, BoardId board, const TextColumn& place,
                           const redact::Redactor& redactor, bool dry_run) {
  const auto& [table, key, column] = place;
  std::int64_t secrets = 0;
  const std::string_view name = table;
  const char* const condition = name == "tasks" || name == "facts"
                                    ? "board = ?"
                                    : "task IN (SELECT id FROM tasks WHERE board = ?)";
  std::vector<std::pair<std::int64_t, std::string>> changed;
  for (db::Rows rows = db.query(
           fmt::format("SELECT {}, {} FROM {} WHERE {}", key, column, table, condition), board);
       rows.next();) {
    std::string text = rows.text(1);
    const std::size_t found =
        name == "beads" ? redact_beads_record(text, redactor) : redactor.apply(text);
    secrets += static_cast<std::int64_t>(found);
    if (found > 0 && !dry_run) changed.emplace_back(rows.integer(0), std::move(text));
  }
  for (const auto& [id, text] : changed) {
    db.execute(fmt::format("UPDATE {} SET {} = ? WHERE {} = ?", table, column, key), text, id);
  }
  return secrets;
}

}  // namespace

bool Scope::holds(BoardId board) const {
  return is_everything || std::ranges::find(boards, board) != boards.end();
}

Store::Store(const std::string& folder, std::int64_t patience_ms)
    : database_(board_database_in(folder), schema(), patience_ms) {}

db::Schema Store::schema() { return {.migrations = board_migrations, .sync_each_commit = true}; }

Store::Store(std::unique_ptr<db::Server> server)
    : database_(std::move(server), "SELECT take_turn('board')") {
  // Each statement has an index made for it, which statistics from a young board would talk the
  // server out of.
  database_.server()->run_script(
      "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off");
}

Scope Store::scope_of(const std::string& workspace, bool is_everything) {
  Scope scope{.workspace = workspace, .is_everything = is_everything};
  const std::optional<Repository> repository =
      database_.server() == nullptr ? repository_rooted_at(workspace) : std::nullopt;
  scope.boards = {hash_text(workspace)};
  if (repository) {
    scope.repository = identity_of(*repository);
    scope.boards = {id_of(*repository, *scope.repository, known_repositories(database_))};
  } else if (database_.server() == nullptr && is_folder(workspace)) {
    scope.repository = identity_of_plain_folder(workspace);
  }
  // A board that is known only by its path belongs to the first repository that was there.
  const bool is_first_at_path = scope.own() == hash_text(workspace);
  const std::vector<KnownBoard> known = known_boards(database_);
  const auto own = std::ranges::find(known, scope.own(), &KnownBoard::id);
  // The board that ours was merged into, or else ours. All boards merged into it are in scope.
  const BoardId head = own != known.end() && own->merged_into != 0 ? own->merged_into : scope.own();
  for (const KnownBoard& board : known) {
    if (board.id == scope.own()) continue;
    if (is_everything || board.id == head || board.merged_into == head ||
        (is_first_at_path && board.path != workspace &&
         is_older_subfolder(board.path, workspace))) {
      scope.boards.push_back(board.id);
    }
  }
  return scope;
}

void Store::remember_repository(const Scope& scope) {
  if (!scope.repository) return;
  const RepositoryIdentity& identity = *scope.repository;
  database_.execute("INSERT OR REPLACE INTO repositories VALUES (?, ?, ?, ?, ?, ?)", scope.own(),
                    identity.git_folder, identity.created_ns, identity.remote,
                    identity.first_commit, identity.folder_born_ns);
}

// A board that was merged away from its path is known by the repository that it went to.
void Store::identify_boards() {
  for (const KnownBoard& board : known_boards(database_)) {
    const Scope scope = scope_of(board.path);
    const bool is_known =
        database_.integer("SELECT 1 FROM repositories WHERE board = ?", board.id) != 0;
    if (!is_known && scope.own() == board.id) remember_repository(scope);
  }
  database_.execute(
      "INSERT OR IGNORE INTO repositories SELECT id, 0, created_ns, remote, first_commit, "
      "folder_born_ns FROM boards JOIN repositories ON board = merged_into");
}

void Store::catch_up(const std::string& workspace, const RedactionSettings& settings) try {
  if (!database_.is_writable()) return;
  const bool has_older_rules =
      database_.integer("SELECT value FROM settings WHERE name = 'builtin_rules'") <
      redact::builtin_rules_version;
  if (has_older_rules) {
    // Only the built-in rules. The user's own new rules are applied by `annals redact`.
    redact::Redactor built_in({.exceptions = settings.exceptions});
    std::ignore = redact([&](const std::string& /*workspace*/) { return built_in; }, false);
  }
  const Scope scope = scope_of(workspace);
  const std::vector<KnownRepository> known = known_repositories(database_);
  const auto own = std::ranges::find(known, scope.own(), &KnownRepository::id);
  const bool has_changed = scope.repository && own != known.end() &&
                           own->identity != *scope.repository &&
                           (scope.repository->git_folder != 0 || own->identity.created_ns == 0);
  if (!has_older_rules && !has_changed) return;
  db::Transaction transaction = database_.write();
  if (has_changed) remember_repository(scope);
  if (has_older_rules) {
    identify_boards();
    database_.execute("INSERT OR REPLACE INTO settings VALUES ('builtin_rules', ?)",
                      redact::builtin_rules_version);
  }
  transaction.commit();
} catch (const Error& error) {
  // A full disk still gets its answer, and the next command tries again.
  if (error.code() != ErrorCode::io) throw;
}

bool Store::has_board(const Scope& scope) {
  return std::ranges::any_of(known_boards(database_),
                             [&](const KnownBoard& board) { return scope.holds(board.id); });
}

bool Store::has_board_to_merge(const std::string& from, const std::string& into) {
  return !boards_to_merge(database_, from, into).empty();
}

void Store::merge(const std::string& from, const std::string& into) {
  db::Transaction transaction = database_.write();
  const Scope target = scope_of(into);
  const BoardId head = target.own();
  for (const BoardId board : boards_to_merge(database_, from, into)) {
    database_.execute("UPDATE boards SET merged_into = ?1 WHERE ?2 IN (id, merged_into)", head,
                      board);
    // A project that was known only by its old path is known by the repository that it is now.
    if (target.repository &&
        database_.integer("SELECT created_ns FROM repositories WHERE board = ?", board) == 0) {
      RepositoryIdentity identity = *target.repository;
      identity.git_folder = 0;
      remember_repository({.boards = {board}, .repository = identity});
    }
  }
  database_.execute("INSERT INTO boards VALUES (?, 0, ?) ON CONFLICT DO NOTHING", head, into);
  remember_repository(target);
  database_.execute("UPDATE boards SET merged_into = 0 WHERE id = ?", head);
  transaction.commit();
}

std::int64_t Store::redact(const std::function<redact::Redactor(const std::string&)>& rules_for,
                           bool dry_run) {
  db::Transaction transaction = dry_run ? database_.snapshot() : database_.write();
  std::int64_t secrets = 0;
  for (const KnownBoard& board : known_boards(database_)) {
    const redact::Redactor redactor = rules_for(board.path);
    secrets += drop_secret_files(database_, board.id, redactor, dry_run);
    for (const TextColumn& column : text_columns)
      secrets += redact_column(database_, board.id, column, redactor, dry_run);
  }
  if (dry_run || secrets == 0) return secrets;
  transaction.commit();
  if (database_.server() != nullptr) return secrets;
  // The old text is still in free pages and in the WAL.
  database_.vacuum();
  if (!database_.empty_wal(db::usual_patience_ms))
    throw Error(ErrorCode::busy, "another process is still reading the board's old text",
                "the text leaves board.db with the next change after that process ends");
  return secrets;
}

}  // namespace annals::board
