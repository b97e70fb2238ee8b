#include "graph/graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/time.hpp"
#include "graph/exec/operators.hpp"
#include "graph/plan/plan.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

constexpr std::int64_t graph_format = 1;

Value value_for(const Slot& slot, const Parameters& parameters) {
  if (slot.source == Slot::Source::constant) return slot.value;
  if (slot.source == Slot::Source::time) return now();
  Value value = parameter_as(parameters.at(slot.name), slot.type);
  if (slot.source == Slot::Source::count && value.integer() < 0)
    throw Error(ErrorCode::bad_input, fmt::format("${} cannot be negative", slot.name));
  return value;
}

Row values_for(const Statement& statement, const Parameters& parameters) {
  Row values;
  values.reserve(statement.slots.size());
  for (const Slot& slot : statement.slots) values.push_back(value_for(slot, parameters));
  return values;
}

}  // namespace

Argument typed_argument(const std::string& text) {
  if (!json::is_valid_utf8(text) || contains(text, "\\u0000"))
    throw Error(ErrorCode::bad_input, "a parameter is not text in UTF-8");
  json::Parser parser;
  const json::Value json = parser.parse(text).root;
  return {json.exists() || text == "null" ? from_json(json) : Value(text), text};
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
  return rows[0][1].text();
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

Graph::Graph(Backend& backend, std::string_view schema_toml)
    : backend_(&backend),
      stop_(&backend.stop),
      schema_(std::make_unique<Schema>(read_schema(schema_toml))),
      source_(open_tables(backend, *schema_)),
      reader_(*source_, *schema_) {}

Graph::Graph(std::unique_ptr<Source> source, std::string_view schema_toml, const Stop& stop)
    : stop_(&stop),
      schema_(std::make_unique<Schema>(read_schema(schema_toml))),
      source_(std::move(source)),
      reader_(*source_, *schema_) {}

void Graph::in_transaction(bool writes, const std::function<void()>& work) {
  backend_ != nullptr ? backend_->in_transaction(writes, work) : work();
}

PreparedQuery Graph::prepare(std::string_view text, const Parameters& parameters,
                             const QueryOptions& options) {
  PreparedQuery query{.bound = bind_query(parse_query(text), text, *schema_, parameters),
                      .options = options};
  if (query.bound.writes && options.as_of)
    throw Error(ErrorCode::bad_input, "the past cannot be changed", "leave out --as-of");
  std::map<std::size_t, std::size_t> sizes;
  plan_query(query.bound, *schema_, [&](std::size_t table) {
    const auto known = sizes.find(table);
    return known != sizes.end() ? known->second : sizes[table] = source_->extent(table);
  });
  if (backend_ != nullptr && !options.as_of && options.allows_sql &&
      is_point_read(query.bound, *schema_))
    query.statement = select_for(query.bound, *schema_, backend_->dialect());
  return query;
}

// One that the query has deleted is null.
void Graph::show_entities(Value& value) {
  if (Type{value.kind()}.is_entity()) {
    const std::int64_t id = value.integer();
    if (reader_.type_of(id) == 0) {
      value = Value();
      return;
    }
    Map properties = reader_.properties(id);
    value = Entity{reader_.living_type(id).name, std::move(properties.names),
                   std::move(properties.values)};
    return;
  }
  Row* inner = std::get_if<Row>(&value);
  if (auto* map = std::get_if<Map>(&value)) inner = &map->values;
  if (auto* path = std::get_if<Path>(&value)) inner = &path->parts;
  if (inner == nullptr) return;
  for (Value& item : *inner) show_entities(item);
}

std::vector<Row> Graph::run_point_read(const PreparedQuery& query, const Parameters& parameters) {
  const Statement& statement = query.statement;
  std::vector<Row> rows = backend_->run(statement.sql, values_for(statement, parameters),
                                        statement.columns, query.options.max_rows);
  for (std::size_t at = 0; at < statement.columns.size(); ++at) {
    if (!statement.columns[at].is(Kind::time)) continue;
    for (Row& row : rows) {
      if (!row[at].is_null()) row[at] = Instant{row[at].integer()};
    }
  }
  return rows;
}

Answer Graph::run(const PreparedQuery& query, const Parameters& parameters) {
  Answer answer{query.bound.columns};
  const auto require_few_rows = [&] {
    if (answer.rows.size() > query.options.max_rows)
      throw Error(ErrorCode::refused,
                  "the query gives more than " +
                      counted(static_cast<std::int64_t>(query.options.max_rows), "row"),
                  "add a LIMIT, or allow more with --max-rows");
  };
  if (!query.statement.sql.empty()) {
    answer.rows = run_point_read(query, parameters);
    backend_->require_expected_schema();
    require_few_rows();
    return answer;
  }
  if (query.bound.writes && backend_ == nullptr)
    throw Error(ErrorCode::refused, "this graph can only be read");
  in_transaction(query.bound.writes, [&] {
    reader_.begin(now(), query.options.as_of, *stop_);
    Evaluator evaluator(reader_, parameters, query.bound.variables.size());
    std::optional<Editor> editor;
    if (query.bound.writes) editor.emplace(*backend_, *schema_, reader_.started());
    answer.rows =
        execute(query.bound, evaluator, editor ? &*editor : nullptr, query.options.max_rows);
    if (editor) answer.changes = editor->finish();
    require_few_rows();
    for (Row& row : answer.rows) {
      for (Value& value : row) show_entities(value);
    }
  });
  return answer;
}

std::string Graph::explain(const PreparedQuery& query, const Parameters& parameters) {
  std::string plan = describe_plan(query.bound, *schema_);
  if (query.statement.sql.empty()) return plan;
  return plan + "\n" +
         backend_->explain(query.statement.sql, values_for(query.statement, parameters));
}

}  // namespace annals::graph
