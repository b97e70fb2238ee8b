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
          fmt::format("annals graph create {} --schema FILE makes it", name)};
}

}  // namespace

std::unique_ptr<graph::Backend> open_backend(Context& context, const std::string& name,
                                             bool creates) {
  // The name becomes a file's.
  if (name.empty() || name.size() > 60 ||
      !std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_' || c == '-'; }))
    throw Error(ErrorCode::bad_input, "a graph's name is 1 to 60 letters, digits, - or _");
  const std::string folder =
      context.stores.uses_server() ? "" : graphs_folder(context.caller.store_folder());
  const std::string path = fmt::format("{}/{}.db", folder, name);
  if (!folder.empty() && creates) {
    make_private_folder(context.caller.store_folder());
    make_private_folder(folder);
  }
  if (!folder.empty() && !creates && !exists(path)) throw no_graph(name);
  std::unique_ptr<graph::Backend> backend =
      folder.empty() ? context.stores.network().open_graph(
                           {context.stores.server().url, context.caller.stop()}, name)
                     : graph::open_sqlite(path, graph::usual_tuning.with(context.caller.config()));
  backend->stop = context.caller.stop();
  return backend;
}

graph::Graph graph_in(graph::Backend& backend, const std::string& name) {
  const std::optional<std::string> schema = graph::Graph::stored_schema(backend);
  if (!schema) throw no_graph(name);
  return {backend, *schema};
}

}  // namespace annals::ops
