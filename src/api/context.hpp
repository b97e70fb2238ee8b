// What one request runs with. The configuration and the store are opened when first asked for.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "agent/callers.hpp"
#include "api/arguments.hpp"
#include "api/salvaged_copy.hpp"
#include "base/os/environment.hpp"
#include "base/os/stop.hpp"
#include "board/board.hpp"
#include "db/server.hpp"
#include "graph/storage/backend.hpp"
#include "history/import/import.hpp"
#include "redact/output.hpp"
#include "team/naming.hpp"
#include "verify/changes.hpp"

namespace annals::api {

// What only the program that links libpq can do.
struct Network {
  std::unique_ptr<db::Server> (*connect)(const db::Address& address);
  std::unique_ptr<graph::Backend> (*open_graph)(const db::Address& address,
                                                const std::string& graph);
};

// Replaces this process by that program.
[[noreturn]] void hand_over_to_network(std::vector<std::string> words);

// What a frontend provides.
struct Caller {
  Environment environment;
  Stop stop;
  redact::Destination destination = redact::Destination::program;
  bool is_person = false;       // Someone is watching a terminal.
  bool is_at_terminal = false;  // A person typed the command, wherever its output goes.
  bool is_command_line = true;
  bool is_page = false;
  bool is_confined = false;  // It must not learn of other workspaces.
  agent::Identity identity;  // Where the frontend knows it.
  std::function<void(const std::string& message)> warn;
  // Each of these may be empty.
  const Network* network = nullptr;
  std::function<void(std::int64_t done, std::int64_t in_all)> show_progress;  // Bytes imported.
  std::function<void(std::int64_t done, std::int64_t in_all)> show_sending;   // Sessions pushed.
  std::function<bool(const std::string& question)> ask;
  std::function<void(std::string_view bytes)> stream;  // For output too large to return.
};

class Context {
 public:
  // `arguments` holds the common parameters.
  Context(Caller caller, Arguments arguments);

  [[nodiscard]] const Caller& caller() const { return caller_; }
  // Where logs and settings are looked for. The demo has its own.
  [[nodiscard]] const Environment& environment();
  // These two are the server's, if one is chosen.
  [[nodiscard]] history::Store& store();
  [[nodiscard]] history::Scope scope();
  [[nodiscard]] history::Store& local_store();
  [[nodiscard]] history::Scope local_scope();
  [[nodiscard]] history::Placement workspace();
  // The folder that the request is about, and the top of the working tree that holds it.
  [[nodiscard]] std::string folder();
  [[nodiscard]] std::string checkout();

  // The checkout, or the demo's own code.
  [[nodiscard]] verify::Worktree worktree();
  // The main working tree of its repository, else the folder.
  [[nodiscard]] std::string root();
  [[nodiscard]] std::string store_folder();
  [[nodiscard]] const Config& config();

  // None for the demo, or once stay_local() was called.
  [[nodiscard]] const team::Choice& server();
  [[nodiscard]] bool uses_server() { return !server().url.empty(); }
  void stay_local() { server_.emplace(); }
  [[nodiscard]] const Network& network() const;
  [[nodiscard]] team::Workspace team_workspace();
  // A new connection, in that workspace.
  [[nodiscard]] std::unique_ptr<db::Server> open_server(const std::string& url);

  // These three are the server's, if one is chosen.
  [[nodiscard]] board::Scope board_scope();
  [[nodiscard]] board::Store& board_store();
  [[nodiscard]] bool has_board_store();
  // Opens the history only if it must know whether an owner is still at work.
  [[nodiscard]] board::Board& board();

  // The caller's, with the deadline of --timeout.
  [[nodiscard]] const Stop& stop() const { return stop_; }

  // Imports until `stop`.
  history::ImportReport import(std::vector<std::string> paths, const Stop& stop);
  // As import(), but where the disk is full or failing, it warns and leaves the logs for later.
  history::ImportReport import_if_possible(const Stop& stop);
  // Before reading history. It leaves time for the answer, and a detached import does the rest. A
  // server has only what was pushed.
  history::ImportReport catch_up();
  // At low priority. Does nothing if an import is running.
  void import_detached();
  // Before changing history. Throws unless everything was imported.
  void catch_up_fully();
  [[nodiscard]] std::int64_t logs_left() const { return logs_left_; }

  // From here on, the local store is a temporary copy of what is readable of the damaged one.
  void use_salvaged_copy();
  // What that copy lacks.
  [[nodiscard]] std::vector<history::Loss>& losses() { return losses_; }

  // The whole path of a project's file, with its folder's links resolved. A relative name is from
  // the request's folder, unless only `top` has it.
  [[nodiscard]] std::string project_file(const std::string& typed, const std::string& top);
  // The real path of a file to write. Throws if it is one of the store's own.
  [[nodiscard]] std::string output_path(const std::string& named);
  // Throws `refused` unless --yes was given or the caller agrees.
  void confirm(const std::string& question) const;
  // Waits for any running import.
  [[nodiscard]] File lock_for_import();

 private:
  [[nodiscard]] Time last_seen_in_logs(const std::string& actor);

  Caller caller_;
  Arguments arguments_;
  Stop stop_;
  std::optional<Environment> demo_environment_;
  std::optional<team::Choice> server_;
  std::unique_ptr<SalvagedCopy> salvaged_;
  std::vector<history::Loss> losses_;
  std::unique_ptr<history::Store> store_;
  std::unique_ptr<history::Store> server_store_;
  std::optional<Config> config_;
  std::unique_ptr<board::Store> board_store_;
  std::optional<board::Board> board_;
  bool has_looked_at_logs_ = false;
  std::int64_t logs_left_ = 0;
  bool has_checked_access_ = false;
};

}  // namespace annals::api
