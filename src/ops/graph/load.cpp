// `annals graph load`
#include <fmt/core.h>

#include <memory>

#include "base/text.hpp"
#include "graph/storage/load.hpp"
#include "ops/core/operation.hpp"
#include "ops/graph/named_graph.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

struct GraphLoadArguments {
  std::string name;
  std::string folder;
};

constexpr auto graph_load_parameters = parameters_of<GraphLoadArguments>(
    graph_name_parameter<&GraphLoadArguments::name>,
    positional<&GraphLoadArguments::folder>(
        "folder", "DIR", "where the files that its schema names are", Use::required));

struct GraphLoad {
  std::vector<graph::LoadedFile> files;

  static constexpr bool is_fenced = false;
};

GraphLoad run_graph_load(Context& context, const GraphLoadArguments& arguments) {
  const std::unique_ptr<graph::Backend> backend = open_backend(context, arguments.name, false);
  GraphLoad result{.files = graph::load_files(*backend, graph_in(*backend, arguments.name).schema(),
                                              context.caller.expand_home(arguments.folder))};
  for (const graph::LoadedFile& file : result.files) {
    if (file.title_rows > 0)
      context.caller.warn(fmt::format("{}: skipped {} above the header", file.file,
                                      counted(file.title_rows, "row")));
    if (!file.unknown_columns.empty())
      context.caller.warn(fmt::format("{}: skipped the columns that {} has no property for: {}",
                                      file.file, file.type,
                                      one_line(join(file.unknown_columns, ", "), 200)));
  }
  return result;
}

Json to_json(const GraphLoad& result) {
  Json files = Json::array();
  for (const graph::LoadedFile& file : result.files)
    files.push_back({{"file", file.file},
                     {"type", file.type},
                     {"rows", file.rows},
                     {"title_rows", file.title_rows},
                     {"unknown_columns", file.unknown_columns}});
  return {{"files", files}};
}

TextOutput to_text(const GraphLoad& result, const Style& style) {
  std::vector<std::vector<std::string>> rows{{"ROWS", "TYPE", "FILE"}};
  for (const graph::LoadedFile& file : result.files)
    rows.push_back({with_commas(file.rows), file.type, file.file});
  return {table(rows, "rll", style)};
}

}  // namespace

extern constinit const Operation graph_load_operation{
    .name = "graph load",
    .summary = "Load CSV files into a graph, all or nothing",
    .examples = "graph load snb ./social_network",
    .needs_shared_libraries = true,
    .handler = handler<run_graph_load, graph_load_parameters>,
};

}  // namespace annals::ops
