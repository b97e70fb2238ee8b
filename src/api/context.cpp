#include "api/context.hpp"

#include <fmt/core.h>

#include <utility>

#include "agent/identity.hpp"
#include "api/demo.hpp"
#include "api/store_layout.hpp"
#include "base/error.hpp"
#include "base/git/repository.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "board/beads/waits.hpp"
#include "history/import/sources.hpp"
#include "history/redaction.hpp"
#include "team/server.hpp"
#include "verify/worktree.hpp"

namespace annals::api {
namespace {

// For a caller that shows no progress and gave no timeout.
constexpr std::int64_t default_catch_up_ms = 8000;
// The page must stay usable while another process imports.
constexpr std::int64_t page_wait_ms = 300;
constexpr int hurried_connect_seconds = 2;  // The least that libpq takes.

void warn_of_problems(const history::ImportReport& report, const Caller& caller) {
  for (const std::string& failure : report.failures) caller.warn(failure);
  for (const history::LogNotes& log : report.notes) {
    for (const hosts::Problem& problem : log.problems) {
      caller.warn(fmt::format("{}:{}: {}{}", log.path, problem.line, problem.reason,
                              problem.skipped ? "; skipped" : ""));
    }
    if (log.skipped_lines > std::ssize(log.problems)) {
      caller.warn(
          fmt::format("{}: {} skipped in all", log.path, counted(log.skipped_lines, "line")));
    }
  }
}

}  // namespace

void hand_over_to_network(std::vector<std::string> words) {
  exec(fmt::format("{}/libexec/annals/annals-network",
                   parent_folder(parent_folder(path_of_this_program()))),
       std::move(words));
}

Context::Context(Caller caller, Arguments arguments)
    : caller_(std::move(caller)), arguments_(std::move(arguments)), stop_(caller_.stop) {
  if (const auto timeout = arguments_.duration_ms("timeout")) stop_ = stop_.within(*timeout);
  for (const char* name : {"store", "workspace"}) {
    if (arguments_.has(name) && arguments_.text(name).empty()) {
      throw Error(ErrorCode::usage, fmt::format("--{} needs a folder", name));
    }
  }
  if (arguments_.has("db") && trim(arguments_.text("db")).empty())
    throw Error(ErrorCode::usage, "--db needs a URL, or \"local\"");
  arguments_.require_not_both("db", "demo");
}

std::string Context::store_folder() {
  const Environment& environment = caller_.environment;
  const std::string named = environment.expand_home(
      arguments_.has("store") ? arguments_.text("store") : environment.get("ANNALS_HOME"));
  if (arguments_.has("demo")) return demo_folder(named, environment);
  if (!named.empty()) return real_path(named);
  const std::string data = environment.folder("XDG_DATA_HOME", ".local/share");
  if (data.empty()) {
    throw Error(ErrorCode::bad_input, "there is no place for the store: HOME is not set",
                "set HOME or ANNALS_HOME, or pass --store DIR");
  }
  return data + "/annals";
}

const Environment& Context::environment() {
  if (!arguments_.has("demo")) return caller_.environment;
  if (!demo_environment_) demo_environment_ = install_demo(store_folder());
  return *demo_environment_;
}

const Config& Context::config() {
  if (!config_) config_ = load_user_config(environment());
  return *config_;
}

const team::Choice& Context::server() {
  if (!server_ && arguments_.has("demo")) stay_local();
  if (!server_) server_ = team::choose_server(trim(arguments_.text("db")), environment(), config());
  return *server_;
}

const Network& Context::network() const {
  if (caller_.network != nullptr) return *caller_.network;
  throw Error(ErrorCode::refused, "a server was configured after this program had started",
              "start it again");
}

team::Workspace Context::team_workspace() {
  const std::optional<Repository> repository = find_repository(folder());
  const std::string remote = repository ? remote_of(*repository) : "";
  const std::string_view named = trim(environment().get("ANNALS_TEAM_WORKSPACE"));
  return named.empty() ? team::workspace_on_server(config(), root(), remote)
                       : team::Workspace{std::string(named), remote};
}

std::unique_ptr<db::Server> Context::open_server(const std::string& url) {
  db::Address address{url, stop_};
  if (arguments_.duration_ms("timeout").value_or(minute_ms) < address.connect_seconds * second_ms)
    address.connect_seconds = hurried_connect_seconds;
  const team::Workspace own = team_workspace();
  std::unique_ptr<db::Server> link = team::opened(network().connect(address), own.id());
  // Without access, a workspace would pass for an empty one.
  if (!std::exchange(has_checked_access_, true) && !arguments_.has("all-workspaces") &&
      team::access_to(*link, own.id()) == team::Access::none)
    caller_.warn(fmt::format(
        "this role has no access to {} on the server; annals team grant gives it", own.name));
  return link;
}

history::Store& Context::store() {
  if (!uses_server()) return local_store();
  if (!server_store_) {
    std::unique_ptr<db::Server> link =
        open_server(server().replica.empty() ? server().url : server().replica);
    if (arguments_.has("all-workspaces")) team::see_all_workspaces(*link);
    server_store_ = std::make_unique<history::Store>(std::move(link), config());
  }
  return *server_store_;
}

history::Store& Context::local_store() {
  if (!store_) store_ = std::make_unique<history::Store>(store_folder(), config());
  return *store_;
}

std::string Context::folder() {
  if (arguments_.has("demo")) return {};
  return real_path(
      environment().expand_home(arguments_.has("workspace") ? arguments_.text("workspace") : "."));
}

std::string Context::checkout() {
  const std::optional<Repository> repository = find_repository(folder());
  return repository ? repository->checkout : folder();
}

verify::Worktree Context::worktree() {
  return {arguments_.has("demo") ? environment().expand_home("~/shop-api") : checkout(),
          store_folder(), caller_.environment, &config()};
}

std::string Context::root() {
  const std::string here = folder();
  return find_repository(here).value_or(Repository{here}).root;
}

history::Placement Context::workspace() {
  return history::WorkspaceResolver(local_store()).place(folder());
}

board::Scope Context::board_scope() {
  if (uses_server()) {
    if (arguments_.has("all-workspaces") && !board_)
      caller_.warn(
          "on a server each workspace numbers its own tasks, so the board is this workspace's "
          "alone");
    const team::Workspace own = team_workspace();
    return {own.name, {own.id()}};
  }
  return board_store().scope_of(root(), arguments_.has("all-workspaces"));
}

bool Context::has_board_store() {
  return arguments_.has("demo") || uses_server() || exists(board::Store::path_in(store_folder()));
}

board::Store& Context::board_store() {
  if (board_store_) return *board_store_;
  board_store_ = uses_server() ? std::make_unique<board::Store>(open_server(server().url))
                               : std::make_unique<board::Store>(store_folder());
  if (!uses_server()) board_store_->catch_up(root(), config().redaction);
  if (arguments_.has("demo")) install_demo_board(*board_store_, store_folder());
  if (board::has_imported_issues(*board_store_))
    board::end_waits_that_are_over(*board_store_, board_scope(), now());
  return *board_store_;
}

board::Board& Context::board() {
  if (board_) return *board_;
  const std::string here = folder();
  const std::optional<Repository> repository = find_repository(here);
  const std::string root = repository ? repository->root : here;
  board::Surroundings surroundings{
      .redactor = history::redactor_for(config(), root),
      .stale_after_ms = config().stale_after_ms,
      .worktree = repository ? repository->checkout : here,
      .last_seen_in_logs = [this](const std::string& actor) { return last_seen_in_logs(actor); },
      .tree_hash =
          [this](const std::string& worktree) {
            return verify::hash_worktree(worktree, store_folder(), caller_.environment).hash;
          },
      .baseline = [this] { return verify::take_baseline(checkout(), caller_.environment); },
      .has_code_to_test =
          [this](const std::string& top, const std::string& baseline) {
            verify::Worktree where = worktree();
            if (is_folder(top)) where.top = top;
            return exists(where.top + "/.git") &&
                   verify::reach_since(where, baseline).has_code_to_test();
          }};
  return board_.emplace(board_store(), board_scope(), std::move(surroundings));
}

Time Context::last_seen_in_logs(const std::string& actor) {
  // The newest logs are read first, so a short look finds whoever is at work.
  constexpr std::int64_t look_ms = 500;
  if (!std::exchange(has_looked_at_logs_, true)) import({}, stop_.within(look_ms));
  return std::max(history::last_activity_of(local_store(), actor),
                  uses_server() ? history::last_activity_of(store(), actor) : 0);
}

history::Scope Context::scope() {
  if (!uses_server() || arguments_.has("all-workspaces")) return local_scope();
  return {.workspaces = {team_workspace().id()}};
}

history::Scope Context::local_scope() {
  if (arguments_.has("all-workspaces") || arguments_.has("demo"))
    return history::Scope::everything();
  return history::scope_of(local_store(), workspace().workspace);
}

history::ImportReport Context::import(std::vector<std::string> paths, const Stop& stop) {
  history::ImportRequest request{std::move(paths), workspace(), stop, caller_.show_progress};
  // Only to report a fault in the file to the person who can mend it.
  if (const std::string& root = request.caller.workspace.path; !root.empty()) {
    std::ignore = load_workspace_rules(root);
  }
  history::ImportReport report = history::import_logs(local_store(), environment(), request);
  if (caller_.show_progress) caller_.show_progress(0, 0);
  logs_left_ = report.files_left;
  // The logs are those of every project.
  if (!caller_.is_confined) warn_of_problems(report, caller_);
  return report;
}

history::ImportReport Context::import_if_possible(const Stop& stop) try {
  history::ImportReport report = import({}, stop);
  if (logs_left_ > 0 && !local_store().db().is_writable())
    caller_.warn("the store cannot be written here, so the newest logs are not in this answer");
  return report;
} catch (const Error& error) {
  if (error.code() != ErrorCode::io) throw;
  if (caller_.show_progress) caller_.show_progress(0, 0);
  caller_.warn(fmt::format("{}; the newest logs are not in this answer", error.what()));
  logs_left_ = history::count_changed_logs(local_store(), environment(), workspace());
  return {.files_left = logs_left_};
}

void Context::use_salvaged_copy() {
  store_.reset();
  salvaged_ = std::make_unique<SalvagedCopy>(store_folder(), caller_.environment);
  losses_ = history::salvage_history(store_folder(), salvaged_->folder(), config()).sessions;
  store_ = std::make_unique<history::Store>(salvaged_->folder(), config());
}

history::ImportReport Context::catch_up() {
  if (uses_server()) return {};
  if (arguments_.has("demo") && history::named_paths(local_store()).empty())
    import({environment().expand_home("~/recordings")}, stop_);
  Stop stop = stop_;
  const std::optional<std::int64_t> timeout = arguments_.duration_ms("timeout");
  if (timeout || !caller_.show_progress)
    stop = stop.within(timeout ? (*timeout + 1) / 2 : default_catch_up_ms);
  if (caller_.is_page && local_store().db().is_writable() &&
      !history::Store::is_idle(store_folder()))
    stop = stop.within(page_wait_ms);
  history::ImportReport report = import_if_possible(stop);
  const bool is_unfinished = (logs_left_ > 0 || report.has_upkeep_left) && !report.was_locked_out;
  if (is_unfinished && timeout != 0 && stop.reason() == StopReason::deadline &&
      local_store().db().is_writable() && !arguments_.has("demo") && !salvaged_)
    import_detached();
  return report;
}

void Context::import_detached() {
  try {
    if (!history::Store::is_idle(store_folder())) return;
    const Process importer(
        {.words = {"nice", path_of_this_program(), "index", "--store", store_folder()},
         .environment = environment()});
  } catch (const Error& error) {
    caller_.warn(fmt::format("{}; run annals index to import the rest", error.what()));
  }
}

void Context::catch_up_fully() {
  local_store().db().require_writable();
  import({}, stop_);
  if (logs_left_ > 0 || stop_.requested()) {
    throw Error(ErrorCode::busy, "stopped before all logs were imported; nothing else was changed");
  }
}

std::string Context::project_file(const std::string& typed, const std::string& top) {
  std::string whole = caller_.environment.expand_home(typed);
  if (!whole.starts_with('/')) {
    const std::string from_top = fmt::format("{}/{}", top, whole);
    const std::string from_here =
        folder().empty() ? from_top : fmt::format("{}/{}", folder(), whole);
    whole = !exists(from_here) && exists(from_top) ? from_top : from_here;
  }
  return fmt::format("{}/{}", real_path(std::string(parent_folder(whole))), file_name(whole));
}

std::string Context::output_path(const std::string& named) {
  if (!caller_.is_command_line)
    throw Error(ErrorCode::refused, "only a command line can write a file");
  if (named.empty()) throw Error(ErrorCode::usage, "--out needs a file");
  std::string path = real_path(caller_.environment.expand_home(named));
  if (path.starts_with(history::Store::path_in(store_folder())) ||
      is_within(path, graphs_folder(store_folder())) ||
      path.starts_with(board::Store::path_in(store_folder()))) {
    throw Error(ErrorCode::refused, fmt::format("{} is part of the store", path),
                "choose another file");
  }
  return path;
}

void Context::confirm(const std::string& question) const {
  if (arguments_.has("yes")) return;
  if (!caller_.ask) {
    throw Error(ErrorCode::refused, "this needs a confirmation: " + question,
                "repeat it with --yes");
  }
  if (!caller_.ask(question)) throw Error(ErrorCode::refused, "nothing was changed");
}

File Context::lock_for_import() {
  std::optional<File> lock = local_store().lock_for_import(stop_);
  if (!lock)
    throw Error(ErrorCode::busy, "an import is still running; nothing was changed", "try again");
  return std::move(*lock);
}

}  // namespace annals::api
