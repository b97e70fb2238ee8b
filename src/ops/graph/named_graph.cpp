#include "ops/graph/named_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "ops/context/context.hpp"
#include "ops/context/store_layout.hpp"

namespace annals::ops {
namespace {

Error no_graph(const std::string& name) {
  return {ErrorCode::not_found, fmt::format("there is no graph \"{}\"", name),
          fmt::format(
              "annals graph list shows the graphs; annals graph create {} --schema FILE makes it",
              name)};
}

// The name becomes a file's.
void require_graph_name(const std::string& name) {
  if (name.empty() || name.size() > 60 ||
      !std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_' || c == '-'; }))
    throw Error(ErrorCode::bad_input, "a graph's name is 1 to 60 letters, digits, - or _");
}

}  // namespace

std::string graph_file(Context& context, const std::string& name, bool creates) {
  require_graph_name(name);
  const std::string folder = graphs_folder(context.caller.store_folder());
  std::string path = fmt::format("{}/{}.db", folder, name);
  if (creates) {
    make_private_folder(context.caller.store_folder());
    make_private_folder(folder);
  }
  if (!creates && !exists(path)) throw no_graph(name);
  return path;
}

std::unique_ptr<graph::Backend> open_backend(Context& context, const std::string& name,
                                             bool creates) {
  require_graph_name(name);
  std::unique_ptr<graph::Backend> backend =
      context.stores.uses_server()
          ? context.stores.network().open_graph(
                {context.stores.server().url, context.caller.stop()}, name)
          : graph::open_sqlite(graph_file(context, name, creates),
                               graph::usual_tuning.with(context.caller.config()));
  backend->stop = context.caller.stop();
  return backend;
}

graph::Graph graph_in(graph::Backend& backend, const std::string& name) {
  const std::optional<std::string> schema = graph::Graph::stored_schema(backend);
  if (!schema) throw no_graph(name);
  backend.expected_schema = *schema;
  return {backend, *schema};
}

}  // namespace annals::ops
