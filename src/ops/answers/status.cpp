// `annals status`, which is also what a bare `annals` does.
#include <fmt/core.h>

#include "base/local_time.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "board/tables.hpp"
#include "board/views.hpp"
#include "ops/answers/sections.hpp"
#include "ops/answers/sources.hpp"
#include "ops/board/rows.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/session_view.hpp"
#include "ops/usage/cost.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t status_rows = 5;

struct Suggestion {
  std::string command;  // Without the program's name.
  std::string gives;
};

struct StatusReport {
  std::string workspace;
  std::string_view source;  // Of the history.
  std::vector<std::string> hosts;
  LatestSessions latest;
  history::Spending today;
  history::Spending week;  // The last seven days.
  board::Totals totals;
  std::vector<board::Task> ready;
  std::vector<Suggestion> next;
};

// Only commands that would have something to show here.
void suggest(StatusReport& status, Context& context) {
  if (status.latest.sessions.empty()) {
    if (status.latest.coverage.other_workspaces.value_or(0) > 0)
      status.next.push_back({"--all-workspaces", "the same for all your projects"});
    status.next.insert(status.next.end(), {{"--demo", "a sample history to try things on"},
                                           {"doctor", "where logs were looked for"}});
  } else {
    status.next = {{"search WORDS", "what was said and done before"},
                   {"blame PATH", "the conversation that wrote each line"},
                   {"why PATH", "the reasons behind a file, a line or a commit"},
                   {"fix \"ERROR\"", "how an error was fixed last time"},
                   {"handoff", "a brief of the latest session, for another agent"}};
  }
  if (!status.ready.empty())
    status.next.push_back({"task claim --next", "take the first task that is ready"});
  if (!context.caller.folder().empty() && !exists(context.caller.store_folder() + "/hooks"))
    status.next.push_back({"setup", "give your agents the hooks and the MCP tools"});
  status.next.push_back({"--help", "every command"});
}

std::string_view source_of(Context& context) {
  if (context.caller.options().demo) return "demo";
  return context.stores.uses_server() ? "server" : "local";
}

StatusReport run_status(Context& context, const NoArguments& /*arguments*/) {
  context.importer.catch_up();
  const db::Transaction snapshot = context.stores.history().db().snapshot();
  StatusReport status{
      .workspace = context.caller.options().all_workspaces ? "" : context.caller.root(),
      .source = source_of(context),
      .hosts = history::stored_hosts(context.stores.history(), context.stores.scope()),
      .latest = latest_sessions(context, status_rows)};
  const auto spent_since = [&](int days_ago) {
    return history::total_usage(
               context.stores.history(),
               {.scope = context.stores.scope(), .since = start_of_local_day(now(), -days_ago)},
               {history::UsageKey::host})
        .total;
  };
  status.today = spent_since(0);
  status.week = spent_since(6);
  read_board(context, [&](board::Store& board) {
    const board::Scope scope = context.stores.board_scope();
    std::vector<board::Task> ready;
    for (const board::Place& place :
         members_after(board, scope, {.list = board::List::ready}, {}, status_rows))
      ready.push_back(load_task(board, place.id));
    status.totals = board::Totals(board, scope, 0, std::nullopt);
    status.ready = std::move(ready);
  });
  suggest(status, context);
  return status;
}

Json to_json(const StatusReport& answer) {
  Json json{{"workspace", or_null(answer.workspace)},
            {"source", answer.source},
            {"hosts", answer.hosts},
            {"total_sessions", answer.latest.total},
            {"today", spending_json(answer.today)},
            {"last_seven_days", spending_json(answer.week)},
            {"sessions", json_array(answer.latest.sessions, session_json)},
            {"ready", json_array(answer.ready, task_json)}};
  for (const board::List list :
       {board::List::tasks, board::List::ready, board::List::blockers, board::List::late})
    json["totals"][std::string(view_names.at(static_cast<std::size_t>(list)))] =
        answer.totals.of(list);
  for (const auto& [command, gives] : answer.next)
    json["next"].push_back({{"command", command}, {"gives", gives}});
  return json;
}

// Empty if the table shows them all.
std::string more_sessions_line(const LatestSessions& latest, const Style& style) {
  if (std::ssize(latest.sessions) == latest.total) return {};
  return style.dim(fmt::format("{} of {}; {} sessions lists more.", latest.sessions.size(),
                               counted(latest.total, "session"), safe_line(style.program))) +
         "\n";
}

TextOutput to_text(const StatusReport& answer, const Style& style) {
  std::string text = fmt::format(
      "{}: {}",
      style.bold(answer.workspace.empty() ? "All workspaces" : safe_line(answer.workspace)),
      counted(answer.latest.total, "session"));
  for (const auto& [list, noun] :
       {std::pair(board::List::tasks, "pending task"), {board::List::blockers, "open blocker"}}) {
    if (answer.totals.of(list) > 0) text += ", " + counted(answer.totals.of(list), noun);
  }
  if (answer.week.cost_usd)
    text +=
        fmt::format("\n{} today, {} in seven days{}",
                    answer.today.tokens.total() > 0 ? cost_text(answer.today) : "Nothing",
                    cost_text(answer.week), answer.week.has_list_price ? ", at list prices" : "");
  text += (answer.latest.sessions.empty() ? "\n" : "\n\n") +
          session_table(answer.latest.sessions, style) + more_sessions_line(answer.latest, style) +
          titled_lines("Ready", lines_of(answer.ready), style) + "\n" + style.bold("Try") + "\n";
  for (const auto& [command, gives] : answer.next)
    text += fmt::format("  {} {:<19}{}\n", safe_line(style.program), command, style.dim(gives));
  return {.result = text, .notes = coverage_notes(answer.latest.coverage)};
}

}  // namespace

extern constinit const Operation status_operation{
    .name = "status",
    .summary = "See this workspace at a glance; also without a command",
    .examples = "status\nstatus --all-workspaces",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_status, no_parameters>,
};

}  // namespace annals::ops
