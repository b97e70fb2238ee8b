// `annals board`
#include <fmt/core.h>

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "ops/board/arguments.hpp"
#include "ops/board/rows.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

struct BoardArguments : RunArguments {
  std::optional<std::string> view;
  std::optional<std::int64_t> task;
  std::optional<std::int64_t> limit;
  std::optional<std::string> page;
};

constexpr auto board_parameters = parameters_of<BoardArguments>(
    option<&BoardArguments::view>(
        "view", "VIEW", "tasks (default), ready, late, blockers, facts, handoffs or summary"),
    option<&BoardArguments::task>("task", "ID", "only this task's blockers, facts or handoffs"),
    option<&BoardArguments::limit>("limit", "N", "rows on each page (default 25, at most 100)"),
    option<&BoardArguments::page>("page", "TOKEN", "go on from an earlier page"),
    only_run_parameter, only_no_run_parameter);

struct BoardAnswer {
  board::View view;
  bool is_fenced = !view.items.empty();  // Otherwise it has only counts.

  // The next page starts after this one's last row, so rows that were cut would never be seen.
  static constexpr bool stays_whole = true;
};

BoardAnswer run_board(Context& context, const BoardArguments& arguments) {
  const board::List usual = arguments.task ? board::List::facts : board::List::tasks;
  const auto view = choice_of(arguments.view, "view", view_names, static_cast<std::size_t>(usual));
  const bool is_summary = view_names.at(view) == "summary";
  if (arguments.page && (arguments.page->empty() || is_summary)) {
    throw Error(ErrorCode::bad_input, "this page token is empty, or belongs to another view",
                "start again without --page");
  }
  if (is_summary && arguments.task)
    throw Error(ErrorCode::bad_input, "the summary is of all tasks",
                "annals task show ID shows one task");

  const board::Selection selection{.list = is_summary ? usual : static_cast<board::List>(view),
                                   .task = row_id(arguments.task),
                                   .run = only_run(arguments)};
  board::Board& board = context.stores.board();
  if (is_summary) return {.view = board::view_summary(board, selection.run)};
  const auto limit = static_cast<std::size_t>(arguments.limit.value_or(board::usual_page_rows));
  return {.view = board::view_page(board, selection, arguments.page.value_or(""), limit)};
}

std::string_view view_name(const board::View& view) {
  return view.selection ? view_names.at(static_cast<std::size_t>(view.selection->list))
                        : view_names.back();
}

Json item_json(const board::Item& item) {
  if (const auto* line = std::get_if<board::TaskLine>(&item.record)) return task_line_json(*line);
  if (const auto* fact = std::get_if<board::Fact>(&item.record)) return fact_json(*fact);
  return handoff_json(std::get<board::Handoff>(item.record));
}

Json to_json(const BoardAnswer& answer) {
  const board::View& view = answer.view;
  Json items = Json::array();
  for (const board::Item& item : view.items) {
    Json& json = items.emplace_back(item_json(item));
    if (!item.clipped.empty()) json["clipped"] = item.clipped;
  }
  Json totals{{"listed", view.listed}, {"pending", view.totals.of(board::List::tasks)}};
  for (std::size_t at = 0; at < board::status_names.size(); ++at) {
    totals[board::status_names.at(at)] = view.totals.of(static_cast<board::Status>(at));
  }
  // The first list is "pending" above, and the last name is the summary's.
  for (std::size_t at = 1; at + 1 < view_names.size(); ++at)
    totals[view_names.at(at)] = view.totals.of(static_cast<board::List>(at));
  return {{"view", view_name(view)},
          {"items", items},
          {"next_page", or_null(view.next_page)},
          {"totals", totals}};
}

std::string totals_line(const board::Totals& totals, const Style& style) {
  using board::List;
  const std::string late = counted(totals.of(List::late), "late blocker");
  return fmt::format("{} pending, {} ready, {}, {}\n", with_commas(totals.of(List::tasks)),
                     with_commas(totals.of(List::ready)),
                     counted(totals.of(List::blockers), "open blocker"),
                     totals.of(List::late) > 0 ? style.bad(late) : late);
}

std::string next_page_command(const board::Selection& selection, const board::View& view,
                              const Style& style) {
  std::string command = fmt::format("{} board --view {}", style.program, view_name(view));
  if (selection.task != 0) command += fmt::format(" --task {}", selection.task);
  if (selection.run)
    command += selection.run->empty() ? " --no-run" : " --run " + shell_quoted(*selection.run);
  if (view.limit != board::usual_page_rows) command += fmt::format(" --limit {}", view.limit);
  return command + " --page " + view.next_page;
}

TextOutput to_text(const BoardAnswer& answer, const Style& style) {
  const board::View& view = answer.view;
  if (!view.selection) {
    std::string text;
    for (std::size_t at = 0; at < board::status_names.size(); ++at) {
      text +=
          fmt::format("{:>9}  {}\n", with_commas(view.totals.of(static_cast<board::Status>(at))),
                      board::status_names.at(at));
    }
    return {text + fmt::format("{:>9}  facts\n", with_commas(view.totals.of(board::List::facts))) +
            totals_line(view.totals, style)};
  }
  std::vector<Cells> rows;
  rows.reserve(view.items.size());
  for (const board::Item& item : view.items)
    rows.push_back(std::visit([](const auto& record) { return cells_of(record); }, item.record));
  TextOutput output{(rows.empty() ? "" : table_of(view.selection->list, rows, style)) +
                    totals_line(view.totals, style)};
  if (!view.next_page.empty()) {
    output.notes = fmt::format("{} of {}. More: {}\n", rows.size(), with_commas(view.listed),
                               next_page_command(*view.selection, view, style));
  }
  if (view.selection->list != board::List::tasks) return output;
  if (view.totals.of(board::List::late) > 0)
    output.notes += fmt::format("{} board --view late shows what is wrong with finished tasks.\n",
                                style.program);
  if (rows.empty()) output.notes += fmt::format("{} task add TITLE adds a task.\n", style.program);
  return output;
}

constexpr std::array board_tools{McpTool{
    .name = "board",
    .description = "See the project's shared task board: what is pending, ready or blocked.",
    .parameters = "view task limit page workspace",
    .columns = 200,
    .position = 90}};

}  // namespace

extern constinit const Operation board_operation{
    .name = "board",
    .summary = "See what is open, ready or blocked, a page at a time",
    .examples = "board\nboard --view ready\nboard --view late\nboard --view facts --task 42",
    .frontends = Frontends::all,
    .handler = handler<run_board, board_parameters>,
    .tools = board_tools,
};

}  // namespace annals::ops
