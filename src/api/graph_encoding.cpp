#include "api/encoding.hpp"

namespace annals::api {
namespace {

Json type_json(const graph::Schema& schema, const graph::EntityType& type) {
  const graph::Table& table = schema.tables[type.table];
  Json json{{"name", type.name}, {"properties", Json::object()}};
  for (const std::size_t place : type.properties)
    json["properties"][table.properties[place].name] = table.properties[place].type_name();
  if (table.key) json.update({{"key", table.properties[*table.key].name}, {"labels", type.labels}});
  for (const auto& [from, to] : type.endpoints)
    json["endpoints"].push_back({{"from", schema.names_of(graph::Kind::node, from)},
                                 {"to", schema.names_of(graph::Kind::node, to)}});
  if (!table.key) json["to_one"] = type.is_to_one;
  return json;
}

}  // namespace

Json encode(const QueryAnswer& result) {
  Json json{{"columns", result.answer.columns}, {"rows", Json::array()}};
  for (const graph::Row& row : result.answer.rows)
    json["rows"].push_back(Json::parse(graph::to_json(row)));
  if (const auto& changes = result.answer.changes)
    json["changes"] = {{"nodes_created", changes->nodes_created},
                       {"edges_created", changes->edges_created},
                       {"properties_set", changes->properties_set},
                       {"nodes_deleted", changes->nodes_deleted},
                       {"edges_deleted", changes->edges_deleted}};
  if (!result.sql.empty()) json.update({{"sql", result.sql}, {"plan", result.plan}});
  return json;
}

Json encode(const GraphSchema& result) {
  Json json{{"graph", result.name}, {"nodes", Json::array()}, {"edges", Json::array()}};
  for (const graph::EntityType& type : result.schema.nodes)
    json["nodes"].push_back(type_json(result.schema, type));
  for (const graph::EntityType& type : result.schema.edges)
    json["edges"].push_back(type_json(result.schema, type));
  return json;
}

Json encode(const GraphLoad& result) {
  Json files = Json::array();
  for (const graph::LoadedFile& file : result.files)
    files.push_back({{"file", file.file}, {"type", file.type}, {"rows", file.rows}});
  return {{"files", files}};
}

}  // namespace annals::api
