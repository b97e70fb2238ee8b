// `annals graph list`
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "graph/storage/upkeep.hpp"
#include "ops/context/store_layout.hpp"
#include "ops/core/operation.hpp"
#include "ops/graph/named_graph.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

struct ListedGraph {
  std::string name;
  std::optional<graph::GraphSize> size;  // Nothing if it cannot be read.
};

struct GraphList {
  std::vector<ListedGraph> graphs;

  static constexpr bool is_fenced = false;
};

std::vector<std::string> graph_names(Context& context) {
  std::vector<std::string> names;
  if (!context.stores.uses_server()) {
    list_folder(graphs_folder(context.caller.store_folder()), [&](const FolderEntry& entry) {
      if (entry.name.ends_with(".db"))
        names.emplace_back(entry.name.substr(0, entry.name.size() - 3));
    });
    return names;
  }
  // Opening a graph on a server makes nothing there.
  for (const graph::ServerGraph& found :
       graph::graphs_on_server(*open_backend(context, "any", false))) {
    if (found.name.empty()) {
      context.caller.warn(
          fmt::format("{} holds a graph of an older release, which is listed after its next load, "
                      "alter or purge",
                      found.server_schema));
    } else {
      names.push_back(found.name);
    }
  }
  return names;
}

GraphList run_graph_list(Context& context, const NoArguments& /*arguments*/) {
  std::vector<std::string> names = graph_names(context);
  std::ranges::sort(names);
  GraphList list;
  list.graphs.reserve(names.size());
  for (const std::string& name : names) {
    ListedGraph& listed = list.graphs.emplace_back(ListedGraph{.name = name});
    try {
      const std::unique_ptr<graph::Backend> backend = open_backend(context, name, false);
      listed.size = graph::size_of(*backend, graph_in(*backend, name).schema());
    } catch (const Error& error) {
      if (context.caller.stop().requested()) throw;
      context.caller.warn(fmt::format("{} cannot be read: {}", name, error.what()));
    }
  }
  return list;
}

Json to_json(const GraphList& list) {
  Json graphs = Json::array();
  for (const auto& [name, size] : list.graphs)
    graphs.push_back({{"name", name},
                      {"nodes", size ? Json(size->nodes) : Json()},
                      {"edges", size ? Json(size->edges) : Json()},
                      {"past_rows", size ? Json(size->past_rows) : Json()}});
  return {{"graphs", graphs}};
}

TextOutput to_text(const GraphList& list, const Style& style) {
  if (list.graphs.empty())
    return {.result = "There is no graph of your own.\n",
            .notes = fmt::format("{} graph create NAME --schema FILE makes one.\n", style.program)};
  std::vector<std::vector<std::string>> rows{{"GRAPH", "NODES", "EDGES", "PAST ROWS"}};
  rows.reserve(list.graphs.size() + 1);
  for (const auto& [name, size] : list.graphs)
    rows.push_back({safe_line(name), size ? with_commas(size->nodes) : "?",
                    size ? with_commas(size->edges) : "?",
                    size ? with_commas(size->past_rows) : "?"});
  return {table(rows, "lrrr", style)};
}

}  // namespace

extern constinit const Operation graph_list_operation{
    .name = "graph list",
    .summary = "List the graphs of your own, with their sizes",
    .examples = "graph list",
    .handler = handler<run_graph_list, no_parameters>,
};

}  // namespace annals::ops
