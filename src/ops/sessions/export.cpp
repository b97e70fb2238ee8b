// `annals export`
#include <fmt/core.h>

#include "base/text.hpp"
#include "history/export.hpp"
#include "history/store/transcript.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/output/lines.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {
namespace {

struct ExportArguments : SessionFilterArguments {
  std::vector<std::string> session;
  std::optional<std::string> out;
};

constexpr auto export_parameters = parameters_of<ExportArguments>(
    positional<&ExportArguments::session>(
        "session", "SESSION", "these sessions (default: the whole workspace)", Use::any_number),
    option<&ExportArguments::out>("out", "FILE", "write to this file instead of standard output"),
    host_parameter, since_parameter, until_parameter);

struct ExportReport {
  std::int64_t sessions = 0;
  std::int64_t events = 0;
  WrittenLines lines;
  Coverage coverage;

  static constexpr bool is_fenced = false;
};

// Those named, in that order; else all that pass the filter, the oldest first.
std::vector<history::SessionId> sessions_to_export(Context& context,
                                                   const ExportArguments& arguments) {
  const history::SessionFilter filter = session_filter(context, arguments);
  std::vector<history::SessionId> ids;
  ids.reserve(arguments.session.size());
  for (const std::string& prefix : arguments.session) {
    ids.push_back(session_named(context, prefix).id);
  }
  if (!ids.empty()) return ids;
  for (const history::SessionSize& session :
       history::select_sessions(context.stores.history(), filter)) {
    ids.push_back(session.id);
  }
  return {ids.rbegin(), ids.rend()};
}

ExportReport run_export(Context& context, const ExportArguments& arguments) {
  if (!context.stores.uses_server()) context.importer.import_if_possible(context.caller.stop());
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  const std::vector<history::SessionId> sessions = sessions_to_export(context, arguments);
  ExportReport report{.sessions = std::ssize(sessions),
                      .coverage = coverage_of(context, sessions.empty())};

  // Damage must show before the first line does, since a stream cannot be taken back.
  if (!arguments.out && !context.stores.uses_server()) {
    for (const history::SessionId id : sessions)
      history::for_each_entry(
          store, history::load_session(store, id),
          [](std::int64_t /*seq*/, const history::Entry& /*entry*/) { return true; });
  }
  report.lines = write_lines(context, arguments.out, [&](const LineWriter& write_line) {
    for (const history::SessionId id : sessions)
      report.events += history::export_session(store, id, write_line);
  });
  return report;
}

Json to_json(const ExportReport& report) {
  return with_coverage(
      with_lines({{"sessions", report.sessions}, {"events", report.events}}, report.lines),
      report.coverage);
}

TextOutput to_text(const ExportReport& report, const Style& /*style*/) {
  return {.notes = fmt::format("Exported {} with {}{}\n{}", counted(report.sessions, "session"),
                               counted(report.events, "event"),
                               report.lines.file.empty() ? "." : " to " + report.lines.file,
                               coverage_notes(report.coverage))};
}

}  // namespace

extern constinit const Operation export_operation{
    .name = "export",
    .summary = "Write redacted history as JSON lines",
    .examples = "export --out shop-api.jsonl\nexport 89a489d2\nexport --all-workspaces --since 30d",
    .survives_damage = true,
    .handler = handler<run_export, export_parameters>,
};

}  // namespace annals::ops
