// `annals usage`: totals of tokens and cost.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "answers/task_spans.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "board/tables.hpp"
#include "ops/answers/sources.hpp"
#include "ops/sessions/filter.hpp"
#include "ops/usage/report.hpp"

namespace annals::ops {
namespace {

struct UsageArguments : SessionFilterArguments {
  std::vector<std::string> by;
  std::optional<std::int64_t> limit;
  bool csv = false;
};

constexpr auto usage_parameters = parameters_of<UsageArguments>(
    option<&UsageArguments::by>("by", "KEY",
                                "day (default), block, week, month, model, host, workspace, "
                                "session, branch, task; or several"),
    option<&UsageArguments::limit>("limit", "N", "only the largest rows, or by time the latest"),
    flag<&UsageArguments::csv>("csv", "print CSV for a spreadsheet"), host_parameter,
    since_parameter, until_parameter);

// "--by a,b" and "--by a --by b" are the same.
std::vector<history::UsageKey> usage_keys(const UsageArguments& arguments) {
  const std::span<const std::string_view> names = history::usage_key_names();
  const std::string list = !arguments.by.empty() ? to_lower(join(arguments.by, ",")) : "day";
  std::vector<history::UsageKey> keys;
  for (const std::string_view name : split(list, ',')) {
    const auto found = std::ranges::find(names, trim(name));
    if (found == names.end()) {
      throw Error(ErrorCode::usage, fmt::format("usage cannot be totalled by \"{}\"", name),
                  fmt::format("--by takes {}", fmt::join(names, ", ")));
    }
    const auto key = static_cast<history::UsageKey>(found - names.begin());
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
  }
  return keys;
}

void keep_rows(UsageReport& report, std::int64_t limit) {
  if (limit == 0) throw Error(ErrorCode::usage, "--limit must be at least 1");
  std::vector<history::UsageRow>& rows = report.usage.rows;
  report.rows_left_out = std::max<std::int64_t>(std::ssize(rows) - limit, 0);
  const auto first =
      is_of_time(report.usage.keys.front()) ? rows.begin() : rows.end() - report.rows_left_out;
  rows.erase(first, first + report.rows_left_out);
}

void add_session_titles(history::Store& store, UsageReport& report) {
  for (const history::UsageRow& row : report.usage.rows) {
    const history::Session session = history::load_session(store, row.session);
    report.subjects.push_back(
        {.short_id = history::short_id(store, session), .title = session.title()});
  }
}

void add_task_titles(Context& context, UsageReport& report) {
  const history::Usage& usage = report.usage;
  const auto column = static_cast<std::size_t>(
      std::ranges::find(usage.keys, history::UsageKey::task) - usage.keys.begin());
  report.subjects.resize(usage.rows.size());
  read_board(context, [&](board::Store& board) {
    for (std::size_t row = 0; row < usage.rows.size(); ++row) {
      const std::optional<board::Task> task =
          find_task(board, parse_integer(usage.rows[row].labels[column]).value_or(0));
      if (task)
        report.subjects[row] = {.title = task->title, .status = std::string(name_of(task->status))};
    }
  });
}

UsageReport run_usage(Context& context, const UsageArguments& arguments) {
  if (arguments.csv && context.caller.options().json) throw conflicting_flags("csv", "json");
  const std::vector<history::UsageKey> keys = usage_keys(arguments);
  context.importer.catch_up();
  const db::Transaction snapshot = context.stores.history().db().snapshot();
  const auto is_by = [&](history::UsageKey key) { return std::ranges::count(keys, key) > 0; };
  std::vector<history::TaskSpan> spans;
  if (is_by(history::UsageKey::task))
    read_board(context, [&](board::Store& board) {
      spans = answers::task_spans(board, context.stores.board_scope());
    });
  history::Store& store = context.stores.history();
  const history::SessionFilter filter = session_filter(context, arguments);
  UsageReport report{.usage = history::total_usage(store, filter, keys, spans),
                     .wants_csv = arguments.csv};
  if (arguments.limit) keep_rows(report, *arguments.limit);
  if (is_by(history::UsageKey::block)) report.block = history::current_block(store, filter);
  if (is_by(history::UsageKey::session)) {
    add_session_titles(store, report);
  } else if (is_by(history::UsageKey::task)) {
    add_task_titles(context, report);
  }
  report.hook_tokens = agent::added_tokens(
      context.caller.store_folder(),
      {.workspace = context.caller.options().all_workspaces ? "" : context.caller.root(),
       .host = to_lower(arguments.host),
       .since = arguments.since.start,
       .until = arguments.until.end});
  // A total that silently left out other projects would mislead.
  report.coverage = coverage_of(context, !context.caller.options().all_workspaces);
  return report;
}

}  // namespace

extern constinit const Operation usage_operation{
    .name = "usage",
    .summary = "Total tokens and cost by time, model, session, branch or task",
    .examples =
        "usage --all-workspaces\nusage --by model --since 30d\nusage --by block --all-workspaces "
        "--limit 5\nusage --by session --limit 10\nusage --by month,host --csv",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_usage, usage_parameters>,
};

}  // namespace annals::ops
