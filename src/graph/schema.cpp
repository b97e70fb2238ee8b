#include "graph/schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/config.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::graph {
namespace {

constexpr std::size_t max_types = 64;
constexpr std::size_t max_properties = 100;

Error schema_fault(std::string_view place, std::string_view reason,
                   std::string hint = "docs/graph.md describes the schema") {
  return {ErrorCode::bad_input, fmt::format("{} {}", place, reason), std::move(hint)};
}

void require_keys(json::Value table, std::string_view place,
                  const std::vector<std::string_view>& known) {
  if (table.exists() && !table.is_object()) throw schema_fault(place, "must be a table");
  for (const auto [key, value] : table.members()) {
    if (!known.empty() && std::ranges::find(known, key) == known.end())
      throw schema_fault(place, fmt::format("has the unknown key \"{}\"", key),
                         "the keys are: " + join({known.begin(), known.end()}, ", "));
  }
}

std::vector<std::string> names_in(json::Value list, std::string_view place) {
  if (list.is_text()) return {std::string(list.text())};
  std::vector<std::string> names;
  for (const json::Value item : list.items()) names.emplace_back(item.text());
  if ((list.exists() && !list.is_array()) || std::ranges::count(names, "") > 0)
    throw schema_fault(place, "must be a name, or a list of names");
  return names;
}

bool flag_in(json::Value value, std::string_view place, bool otherwise) {
  if (value.exists() && !value.is_true() && !value.is_false())
    throw schema_fault(place, "must be true or false");
  return value.exists() ? value.is_true() : otherwise;
}

Property property_from(std::string_view name, std::string_view type, std::string_view place) {
  if (name.empty() || name == "_type")
    throw schema_fault(place, fmt::format("cannot have a property named \"{}\"", name));
  for (const Kind kind : {Kind::boolean, Kind::integer, Kind::real, Kind::text}) {
    if (type == name_of(Type{kind}) || (type == "time" && kind == Kind::integer))
      return {std::string(name), kind, type == "time"};
  }
  throw schema_fault(fmt::format("{}.properties.{}", place, name),
                     "must be integer, float, text, boolean or time");
}

std::string text_in(json::Value value, std::string_view place) {
  if (value.exists() && value.text().empty()) throw schema_fault(place, "must be a name");
  return std::string(value.text());
}

TimeFormat time_format_in(json::Value value, std::string_view place) {
  // In the order of TimeFormat.
  constexpr std::array<std::string_view, 8> names{
      "seconds", "milliseconds", "microseconds", "nanoseconds", "spreadsheet", "ymd", "dmy", "mdy"};
  const auto* const found = std::ranges::find(names, value.text());
  if (found == names.end())
    throw schema_fault(place, "must be one of " + join({names.begin(), names.end()}, ", "));
  return static_cast<TimeFormat>(found - names.begin());
}

class SchemaReader {
 public:
  explicit SchemaReader(json::Value root) : root_(root) {}

  Schema read() {
    require_keys(root_, "the schema", {"nodes", "edges", "load"});
    for (const char* group : {"nodes", "edges"}) require_keys(root_[group], group, {});
    for (const auto [name, type] : root_["nodes"].members()) add_node(name, 0);
    if (schema_.nodes.empty()) throw schema_fault("the schema", "declares no node type");
    settle_supertypes();
    for (const auto [name, type] : root_["edges"].members()) add_edge(name, type);
    if (root_["load"].exists() && !root_["load"].is_array())
      throw schema_fault("load", "must be written [[load]]");
    for (const json::Value rule : root_["load"].items()) add_rule(rule);
    settle_backdating();
    std::ranges::stable_sort(schema_.files, {}, &FileRule::kind);
    return std::move(schema_);
  }

 private:
  [[nodiscard]] std::vector<std::size_t> places_of(const EntityType& type, json::Value names,
                                                   std::string_view place) const {
    std::vector<std::size_t> places;
    for (const std::string& name : names_in(names, place)) {
      places.push_back(schema_.tables[type.table].find(name).value_or(max_properties));
      if (std::ranges::count(type.properties, places.back()) == 0)
        throw schema_fault(place, fmt::format("has no property \"{}\"", name));
    }
    return places;
  }

