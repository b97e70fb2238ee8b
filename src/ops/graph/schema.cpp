// `annals graph create`, `graph alter` and `graph schema`, which all answer with a schema.
#include <fmt/core.h>

#include "answers/history_graph.hpp"
#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "graph/storage/alter.hpp"
#include "ops/core/operation.hpp"
#include "ops/graph/named_graph.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t max_schema_bytes = std::int64_t{1} << 20;

struct GraphSchema {
  std::string name;
  graph::Schema schema;
  bool is_new = false;

  static constexpr bool is_fenced = false;
};

struct GraphCreateArguments {
  std::string name;
  std::optional<std::string> schema;
};

constexpr auto graph_create_parameters = parameters_of<GraphCreateArguments>(
    graph_name_parameter<&GraphCreateArguments::name>,
    option<&GraphCreateArguments::schema>("schema", "FILE", "its types, in TOML"));

struct SchemaFile {
  std::string text;
  graph::Schema schema;
};

SchemaFile schema_file_in(Context& context, const GraphCreateArguments& arguments) {
  const std::string path = context.caller.expand_home(required_option(arguments.schema, "schema"));
  const std::string text = read_file(path, max_schema_bytes);
  try {
    return {.text = text, .schema = graph::read_schema(text)};
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{}: {}", path, error.what()), error.hint());
  }
}

GraphSchema run_graph_create(Context& context, const GraphCreateArguments& arguments) {
  const SchemaFile file = schema_file_in(context, arguments);
  graph::Graph::create(*open_backend(context, arguments.name, true), file.text);
  return {.name = arguments.name, .schema = file.schema, .is_new = true};
}

GraphSchema run_graph_alter(Context& context, const GraphCreateArguments& arguments) {
  const SchemaFile file = schema_file_in(context, arguments);
  const std::unique_ptr<graph::Backend> backend = open_backend(context, arguments.name, false);
  graph::alter_schema(*backend, graph_in(*backend, arguments.name).schema(), file.text);
  return {.name = arguments.name, .schema = file.schema};
}

struct GraphSchemaArguments {
  std::optional<std::string> name;
};

constexpr auto graph_schema_parameters =
    parameters_of<GraphSchemaArguments>(positional<&GraphSchemaArguments::name>(
        "name", "NAME", "the graph's name (default: the history's)", Use::optional));

GraphSchema run_graph_schema(Context& context, const GraphSchemaArguments& arguments) {
  const std::string name = arguments.name.value_or("");
  if (!arguments.name)
    return {.name = name, .schema = graph::read_schema(answers::history_graph_schema())};
  return {.name = name, .schema = graph_in(*open_backend(context, name, false), name).schema()};
}

Json type_json(const graph::Schema& schema, const graph::EntityType& type) {
  const graph::Table& table = schema.tables[type.table];
  Json json{{"name", type.name}, {"properties", Json::object()}};
  for (const std::size_t place : type.properties)
    json["properties"][table.properties[place].name] = table.properties[place].type_name();
  // Only nodes have keys.
  if (table.key) json.update({{"key", table.properties[*table.key].name}, {"labels", type.labels}});
  for (const auto& [from, to] : type.endpoints)
    json["endpoints"].push_back({{"from", schema.names_of(graph::Kind::node, from)},
                                 {"to", schema.names_of(graph::Kind::node, to)}});
  if (!table.key) json["to_one"] = type.is_to_one;
  return json;
}

Json to_json(const GraphSchema& result) {
  Json json{{"graph", result.name}, {"nodes", Json::array()}, {"edges", Json::array()}};
  for (const graph::EntityType& type : result.schema.nodes)
    json["nodes"].push_back(type_json(result.schema, type));
  for (const graph::EntityType& type : result.schema.edges)
    json["edges"].push_back(type_json(result.schema, type));
  return json;
}

std::string properties_text(const graph::Schema& schema, const graph::EntityType& type) {
  const graph::Table& own = schema.tables[type.table];
  std::vector<std::string> parts;
  parts.reserve(type.properties.size());
  for (const std::size_t place : type.properties)
    parts.push_back(fmt::format("{}: {}{}", own.properties[place].name,
                                own.properties[place].type_name(), own.key == place ? " key" : ""));
  return parts.empty() ? "" : " {" + join(parts, ", ") + "}";
}

TextOutput to_text(const GraphSchema& result, const Style& style) {
  const graph::Schema& schema = result.schema;
  std::string text;
  for (const graph::EntityType& type : schema.nodes)
    text +=
        safe_line(fmt::format("(:{}{})", join(type.labels, ":"), properties_text(schema, type))) +
        "\n";
  for (const graph::EntityType& type : schema.edges) {
    for (const auto& [from, to] : type.endpoints)
      text += safe_line(fmt::format(
                  "(:{})-[:{}{}]->(:{}){}", schema.names_of(graph::Kind::node, from), type.name,
                  properties_text(schema, type), schema.names_of(graph::Kind::node, to),
                  type.is_to_one ? ", at most one" : "")) +
              "\n";
  }
  return {.result = text,
          .notes = result.is_new ? fmt::format("Created. {} graph load {} DIR fills it.\n",
                                               style.program, result.name)
                                 : ""};
}

}  // namespace

extern constinit const Operation graph_create_operation{
    .name = "graph create",
    .summary = "Make a typed graph from a schema",
    .examples = "graph create snb --schema examples/snb/schema.toml",
    .handler = handler<run_graph_create, graph_create_parameters>,
};

extern constinit const Operation graph_alter_operation{
    .name = "graph alter",
    .summary = "Give a graph more types and properties, or other rules for loading",
    .examples = "graph alter snb --schema examples/snb/schema.toml",
    .handler = handler<run_graph_alter, graph_create_parameters>,
};

extern constinit const Operation graph_schema_operation{
    .name = "graph schema",
    .summary = "Show what can be asked of a graph",
    .examples = "graph schema\ngraph schema snb",
    .frontends = Frontends::all,
    .handler = handler<run_graph_schema, graph_schema_parameters>,
};

}  // namespace annals::ops
