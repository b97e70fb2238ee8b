#include "ops/context/stores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/error.hpp"
#include "base/git/repository.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "board/beads/waits.hpp"
#include "history/redaction.hpp"
#include "ops/context/demo.hpp"
#include "ops/context/network.hpp"
#include "ops/core/parameter.hpp"
#include "team/server.hpp"
#include "verify/worktree.hpp"

namespace annals::ops {
namespace {

constexpr int hurried_connect_seconds = 2;  // The least that libpq takes.

}  // namespace

history::Store& Stores::history() {
  if (!uses_server()) return local_history();
  if (!server_history_) {
    // Reading may go to a replica; the board, which writes, never does.
    std::unique_ptr<db::Server> link =
        open_server(server().replica.empty() ? server().url : server().replica);
    if (caller_->options().all_workspaces) team::see_all_workspaces(*link);
    server_history_ = std::make_unique<history::Store>(std::move(link), caller_->config());
  }
  return *server_history_;
}

history::Scope Stores::scope() {
  if (!uses_server() || caller_->options().all_workspaces) return local_scope();
  return {.workspaces = {team_workspace().id()}};
}

history::Store& Stores::local_history() {
  if (!local_history_)
    local_history_ = std::make_unique<history::Store>(caller_->store_folder(), caller_->config());
  return *local_history_;
}

history::Scope Stores::local_scope() {
  if (caller_->options().all_workspaces || caller_->options().demo)
    return history::Scope::everything();
  return history::scope_of(local_history(), workspace().workspace);
}

history::Placement Stores::workspace() {
  return history::WorkspaceResolver(local_history()).place(caller_->folder());
}

bool Stores::has_board_store() {
  return caller_->options().demo || uses_server() ||
         exists(board::Store::path_in(caller_->store_folder()));
}

board::Store& Stores::board_store() {
  if (board_store_) return *board_store_;
  board_store_ = uses_server() ? std::make_unique<board::Store>(open_server(server().url))
                               : std::make_unique<board::Store>(caller_->store_folder());
  if (!uses_server()) board_store_->catch_up(caller_->root(), caller_->config().redaction);
  if (caller_->options().demo) install_demo_board(*board_store_, caller_->store_folder());
  // Issues from beads may wait for a date, and nothing else runs when it comes.
  if (board::has_imported_issues(*board_store_))
    board::end_waits_that_are_over(*board_store_, board_scope(), now());
  return *board_store_;
}

void Stores::show_repository_to_board() try {
  if (!uses_server() && has_board_store()) std::ignore = board_store();
} catch (const Error&) {
  return;  // The commands that need the board report its faults.
}

board::Scope Stores::board_scope() {
  if (uses_server()) {
    if (caller_->options().all_workspaces && !board_)
      caller_->warn(
          "on a server each workspace numbers its own tasks, so the board is this workspace's "
          "alone");
    const team::Workspace own = team_workspace();
    return {.workspace = own.name, .boards = {own.id()}};
  }
  return board_store().scope_of(caller_->root(), caller_->options().all_workspaces);
}

board::Board& Stores::board() {
  if (board_) return *board_;
  const std::string here = caller_->folder();
  const std::optional<Repository> repository = find_repository(here);
  const std::string root = repository ? repository->root : here;
  board::Surroundings surroundings{
      .redactor = history::redactor_for(caller_->config(), root),
      .stale_after_ms = caller_->config().stale_after_ms,
      .worktree = repository ? repository->checkout : here,
      .last_seen_in_logs = [this](const std::string& actor) { return last_seen_in_logs(actor); },
      .tree_hash =
          [this](const std::string& worktree) {
            return verify::hash_worktree(worktree, caller_->store_folder(),
                                         caller_->client().environment)
                .hash;
          },
      .baseline =
          [this] {
            return verify::take_baseline(caller_->checkout(), caller_->client().environment);
          },
      .has_code_to_test =
          [this](const std::string& top, const std::string& baseline) {
            verify::Worktree where = caller_->worktree();
            if (is_folder(top)) where.top = top;
            return exists(where.top + "/.git") &&
                   verify::reach_since(where, baseline).has_code_to_test();
          }};
  return board_.emplace(board_store(), board_scope(), std::move(surroundings));
}

Time Stores::last_seen_in_logs(const std::string& actor) {
  if (!std::exchange(has_looked_at_logs_, true)) import_newest_();
  return std::max(history::last_activity_of(local_history(), actor),
                  uses_server() ? history::last_activity_of(history(), actor) : 0);
}

const team::Choice& Stores::server() {
  if (!server_ && caller_->options().demo) stay_local();
  if (!server_)
    server_ = team::choose_server(trim(caller_->options().db.value_or("")), caller_->environment(),
                                  caller_->config());
  return *server_;
}

const Network& Stores::network() const {
  if (caller_->client().network != nullptr) return *caller_->client().network;
  throw Error(ErrorCode::refused, "a server was configured after this program had started",
              "start it again");
}

team::Workspace Stores::team_workspace() {
  const std::optional<Repository> repository = find_repository(caller_->folder());
  const std::string remote = repository ? remote_of(*repository) : "";
  const std::string_view named = trim(caller_->environment().get("ANNALS_TEAM_WORKSPACE"));
  return named.empty() ? team::workspace_on_server(caller_->config(), caller_->root(), remote)
                       : team::Workspace{std::string(named), remote};
}

std::unique_ptr<db::Server> Stores::open_server(const std::string& url) {
  db::Address address{url, caller_->stop()};
  const std::optional<Duration>& timeout = caller_->options().timeout;
  if (timeout && timeout->ms < address.connect_seconds * second_ms)
    address.connect_seconds = hurried_connect_seconds;
  const team::Workspace own = team_workspace();
  std::unique_ptr<db::Server> link = team::opened(network().connect(address), own.id());
  // Without access, a workspace would pass for an empty one.
  if (!std::exchange(has_checked_access_, true) && !caller_->options().all_workspaces &&
      team::access_to(*link, own.id()) == team::Access::none)
    caller_->warn(fmt::format(
        "this role has no access to {} on the server; annals team grant gives it", own.name));
  return link;
}

const std::string& Stores::required_server_url() {
  if (uses_server()) return server().url;
  throw Error(ErrorCode::usage, "no server is named",
              "pass --db postgresql://user@host/database, or set ANNALS_DB, or team.db in your "
              "configuration");
}

bool Stores::can_salvage(const Error& error) {
  return error.code() == ErrorCode::damaged && !uses_server();
}

void Stores::warn_of_damage(const Error& error) const {
  caller_->warn(fmt::format("{}, so this answer is from what is readable; {}", error.what(),
                            error.hint().empty() ? db::salvage_hint : error.hint()));
}

void Stores::use_salvaged_history() {
  local_history_.reset();
  const std::string store = caller_->store_folder();
  const std::string& copy =
      salvaged_history_.emplace(store, caller_->client().environment).folder();
  losses_ = history::salvage_history(store, copy, caller_->config()).sessions;
  local_history_ = std::make_unique<history::Store>(copy, caller_->config());
}

}  // namespace annals::ops
