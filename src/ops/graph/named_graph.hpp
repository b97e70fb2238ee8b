// A user's own graph, in a file of the store or on the team's server.
#pragma once

#include <memory>
#include <string>

#include "graph/graph.hpp"
#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"

namespace annals::ops {

template <auto member>
inline constexpr auto graph_name_parameter =
    positional<member>("name", "NAME", "the graph's name", Use::required);

// Unless it `creates`, these two throw `not_found` for a graph without a file.
[[nodiscard]] std::string graph_file(Context& context, const std::string& name, bool creates);
[[nodiscard]] std::unique_ptr<graph::Backend> open_backend(Context& context,
                                                           const std::string& name, bool creates);
// Throws `not_found` if the backend holds no schema.
[[nodiscard]] graph::Graph graph_in(graph::Backend& backend, const std::string& name);

}  // namespace annals::ops
