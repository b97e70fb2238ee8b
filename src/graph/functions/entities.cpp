// Functions on nodes, edges and paths.
#include "graph/functions/function.hpp"
#include "graph/storage/reader.hpp"

namespace annals::graph {
namespace {

Value labels_of(const Call& call) {
  const std::vector<std::string>& labels = call.reader->living_type(call[0].integer()).labels;
  return Row(labels.begin(), labels.end());
}

Value keys_of(const Call& call) {
  const Map properties = call.reader->properties(call[0].integer());
  return Row(properties.names.begin(), properties.names.end());
}

template <std::size_t first>
Value every_other_part(const Call& call) {
  const Row& parts = call[0].as<Path>()->parts;
  Row items;
  for (std::size_t at = first; at < parts.size(); at += 2) items.push_back(parts[at]);
  return items;
}

}  // namespace

std::span<const Function> graph_functions() {
  static constexpr auto table = std::to_array<Function>({
      {"labels", "N", "lt", labels_of},
      {"type", "E", "t",
       [](const Call& call) -> Value { return call.reader->edge_type(call[0].integer()).name; }},
      {"id", "e", "i", [](const Call& call) -> Value { return call[0].integer(); }},
      {"keys", "e", "lt", keys_of},
      {"properties", "e", "m",
       [](const Call& call) -> Value { return call.reader->properties(call[0].integer()); }},
      {"[]", "et", "a",
       [](const Call& call) -> Value {
         return call.reader->properties(call[0].integer())[call[1].text()];
       }},
      {"startnode", "E", "N",
       [](const Call& call) -> Value { return Node{call.reader->ends(call[0].integer()).first}; }},
      {"endnode", "E", "N",
       [](const Call& call) -> Value { return Node{call.reader->ends(call[0].integer()).second}; }},
      {"nodes", "p", "lN", every_other_part<0>},
      {"relationships", "p", "lE", every_other_part<1>},
      {"length", "p", "i",
       [](const Call& call) -> Value {
         return std::int64_t{std::ssize(call[0].as<Path>()->parts) / 2};
       }},
  });
  return table;
}

}  // namespace annals::graph
