// History coming in, and going out.
#include <array>

#include "api/operation_rows.hpp"
#include "history/export.hpp"
#include "history/store/transcript.hpp"

namespace annals::api {
namespace {

constexpr auto index_parameters = std::to_array<Parameter>({
    {"path", Type::text, "PATH", "logs, or folders of them (default: every agent's own)",
     Use::any_number},
});

Result run_index(Context& context, const Arguments& arguments) {
  context.store().db().require_writable();
  std::vector<std::string> paths = arguments.list("path");
  for (std::string& path : paths) path = context.caller().environment.expand_home(path);
  return context.import(std::move(paths), context.stop());
}

constexpr auto export_parameters = std::to_array<Parameter>({
    {"session", Type::text, "SESSION", "these sessions (default: the whole workspace)",
     Use::any_number},
    {"out", Type::text, "FILE", "write to this file instead of standard output"},
    host_parameter,
    since_parameter,
    until_parameter,
});

std::vector<history::SessionId> sessions_to_export(Context& context, const Arguments& arguments) {
  const history::SessionFilter filter = session_filter(context, arguments);
  std::vector<history::SessionId> ids;
  for (const std::string& prefix : arguments.list("session")) {
    ids.push_back(history::find_session(context.store(), filter.scope, prefix).id);
  }
  if (!ids.empty()) return ids;
  for (const history::SessionSize& session : history::select_sessions(context.store(), filter)) {
    ids.push_back(session.id);
  }
  return {ids.rbegin(), ids.rend()};
}

Result run_export(Context& context, const Arguments& arguments) {
  if (!context.uses_server()) context.import_if_possible(context.stop());
  history::Store& store = context.store();
  const db::Transaction snapshot = store.db().snapshot();
  const std::vector<history::SessionId> sessions = sessions_to_export(context, arguments);
  ExportReport report{.sessions = std::ssize(sessions),
                      .coverage = coverage_of(context, sessions.empty())};

  // Damage must show before the first line does, since a stream cannot be taken back.
  if (!arguments.has("out") && !context.uses_server()) {
    for (const history::SessionId id : sessions)
      history::for_each_entry(
          store, history::load_session(store, id),
          [](std::int64_t /*seq*/, const history::Entry& /*entry*/) { return true; });
  }
  report.lines = write_lines(context, arguments, [&](const LineWriter& write_line) {
    for (const history::SessionId id : sessions)
      report.events += history::export_session(store, id, write_line);
  });
  return report;
}

}  // namespace

constinit const Operation index_operation{
    .name = "index",
    .summary = "Import new logs now; other commands also do this first",
    .examples = "index\nindex ~/backups/old-laptop/.claude",
    .parameters = index_parameters,
    .is_local = true,
    .run = run_index};

constinit const Operation export_operation{
    .name = "export",
    .summary = "Write redacted history as JSON lines",
    .examples = "export --out shop-api.jsonl\nexport 89a489d2\nexport --all-workspaces --since 30d",
    .parameters = export_parameters,
    .survives_damage = true,
    .run = run_export};

}  // namespace annals::api
