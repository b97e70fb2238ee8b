#include "team/push.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "history/import/exclusions.hpp"
#include "history/index/vocabulary.hpp"
#include "history/redaction.hpp"
#include "team/removal.hpp"
#include "team/server.hpp"
#include "team/vectors.hpp"

namespace annals::team {
namespace {

// A transaction ends at about this size, but never inside a session. A stop loses at most one.
constexpr std::int64_t batch_bytes = std::int64_t{1} << 20;
constexpr std::size_t batch_sessions = 500;
// After this much, update the server's statistics.
constexpr std::int64_t bytes_worth_settling = std::int64_t{1} << 20;

void require_current_rules(history::Store& local, const history::Scope& scope) {
  history::WorkspaceRules rules(local);
  // The scope's sessions, and those whose events they replay, as these are sent too.
  for (db::Rows rows = local.db().query(fmt::format(
           "SELECT DISTINCT path, rules, workspace FROM sessions s "
           "LEFT JOIN workspaces w ON w.id = workspace WHERE entries > 0 AND ({0} OR s.id IN ("
           "SELECT o.session FROM replays r JOIN originals o USING (key) "
           "JOIN sessions fork ON fork.id = r.session WHERE {0}))",
           scope.condition()));
       rows.next();) {
    const Hash current = rules.of(rows.hash(2)).version();
    if (!rules.faults().empty()) throw Error(ErrorCode::bad_input, rules.faults().front());
    if (current == rows.hash(1)) continue;
    throw Error(
        ErrorCode::refused,
        fmt::format("sessions of {} were stored under older redaction rules, and were not sent",
                    rows.bytes(0)),
        "annals redact applies today's; then push again");
  }
}

// Such a session was stored before its folder was excluded.
bool is_kept_out(const Config& config, const history::Session& session) {
  return history::is_excluded(config, session.info.cwd) ||
         history::is_excluded(config, session.workspace_path);
}

// For each fork, a hash of the rules of the sessions that it replays. It is sent with their text,
// so it must be sent again when their rules change.
std::map<history::SessionId, Hash> inherited_rules(history::Store& local) {
  std::map<history::SessionId, Hash> by_fork;
  for (db::Rows rows = local.db().query(
           "SELECT DISTINCT r.session, s.rules FROM replays r JOIN originals o USING (key) "
           "JOIN sessions s ON s.id = o.session");
       rows.next();)
    by_fork[rows.integer(0)] += rows.hash(1);
  return by_fork;
}

}  // namespace

Pushed push(history::Store& local, history::Store& server, const PushRequest& request) {
  require_current_rules(local, request.scope);
  enter(*server.db().server(), request.workspace.id());
  const std::vector<history::SessionSize> sessions =
      history::select_sessions(local, {.scope = request.scope});
  const Hash tokenizer = history::Vocabulary().version();
  const std::map<history::SessionId, Hash> inherited = inherited_rules(local);
  Pushed pushed{request.workspace.name};
  std::vector<Manifest> manifests;
  std::int64_t bytes = 0;
  for (std::int64_t done = 1; done <= std::ssize(sessions); ++done) {
    const history::SessionId id = sessions.rbegin()[done - 1].id;  // The oldest first.
    Manifest& manifest = manifests.emplace_back(manifest_of(local, id, tokenizer));
    if (inherited.contains(id)) manifest.digest = hash_number(inherited.at(id), manifest.digest);
    for (const ListedBlock& block : manifest.blocks) bytes += block.bytes;
    if (is_kept_out(local.config(), manifest.session)) manifests.pop_back();
    if (bytes < batch_bytes && manifests.size() < batch_sessions && done < std::ssize(sessions))
      continue;
    if (request.stop.requested())
      throw Error(ErrorCode::busy, "the push was stopped before its end",
                  "push again; it goes on from there");
    pushed.sent += push_batch(local, server, request.workspace, manifests, request.is_dry_run);
    manifests.clear();
    bytes = 0;
    if (request.show_progress) request.show_progress(done, std::ssize(sessions));
  }
  pushed.unchanged = std::ssize(sessions) - pushed.sent.sessions;
  pushed.blocks_with_vectors =
      push_vectors(local, server, request.scope, request.is_dry_run, request.stop);
  if (!request.is_dry_run && pushed.sent.bytes >= bytes_worth_settling)
    server.db().execute("SELECT settle()");
  return pushed;
}

std::int64_t pass_on_forgetting(history::Store& local, history::Store& server, bool is_dry_run) {
  std::vector<std::int64_t> keys;
  std::vector<Time> untils;
  for (db::Rows rows = local.db().query("SELECT key, until FROM left_out"); rows.next();) {
    keys.push_back(rows.integer(0));
    untils.push_back(rows.integer(1));
  }
  if (keys.empty()) return 0;
  see_all_workspaces(*server.db().server());
  RemovalsByWorkspace by_workspace;
  std::int64_t count = 0;
  // The forgotten sessions that the server still has, in workspaces that this role may write.
  for (db::Rows rows =
           server.db().query("SELECT workspace, key, until FROM sessions JOIN unnest(?, ?) AS "
                             "gone(key, until) USING (key) WHERE ended <= until "
                             "AND (NOT row_security_active('annals_data.sessions') OR workspace IN "
                             "(SELECT workspace FROM annals_data.grants WHERE may_write))",
                             keys, untils);
       rows.next(); ++count)
    by_workspace[rows.hash(0)].push_back({rows.hash(1), rows.integer(2)});
  if (!is_dry_run) remove_sessions(server, by_workspace);
  return count;
}

}  // namespace annals::team