  void add_properties(EntityType& type, json::Value declared, const std::string& place) {
    Table& table = schema_.tables[type.table];
    require_keys(declared["properties"], place + ".properties", {});
    for (const auto [name, kind] : declared["properties"].members()) {
      const Property property = property_from(name, kind.text(), place);
      type.properties.push_back(table.find(name).value_or(table.properties.size()));
      if (type.properties.back() == table.properties.size()) table.properties.push_back(property);
      if (table.properties[type.properties.back()].kind != property.kind)
        throw schema_fault(
            place, fmt::format("gives \"{}\" another type than a related node type does", name));
    }
    if (table.properties.size() > max_properties)
      throw schema_fault(place, "has more than 100 properties");
    for (const auto& [name, places] :
         {std::pair("required", &type.required), {"indexes", &table.indexes}})
      std::ranges::copy(places_of(type, declared[name], place), std::back_inserter(*places));
    for (const auto& [name, role] : {std::pair("key", &table.key),
                                     {"valid_from", &table.valid_from},
                                     {"valid_until", &table.valid_until}}) {
      if (!declared[name].exists()) continue;
      if (type.labels.size() > 1 || !declared[name].is_text())
        throw schema_fault(place + "." + name, "must name one property, on the topmost type");
      const std::size_t property = places_of(type, declared[name], place).front();
      const Kind kind = table.properties[property].kind;
      if (kind != Kind::integer && (role != &table.key || kind != Kind::text))
        throw schema_fault(place + "." + name, "has a type that does not suit it");
      *role = property;
    }
  }

  EntityType in_new_table() {
    schema_.tables.push_back({fmt::format("t{}", schema_.tables.size())});
    return {.table = schema_.tables.size() - 1};
  }

  std::size_t add_node(std::string_view name, std::size_t depth) {
    const auto known = std::ranges::find(schema_.nodes, name, &EntityType::name);
    if (known != schema_.nodes.end())
      return static_cast<std::size_t>(known - schema_.nodes.begin());
    const std::string place = fmt::format("nodes.{}", name);
    const json::Value declared = root_["nodes"][name];
    if (!declared.exists()) throw schema_fault(place, "is extended, but not declared");
    if (depth > max_types) throw schema_fault(place, "extends itself");
    require_keys(
        declared, place,
        {"extends", "key", "properties", "required", "indexes", "valid_from", "valid_until"});
    std::optional<std::size_t> parent;
    if (declared["extends"].exists()) parent = add_node(declared["extends"].text(), depth + 1);
    if (schema_.nodes.size() == max_types)
      throw schema_fault("the schema", "has more than 64 node types");
    EntityType type = parent ? schema_.nodes[*parent] : in_new_table();
    type.name = name;
    type.labels.emplace(type.labels.begin(), name);
    add_properties(type, declared, place);
    const std::optional<std::size_t> key = schema_.tables[type.table].key;
    if (!key) throw schema_fault(place, "needs a key");
    type.required.push_back(*key);
    schema_.nodes.push_back(std::move(type));
    return schema_.nodes.size() - 1;
  }

  void settle_backdating() {
    for (Table& table : schema_.tables) table.is_backdated = table.valid_from.has_value();
    for (const EntityType& type : schema_.edges) {
      for (const auto& [from, to] : type.endpoints) {
        for (const std::size_t end : schema_.tables_of(Kind::node, from | to))
          schema_.tables[end].is_backdated |= schema_.tables[type.table].valid_from.has_value();
      }
    }
  }

  void settle_supertypes() {
    const auto is_under = [](const EntityType& type, const EntityType& above) {
      return std::ranges::count(type.labels, above.name) > 0;
    };
    for (std::size_t at = 0; at < schema_.nodes.size(); ++at) {
      const EntityType& own = schema_.nodes[at];
      const bool has_subtypes = std::ranges::any_of(schema_.nodes, [&](const EntityType& other) {
        return &other != &own && is_under(other, own);
      });
      if (has_subtypes) continue;
      schema_.tables[own.table].members |= only(at);
      for (EntityType& above : schema_.nodes) above.members |= is_under(own, above) ? only(at) : 0;
    }
  }

