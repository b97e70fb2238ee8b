#include "graph/graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/time.hpp"
#include "graph/storage/tables.hpp"
#include "graph/writes.hpp"

namespace annals::graph {
namespace {

constexpr std::int64_t graph_format = 1;

Value value_in(json::Value json) {
  if (json.is_object()) throw Error(ErrorCode::bad_input, "maps are not supported as parameters");
  if (json.is_array()) {
    Row items;
    for (const json::Value item : json.items()) items.push_back(value_in(item));
    return items;
  }
  if (json.number())
    return parse_integer(json.to_json()) ? from_json(json, {Kind::integer})
                                         : from_json(json, {Kind::real});
  return from_json(json, {json.is_text() ? Kind::text : Kind::boolean});
}

Value parameter_for(const Slot& slot, const Parameters& parameters) {
  const Argument& given = parameters.at(slot.name);
  if (const auto* text = std::get_if<std::string>(&given.value);
      text != nullptr && slot.type.is(Kind::integer)) {
    const std::optional<Time> time = parse_time(*text);
    if (!time)
      throw Error(ErrorCode::bad_input,
                  fmt::format("${} is not a time such as 2026-03-14T09:30:00Z", slot.name));
    return *time;
  }
  if (slot.source == Slot::Source::count && given.value.integer() < 0)
    throw Error(ErrorCode::bad_input, fmt::format("${} cannot be negative", slot.name));
  return slot.type.is(Kind::text) && given.typed &&
                 !std::holds_alternative<std::string>(given.value)
             ? Value(*given.typed)
             : given.value;
}

Row values_for(const Statement& statement, const Parameters& parameters, std::optional<Time> time,
               const Value& rows = {}) {
  Row values;
  values.reserve(statement.slots.size());
  for (const Slot& slot : statement.slots) {
    if (slot.source == Slot::Source::time) {
      if (!time) time = now();
      values.emplace_back(*time);
    } else if (slot.source == Slot::Source::constant || slot.source == Slot::Source::rows) {
      values.push_back(slot.source == Slot::Source::rows ? rows : slot.value);
    } else {
      values.push_back(parameter_for(slot, parameters));
    }
  }
  return values;
}

}  // namespace

Argument typed_argument(const std::string& text) {
  if (!json::is_valid_utf8(text) || contains(text, "\\u0000"))
    throw Error(ErrorCode::bad_input, "a parameter is not text in UTF-8");
  json::Parser parser;
  const json::Value json = text.starts_with('{') ? json::Value() : parser.parse(text).root;
  return {json.exists() || text == "null" ? value_in(json) : Value(text), text};
}

std::optional<std::string> Graph::stored_schema(Backend& backend) {
  if (backend.dialect() == Dialect::postgres &&
      backend.run("SELECT 1 WHERE to_regclass('graph') IS NOT NULL", {}, {{Kind::integer}}).empty())
    return std::nullopt;
  const std::vector<Row> rows =
      backend.run("SELECT version, schema FROM graph", {}, {{Kind::integer}, {Kind::text}});
  if (rows.empty()) return std::nullopt;
  if (rows[0][0].integer() > graph_format)
    throw Error(ErrorCode::newer_format, "this graph is from a newer release",
                "upgrade Annals; the graph was not changed");
  return std::get<std::string>(rows[0][1]);
}

void Graph::create(Backend& backend, const std::string& schema_toml) {
  const Schema schema = read_schema(schema_toml);
  backend.in_transaction(true, [&] {
    if (stored_schema(backend))
      throw Error(ErrorCode::conflict, "a graph of this name exists already",
                  "choose another name");
    backend.make_room();
    backend.run(fmt::format("INSERT INTO graph VALUES ({}, {})", mark(backend, 1),
                            mark(backend, 2, Kind::text)),
                {graph_format, schema_toml});
    create_tables(backend, schema);
  });
}

PreparedQuery Graph::prepare(std::string_view text, const Parameters& parameters,
                             const QueryOptions& options) const {
  PreparedQuery query{.bound = bind_query(parse_query(text), text, schema_, parameters),
                      .options = options};
  if (query.bound.writes && options.as_of)
    throw Error(ErrorCode::bad_input, "the past cannot be changed", "leave out --as-of");
  if (!query.bound.writes)
    query.statement =
        select_for(query.bound, {&schema_, backend_->dialect(), options.as_of.has_value()});
  return query;
}

void Graph::show_entities(Value& value, const Type& type, std::optional<std::int64_t> as_of) {
  if (value.is_null() || type.kind < Kind::node) return;
  if (type.depth > 0) {
    for (Value& item : std::get<Row>(value)) show_entities(item, type.item(), as_of);
    return;
  }
  const Row row = row_of(*backend_, schema_, value.integer(), as_of);
  value = Value();
  if (row.empty()) return;
  const EntityType& own = schema_.types(type.kind)[static_cast<std::size_t>(row[1].integer())];
  const Table& table = schema_.tables[own.table];
  Entity entity{own.name};
  for (const std::size_t place : own.properties) {
    if (row[first_property_column(table) + place].is_null()) continue;
    entity.names.push_back(table.properties[place].name);
    entity.values.push_back(row[first_property_column(table) + place]);
  }
  value = std::move(entity);
}

Answer Graph::run(const PreparedQuery& query, const Parameters& parameters) {
  const std::vector<Type>& types = query.bound.column_types;
  const bool has_entities =
      std::ranges::any_of(types, [](const Type& type) { return type.kind >= Kind::node; });
  Answer answer{query.bound.columns};
  const auto work = [&] {
    if (query.bound.writes) {
      const Time time = now();
      Editor editor(*backend_, schema_, time);
      answer.rows = run_writes(query.bound, {&schema_, backend_->dialect()}, editor,
                               [&](const Statement& statement, const Value& rows) {
                                 if (backend_->stop.requested()) throw query_stopped();
                                 return backend_->run(statement.sql,
                                                      values_for(statement, parameters, time, rows),
                                                      statement.columns);
                               });
      answer.changes = editor.finish();
    } else {
      answer.rows = backend_->run(query.statement.sql,
                                  values_for(query.statement, parameters, query.options.as_of),
                                  types, query.options.max_rows);
    }
    if (answer.rows.size() > query.options.max_rows)
      throw Error(ErrorCode::refused,
                  "the query gives more than " +
                      counted(static_cast<std::int64_t>(query.options.max_rows), "row"),
                  "add a LIMIT, or allow more with --max-rows");
    for (Row& row : answer.rows) {
      for (std::size_t at = 0; at < types.size() && has_entities; ++at)
        show_entities(row[at], types[at], query.options.as_of);
    }
  };
  // Any other is one statement.
  query.bound.writes || has_entities ? backend_->in_transaction(query.bound.writes, work) : work();
  return answer;
}

std::string Graph::explain(const PreparedQuery& query, const Parameters& parameters) {
  if (query.bound.writes)
    throw Error(ErrorCode::bad_input, "only a query that reads can be explained");
  return backend_->explain(query.statement.sql,
                           values_for(query.statement, parameters, query.options.as_of));
}

}  // namespace annals::graph
