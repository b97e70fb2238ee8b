// The boards' store: board.db in the store's folder. It is apart from the history, so that a long
// import never delays a claim.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/git/identity.hpp"
#include "board/records.hpp"
#include "db/database.hpp"
#include "redact/redactor.hpp"

namespace annals::board {

// The boards that a request sees.
struct Scope {
  std::string workspace;  // New tasks and facts go to its board.
  std::vector<BoardId> boards;
  bool is_everything = false;
  std::optional<RepositoryIdentity> repository;  // In a file, of what is at `workspace`.

  [[nodiscard]] BoardId own() const { return boards.front(); }
  [[nodiscard]] bool holds(BoardId board) const;
};

class Store {
 public:
  // Creates the folder, for its owner alone, and the database.
  explicit Store(const std::string& folder, std::int64_t patience_ms = db::usual_patience_ms);
  // One workspace's board.
  explicit Store(std::unique_ptr<db::Server> server);

  [[nodiscard]] static std::string path_in(const std::string& folder) {
    return folder + "/board.db";
  }
  [[nodiscard]] static db::Schema schema();
  [[nodiscard]] db::Database& db() { return database_; }

  // The workspace's board, those merged into it, and those of its subfolders from before it was a
  // repository.
  [[nodiscard]] Scope scope_of(const std::string& workspace, bool is_everything = false);

  // Notes which repository the scope's board belongs to. Call it in a transaction.
  void remember_repository(const Scope& scope);
  // Brings a file up to date with the workspace's repository and with the built-in redaction rules.
  void catch_up(const std::string& workspace, const RedactionSettings& settings);

  [[nodiscard]] bool has_board(const Scope& scope);
  [[nodiscard]] bool has_board_to_merge(const std::string& from, const std::string& into);
  void merge(const std::string& from, const std::string& into);

  // Applies the rules for each board's workspace to all its text, and in a file leaves no trace of
  // what they replace. Returns the number of secrets.
  std::int64_t redact(const std::function<redact::Redactor(const std::string&)>& rules_for,
                      bool dry_run);

 private:
  // Records which repository is at the path of each board that an older release knew only by path.
  void identify_boards();

  db::Database database_;
};

}  // namespace annals::board