  [[nodiscard]] TypeSet nodes_named(json::Value names, const std::string& place) const {
    TypeSet members = 0;
    for (const std::string& name : names_in(names, place))
      members |= schema_.nodes[schema_.type_named(Kind::node, name)].members;
    if (members == 0) throw schema_fault(place, "is missing");
    return members;
  }

  void add_edge(std::string_view name, json::Value declared) {
    const std::string place = fmt::format("edges.{}", name);
    require_keys(declared, place,
                 {"from", "to", "also", "to_one", "sorted_by", "properties", "required", "indexes",
                  "valid_from", "valid_until"});
    if (schema_.edges.size() == max_types)
      throw schema_fault("the schema", "has more than 64 edge types");
    EntityType type = in_new_table();
    type.name = name;
    type.members = schema_.tables[type.table].members = only(schema_.edges.size());
    type.is_to_one = flag_in(declared["to_one"], place + ".to_one", false);
    type.endpoints.emplace_back(nodes_named(declared["from"], place + ".from"),
                                nodes_named(declared["to"], place + ".to"));
    for (const json::Value pair : declared["also"].items())
      type.endpoints.emplace_back(nodes_named(pair["from"], place + ".also.from"),
                                  nodes_named(pair["to"], place + ".also.to"));
    add_properties(type, declared, place);
    if (declared["sorted_by"].exists())
      add_sorting(type, declared["sorted_by"].text(), place + ".sorted_by");
    schema_.edges.push_back(std::move(type));
  }

  void add_sorting(const EntityType& type, std::string_view property, const std::string& place) {
    for (const auto& [from, to] : type.endpoints) {
      for (const std::size_t source : schema_.tables_of(Kind::node, from)) {
        const std::optional<std::size_t> found = schema_.tables[source].find(property);
        if (!found || schema_.tables[source].properties[*found].kind != Kind::integer)
          throw schema_fault(place, "must name an integer or a time that its sources have");
      }
    }
    schema_.tables[type.table].sorted_by = property;
    schema_.tables[type.table].properties.push_back({.kind = Kind::integer});
  }

  void read_column_names(json::Value declared, const std::string& place, FileRule& rule) const {
    rule.type_column = text_in(declared["type_column"], place + ": type_column");
    const bool is_supertype = schema_.types(rule.kind)[rule.type].members != only(rule.type);
    if (is_supertype && rule.type_column.empty())
      throw schema_fault(place, "names a supertype, which has no rows of its own",
                         "name a subtype, or the column that gives each row's with type_column");
    if (!is_supertype && !rule.type_column.empty())
      throw schema_fault(place, "has a type_column, but its type has no subtypes");
    rule.from_column = text_in(declared["from_column"], place + ": from_column");
    rule.to_column = text_in(declared["to_column"], place + ": to_column");
    if (rule.from_column.empty() && rule.to_column.empty()) return;
    if (rule.kind != Kind::edge || rule.from_column.empty() || rule.to_column.empty() ||
        rule.from_column == rule.to_column)
      throw schema_fault(place, "needs an edge and two columns for from_column and to_column");
  }

  void read_formats(json::Value declared, const std::string& place, FileRule& rule) const {
    if (declared["decimal"].exists()) {
      if (!is_one_of(declared["decimal"].text(), {".", ","}))
        throw schema_fault(place + ": decimal", R"(must be "." or ",")");
      rule.decimal_mark = declared["decimal"].text().front();
    }
    const json::Value times = declared["times"];
    if (!times.exists()) return;
    const EntityType& type = schema_.types(rule.kind)[rule.type];
    if (!times.is_object()) std::ignore = time_format_in(times, place + ": times");
    for (const std::size_t at : schema_.properties_of(rule.kind, type.members)) {
      const Property& property = schema_.tables[type.table].properties[at];
      const json::Value format = times.is_object() ? times[property.name] : times;
      if (property.is_time && format.exists())
        rule.time_formats[property.name] = time_format_in(format, place + ": times");
    }
    for (const auto [name, format] : times.members()) {
      if (!rule.time_formats.contains(std::string(name)))
        throw schema_fault(place + ": times",
                           fmt::format("names \"{}\", which is no time of {}", name, type.name));
    }
  }

