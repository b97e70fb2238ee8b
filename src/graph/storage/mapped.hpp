// A graph that stores nothing: each type's rows are asked for when a query first reaches them.
// Its schema has no supertype, and one pair of endpoints an edge.
#pragma once

#include <map>

#include "graph/storage/source.hpp"

namespace annals::graph {

struct MappedRows {
  std::size_t count = 0;
  std::map<std::string, std::function<Value(std::size_t row)>> properties;
  // Of edges: places among their nodes' rows.
  std::vector<std::pair<std::size_t, std::size_t>> ends;
};

using Mapping = std::function<MappedRows(const std::string& type)>;

// It can only be read.
[[nodiscard]] std::unique_ptr<Source> open_mapped(const Schema& schema, const Mapping& mapping);

}  // namespace annals::graph
