// `annals statusline`: one line for the foot of Claude Code's window.
#include <fmt/core.h>

#include "base/json.hpp"
#include "base/local_time.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "board/tables.hpp"
#include "ops/answers/sources.hpp"
#include "ops/core/operation.hpp"
#include "ops/usage/cost.hpp"

namespace annals::ops {
namespace {

// The line is drawn after every message, and looking at every log would be most of its time.
constexpr std::int64_t ms_between_looks_at_all_logs = 10 * second_ms;
constexpr std::int64_t statusline_import_ms = 250;
constexpr std::size_t task_title_characters = 40;

struct StatusLine {
  history::Spending session;  // With its subagents.
  history::Spending today;
  std::optional<history::CurrentBlock> block;
  std::optional<board::Task> task;
  bool is_complete = true;

  static constexpr bool is_fenced = false;
};

bool is_time_for_all_logs(const std::string& store) {
  const std::string mark = store + "/cache/statusline";
  const std::optional<FileStamp> stamp = stamp_of_file(mark);
  if (stamp && std::abs(now() - stamp->modified_ns / ns_a_ms) < ms_between_looks_at_all_logs)
    return false;
  make_private_folder(store + "/cache");
  File::open_to_write(mark).replace("\n");
  return true;
}

void import_for_statusline(Context& context, const std::string& log) {
  if (!context.stores.local_history().db().is_writable()) return;
  const Stop stop = context.caller.stop().within(statusline_import_ms);
  if (is_time_for_all_logs(context.caller.store_folder()))
    context.importer.import_if_possible(stop);
  if (stamp_of_file(log) && context.importer.logs_left() == 0)
    context.importer.import_log(log, stop);
  if (context.importer.logs_left() > 0) context.importer.import_detached();
}

StatusLine run_statusline(Context& context, const NoArguments& /*arguments*/) {
  const std::string input =
      context.caller.client().read_input ? context.caller.client().read_input() : "";
  json::Parser parser;
  const json::Value asked = parser.parse(without_bom(input)).root;
  if (!trim(input).empty() && !asked.is_object())
    throw Error(ErrorCode::bad_input,
                "the input is not the JSON object that Claude Code gives a status line");
  import_for_statusline(context, std::string(asked["transcript_path"].text()));

  history::Store& store = context.stores.local_history();
  const db::Transaction snapshot = store.db().snapshot();
  const std::string id(asked["session_id"].text());
  StatusLine line{.is_complete = context.importer.logs_left() == 0};
  history::SessionFilter filter{.scope = history::Scope::everything()};
  for (const history::SessionId found : history::sessions_named(store, filter.scope, id)) {
    const history::Session session = history::load_session(store, found);
    if (session.info.is_subagent) continue;
    line.session += history::spending_of(store, found);
    for (const history::SessionId subagent : history::subagent_ids(store, id))
      line.session += history::spending_of(store, subagent);
    filter.host = session.info.host;  // Each agent's limits are its own.
  }
  line.block = history::current_block(store, filter);
  line.today =
      history::total_usage(store, {.scope = filter.scope, .since = start_of_local_day(now(), 0)},
                           {history::UsageKey::host})
          .total;
  read_board(context, [&](board::Store& board) {
    const std::string_view actor = context.caller.client().environment.get("ANNALS_ACTOR");
    const std::vector<board::Task> owned =
        tasks_owned_by(board, {.is_everything = true}, actor.empty() ? id : actor);
    if (!owned.empty() && !id.empty()) line.task = owned.front();
  });
  return line;
}

Json to_json(const StatusLine& line) {
  return {{"session", spending_json(line.session)},
          {"today", spending_json(line.today)},
          {"current_block", block_json(line.block)},
          {"task",
           line.task ? Json{{"id", line.task->id}, {"title", stored(line.task->title)}} : Json()},
          {"complete", line.is_complete}};
}

std::string cost_or_tokens(const history::Spending& spending) {
  if (spending.cost_usd) return cost_text(spending);
  return spending.tokens.total() == 0 ? "$0.00" : rounded(spending.tokens.total()) + " tokens";
}

TextOutput to_text(const StatusLine& line, const Style& /*style*/) {
  std::vector<std::string> parts{cost_or_tokens(line.session) + " session",
                                 cost_or_tokens(line.today) + " today"};
  if (line.block) {
    const std::string rate =
        line.block->usd_an_hour ? fmt::format(", ${:.2f}/h", *line.block->usd_an_hour) : "";
    parts.push_back(fmt::format("{} block ({} left{})", cost_or_tokens(line.block->spending),
                                time_left_in(*line.block), rate));
  }
  if (line.task)
    parts.push_back(fmt::format("task {}: {}", line.task->id,
                                safe_line(line.task->title, task_title_characters)));
  if (!line.is_complete) parts.emplace_back("still importing");
  return {join(parts, " · ") + "\n"};
}

}  // namespace

extern constinit const Operation statusline_operation{
    .name = "statusline",
    .summary = "One line of costs and the current task, for Claude Code's status line",
    .examples = "statusline < status.json",
    .is_local = true,
    .handler = handler<run_statusline, no_parameters>,
};

}  // namespace annals::ops