  void add_rule(json::Value declared) {
    const std::string place = fmt::format("the load of \"{}\"", declared["file"].text());
    require_keys(declared, place,
                 {"file", "node", "edge", "type_column", "from", "to", "from_column", "to_column",
                  "separator", "quotes", "decimal", "times", "ignore", "optional"});
    FileRule rule{.file = std::string(declared["file"].text()),
                  .kind = declared["edge"].exists() ? Kind::edge : Kind::node,
                  .has_quotes = flag_in(declared["quotes"], place + ": quotes", true),
                  .is_optional = flag_in(declared["optional"], place + ": optional", false),
                  .ignored = names_in(declared["ignore"], place + ": ignore")};
    const std::string_view separator =
        declared["separator"].exists() ? declared["separator"].text() : ",";
    if (rule.file.empty() || separator.size() != 1 ||
        declared["edge"].exists() == declared["node"].exists())
      throw schema_fault(place, "needs a file, a node or an edge, and a separator of one byte");
    if (declared["separator"].exists()) rule.separator = separator.front();
    rule.type = schema_.type_named(rule.kind, declared["edge"].or_else(declared["node"]).text());
    const EntityType& type = schema_.types(rule.kind)[rule.type];
    read_column_names(declared, place, rule);
    read_formats(declared, place, rule);
    for (const auto& [from, to] : type.endpoints) {
      rule.from |= from;
      rule.to |= to;
    }
    for (const auto& [name, end] : {std::pair("from", &rule.from), {"to", &rule.to}}) {
      if (declared[name].exists()) *end = nodes_named(declared[name], place);
      if (schema_.tables_of(Kind::node, *end).size() > 1)
        throw schema_fault(place,
                           fmt::format("must say with \"{}\" which type its keys are of", name));
    }
    schema_.files.push_back(std::move(rule));
  }

  json::Value root_;
  Schema schema_;
};

}  // namespace

std::optional<std::size_t> Table::find(std::string_view property) const {
  const auto found = std::ranges::find(properties, property, &Property::name);
  return found != properties.end()
             ? std::optional(static_cast<std::size_t>(found - properties.begin()))
             : std::nullopt;
}

bool EntityType::joins(TypeSet from, TypeSet to) const {
  return std::ranges::any_of(endpoints, [&](const auto& pair) {
    return (pair.first & from) != 0 && (pair.second & to) != 0;
  });
}

std::size_t Schema::type_named(Kind kind, std::string_view name) const {
  std::vector<std::string_view> names;
  for (const EntityType& type : types(kind)) {
    if (type.name == name) return names.size();
    names.emplace_back(type.name);
  }
  const std::string_view meant = closest(name, names);
  throw Error(ErrorCode::bad_input,
              fmt::format("there is no {} type \"{}\"", name_of(Type{kind}), name),
              meant.empty() ? "the types are: " + join({names.begin(), names.end()}, ", ")
                            : fmt::format("did you mean {}?", meant));
}

TypeSet Schema::all(Kind kind) const {
  TypeSet members = 0;
  for (const EntityType& type : types(kind)) members |= type.members;
  return members;
}

std::vector<std::size_t> Schema::tables_of(Kind kind, TypeSet members) const {
  std::vector<std::size_t> found;
  for (; members != 0; members &= members - 1) {
    const std::size_t table = types(kind)[first_in(members)].table;
    if (std::ranges::count(found, table) == 0) found.push_back(table);
  }
  return found;
}

std::string Schema::names_of(Kind kind, TypeSet members) const {
  std::vector<std::string> names;
  for (const EntityType& type : types(kind)) {
    if ((type.members & ~members) != 0) continue;
    names.push_back(type.name);
    members &= ~type.members;
  }
  return join(names, " or ");
}

std::vector<std::size_t> Schema::properties_of(Kind kind, TypeSet members) const {
  std::vector<std::size_t> places;
  for (const EntityType& type : types(kind)) {
    if ((type.members & members) == 0) continue;
    std::ranges::copy_if(type.properties, std::back_inserter(places),
                         [&](std::size_t place) { return std::ranges::count(places, place) == 0; });
  }
  return places;
}

Schema read_schema(std::string_view toml) {
  json::Parser parser;
  return SchemaReader(parser.parse(toml_as_json(toml)).root).read();
}

}  // namespace annals::graph
