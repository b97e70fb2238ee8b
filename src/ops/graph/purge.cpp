// `annals graph purge`
#include <fmt/core.h>

#include "base/text.hpp"
#include "graph/storage/upkeep.hpp"
#include "ops/core/operation.hpp"
#include "ops/graph/named_graph.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

struct GraphPurgeArguments {
  std::string name;
  Period before;
  bool dry_run = false;
};

constexpr auto graph_purge_parameters = parameters_of<GraphPurgeArguments>(
    graph_name_parameter<&GraphPurgeArguments::name>,
    option<&GraphPurgeArguments::before>("before", "TIME",
                                         "only what was changed or deleted before this time"),
    dry_run_parameter<&GraphPurgeArguments::dry_run>);

struct GraphPurge {
  std::string name;
  std::int64_t rows = 0;
  bool is_dry_run = false;

  static constexpr bool is_fenced = false;
};

GraphPurge run_graph_purge(Context& context, const GraphPurgeArguments& arguments) {
  const std::unique_ptr<graph::Backend> backend = open_backend(context, arguments.name, false);
  const graph::Graph own = graph_in(*backend, arguments.name);
  // What is deleted while the question waits was not asked about.
  const Time before = arguments.before.is_given() ? arguments.before.start : now() + 1;
  const std::int64_t due = graph::size_of(*backend, own.schema(), before).past_rows;
  if (arguments.dry_run) return {.name = arguments.name, .rows = due, .is_dry_run = true};
  if (due > 0)
    context.caller.confirm(
        fmt::format("Purge {} from the graph {}{}, for good?", counted(due, "past row"),
                    arguments.name, context.stores.uses_server() ? " on the team's server" : ""));
  // With none due, it still clears the files of what an earlier purge had to leave.
  const graph::Purge purge = graph::purge_past(*backend, own.schema(), before);
  if (purge.is_still_in_files)
    context.caller.warn(
        "another process is still reading the rows, so they stay in the file until the next purge");
  return {.name = arguments.name, .rows = purge.rows};
}

Json to_json(const GraphPurge& result) {
  return {{"graph", result.name}, {"past_rows", result.rows}, {"dry_run", result.is_dry_run}};
}

TextOutput to_text(const GraphPurge& result, const Style& /*style*/) {
  return {fmt::format("{} {}.\n", result.is_dry_run ? "Would purge" : "Purged",
                      counted(result.rows, "past row"))};
}

}  // namespace

extern constinit const Operation graph_purge_operation{
    .name = "graph purge",
    .summary = "Remove a graph's deleted rows and earlier versions for good",
    .examples = "graph purge snb --dry-run\ngraph purge snb --before 2026-01-01",
    .handler = handler<run_graph_purge, graph_purge_parameters>,
};

}  // namespace annals::ops
