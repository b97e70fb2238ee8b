// `annals graph drop`
#include <fmt/core.h>

#include "graph/storage/upkeep.hpp"
#include "ops/core/operation.hpp"
#include "ops/graph/named_graph.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

struct GraphDrop {
  std::string name;
  bool dry_run = false;

  static constexpr bool is_fenced = false;
};

constexpr auto graph_drop_parameters = parameters_of<GraphDrop>(
    graph_name_parameter<&GraphDrop::name>, dry_run_parameter<&GraphDrop::dry_run>);

GraphDrop run_graph_drop(Context& context, const GraphDrop& request) {
  const auto is_confirmed = [&](std::string_view place) {
    if (!request.dry_run)
      context.caller.confirm(
          fmt::format("Drop the graph {} {}, with all its rows, for good?", request.name, place));
    return !request.dry_run;
  };
  if (context.stores.uses_server()) {
    const std::unique_ptr<graph::Backend> backend = open_backend(context, request.name, false);
    const graph::Graph own = graph_in(*backend, request.name);
    if (is_confirmed("on the team's server")) graph::drop_from_server(*backend, own.schema());
  } else {
    const std::string path = graph_file(context, request.name, false);
    if (is_confirmed("on this machine")) graph::drop_file(path, context.caller.stop());
  }
  return request;
}

Json to_json(const GraphDrop& result) {
  return {{"graph", result.name}, {"dry_run", result.dry_run}};
}

TextOutput to_text(const GraphDrop& result, const Style& /*style*/) {
  return {
      fmt::format("{} the graph {}.\n", result.dry_run ? "Would drop" : "Dropped", result.name)};
}

}  // namespace

extern constinit const Operation graph_drop_operation{
    .name = "graph drop",
    .summary = "Delete a graph of your own for good",
    .examples = "graph drop snb",
    .handler = handler<run_graph_drop, graph_drop_parameters>,
};

}  // namespace annals::ops
