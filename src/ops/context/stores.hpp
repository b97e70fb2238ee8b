// The history and the board of one request, each opened when first asked for.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "board/board.hpp"
#include "db/server.hpp"
#include "history/import/import.hpp"
#include "history/salvage.hpp"
#include "ops/context/caller.hpp"
#include "ops/context/network.hpp"
#include "ops/context/salvaged_copy.hpp"
#include "team/naming.hpp"

namespace annals::ops {

class Stores {
 public:
  // `import_newest` is called before the board judges whether a task's owner is still at work.
  Stores(Caller& caller, std::function<void()> import_newest)
      : caller_(&caller), import_newest_(std::move(import_newest)) {}

  // These two are the server's, if one is chosen.
  [[nodiscard]] history::Store& history();
  [[nodiscard]] history::Scope scope();
  [[nodiscard]] history::Store& local_history();
  [[nodiscard]] history::Scope local_scope();
  [[nodiscard]] history::Placement workspace();

  // These four are the server's, if one is chosen. Asking for the board creates its file.
  [[nodiscard]] bool has_board_store();
  [[nodiscard]] board::Store& board_store();
  [[nodiscard]] board::Scope board_scope();
  [[nodiscard]] board::Board& board();
  // So that the board knows the repository again after a change of remote and a fresh clone.
  void show_repository_to_board();

  // None for the demo, or once stay_local() was called.
  [[nodiscard]] const team::Choice& server();
  [[nodiscard]] bool uses_server() { return !server().url.empty(); }
  // Throws `usage` if no server is chosen.
  [[nodiscard]] const std::string& required_server_url();
  void stay_local() { server_.emplace(); }
  [[nodiscard]] const Network& network() const;
  [[nodiscard]] team::Workspace team_workspace();
  // A new connection, in that workspace.
  [[nodiscard]] std::unique_ptr<db::Server> open_server(const std::string& url);

  // Whether the error is damage to a local file, of which the rest may be readable.
  [[nodiscard]] bool can_salvage(const Error& error);
  void warn_of_damage(const Error& error) const;
  // From here on, the local history is a temporary copy of what is readable of the damaged one, and
  // references to the old one dangle.
  void use_salvaged_history();
  [[nodiscard]] bool is_history_salvaged() const { return salvaged_history_.has_value(); }
  // What the salvaged history lacks.
  [[nodiscard]] std::vector<history::Loss>& losses() { return losses_; }

 private:
  [[nodiscard]] Time last_seen_in_logs(const std::string& actor);

  Caller* caller_;
  std::function<void()> import_newest_;
  std::optional<team::Choice> server_;
  bool has_checked_access_ = false;
  bool has_looked_at_logs_ = false;
  // Before the stores, so that its folder is removed after they are closed.
  std::optional<SalvagedCopy> salvaged_history_;
  std::vector<history::Loss> losses_;
  std::unique_ptr<history::Store> local_history_;
  std::unique_ptr<history::Store> server_history_;
  std::unique_ptr<board::Store> board_store_;
  std::optional<board::Board> board_;
};

}  // namespace annals::ops
