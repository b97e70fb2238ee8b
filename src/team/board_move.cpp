#include "team/board_move.hpp"

#include <fmt/format.h>

#include <array>

#include "base/error.hpp"
#include "team/copy_buffer.hpp"

namespace annals::team {
namespace {

struct BoardTable {
  const char* name;
  const char* types;  // As for cells_of().
  const char* query;  // {0} is the board's new id, {1} the old ones, {2} their tasks.
  // `types` and the queries must follow the server's column order.
};

// The log of changes stays behind: it serves only page tokens, which do not outlive the move.
constexpr auto board_tables = std::to_array<BoardTable>({
    {"tasks", "iiiiiiiiiiiiittttttttttt",
     "SELECT id, is_ready, facts, open_blockers, newest_fact, {0}, status, priority, parent, "
     "created, updated, evidence, receipt, run, creator, lead, owner, verify_by, worktree, "
     "beads_id, labels, title, verify, note FROM tasks WHERE board IN ({1})"},
    {"facts", "iiiiiiiiitttt",
     "SELECT id, {0}, task, kind, confidence, standing, resolves, time, line, run, actor, path, "
     "text FROM facts WHERE board IN ({1})"},
    {"handoffs", "iiiitttt",
     "SELECT id, {0}, task, time, run, giver, taker, note FROM handoffs WHERE board IN ({1})"},
    {"counts", "iitii",
     "SELECT {0}, task, run, counter, sum(value) FROM counts WHERE board IN ({1}) "
     "GROUP BY 2, 3, 4"},
    {"edges", "iii", "SELECT * FROM edges WHERE task IN ({2})"},
    {"receipts", "iiiiiittttttt", "SELECT * FROM receipts WHERE task IN ({2})"},
    {"steps", "iiittt", "SELECT * FROM steps WHERE task IN ({2})"},
    {"beads", "iit", "SELECT * FROM beads WHERE task IN ({2})"},
    {"baselines", "iit", "SELECT * FROM baselines WHERE task IN ({2})"},
    {"task_files", "it", "SELECT * FROM task_files WHERE task IN ({2})"},
    {"actors", "ti",
     "SELECT * FROM actors WHERE name IN (SELECT owner FROM tasks WHERE board IN ({1}) UNION "
     "SELECT lead FROM tasks WHERE board IN ({1}))"},
});

class LocalBoard {
 public:
  LocalBoard(board::Store& store, const board::Scope& scope, Hash new_id)
      : store_(&store), new_id_(new_id) {
    for (const board::BoardId id : scope.boards)
      boards_ += fmt::format("{}{}", boards_.empty() ? "" : ", ", static_cast<std::int64_t>(id));
  }

  [[nodiscard]] db::Rows query(std::string_view sql) const {
    return store_->db().query(
        fmt::format(fmt::runtime(sql), static_cast<std::int64_t>(new_id_), boards_,
                    fmt::format("SELECT id FROM tasks WHERE board IN ({})", boards_)));
  }

  void for_each_row(
      const std::function<void(const std::string& table, const Cells&)>& visit) const {
    for (const BoardTable& table : board_tables) {
      for (db::Rows rows = query(table.query); rows.next();)
        visit(table.name, cells_of(rows, table.types));
    }
  }

 private:
  board::Store* store_;
  Hash new_id_;
  std::string boards_;
};

void require_self_contained(const LocalBoard& board) {
  db::Rows link = board.query(
      "SELECT task, predecessor FROM edges WHERE task IN ({2}) AND predecessor NOT IN ({2}) "
      "UNION ALL SELECT id, parent FROM tasks WHERE board IN ({1}) AND parent != 0 AND parent NOT "
      "IN ({2})");
  if (!link.next()) return;
  throw Error(
      ErrorCode::conflict,
      fmt::format("task {} is tied to task {} of another workspace, which a server cannot hold",
                  link.integer(0), link.integer(1)),
      "undo that with annals task edit --db local --all-workspaces, then move the board");
}

// Boards that were merged may each have imported the same issue.
void require_distinct_issues(const LocalBoard& board) {
  db::Rows twins = board.query(
      "SELECT min(id), max(id), beads_id FROM tasks WHERE board IN ({1}) GROUP BY 3 HAVING "
      "count(*) > 1");
  if (!twins.next()) return;
  throw Error(ErrorCode::conflict,
              fmt::format("tasks {} and {} are both the issue {}, which a server holds only once",
                          twins.integer(0), twins.integer(1), twins.bytes(2)),
              "annals board export --db local --out FILE, then annals board import FILE");
}

}  // namespace

BoardMove move_board(board::Store& local, const board::Scope& scope, board::Store& server,
                     const Workspace& workspace, bool is_dry_run) {
  const db::Transaction snapshot = local.db().snapshot();
  const LocalBoard board(local, scope, workspace.id());
  require_self_contained(board);
  require_distinct_issues(board);
  BoardMove move;
  // A sum, so that the rows' order does not matter. It lets a repeated move be recognised.
  Hash digest = 0;
  board.for_each_row([&](const std::string& table, const Cells& cells) {
    move.tasks += table == "tasks" ? 1 : 0;
    move.facts += table == "facts" ? 1 : 0;
    // An actor's last activity may be on another board, so it is left out.
    if (table != "actors") digest += digest_of(cells, hash_text(table));
  });
  if (digest == 0) return move;

  db::Database& db = server.db();
  db::Transaction transaction = is_dry_run ? db.snapshot() : db.write();
  move.was_there = db.integer("SELECT count(*) FROM moves WHERE digest = ?", digest) > 0;
  if (move.was_there) return move;
  if (db.integer("SELECT count(*) FROM boards") > 0) {
    throw Error(ErrorCode::conflict,
                fmt::format("{} has a board on the server already, and their ids would clash",
                            workspace.name),
                "add these tasks to it: annals board export --db local --out FILE, then annals "
                "board import FILE");
  }
  if (is_dry_run) return move;
  db.execute("INSERT INTO boards VALUES (?, 0, ?)", workspace.id(), workspace.name);
  db.execute("INSERT INTO moves VALUES (?)", digest);
  CopyBuffer buffer(*db.server(), workspace.id());
  board.for_each_row(
      [&](const std::string& table, const Cells& cells) { buffer.add(table, cells); });
  buffer.flush();
  transaction.commit();
  return move;
}

}  // namespace annals::team
