// `annals query`, on the history or on a user's own graph.
#include <fmt/core.h>

#include <array>
#include <memory>

#include "answers/history_graph.hpp"
#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "ops/context/caller.hpp"
#include "ops/core/operation.hpp"
#include "ops/graph/named_graph.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t usual_query_limit_ms = 30 * second_ms;
constexpr std::size_t max_cell_characters = 48;

struct QueryArguments {
  std::optional<std::string> text;
  std::optional<std::string> file;
  std::optional<std::string> graph;
  std::vector<std::string> param;
  Period as_of;
  std::optional<std::int64_t> max_rows;
  bool explain = false;
  bool csv = false;
};

constexpr auto query_parameters = parameters_of<QueryArguments>(
    positional<&QueryArguments::text>("text", "TEXT", "an openCypher-style query", Use::optional),
    option<&QueryArguments::file>("file", "FILE", "the query, in place of TEXT"),
    option<&QueryArguments::graph>("graph", "NAME",
                                   "a graph of your own (default: the history and the board)"),
    option<&QueryArguments::param>("param", "KEY=VALUE",
                                   "the value of $KEY: text, or a number, list or map as in JSON"),
    option<&QueryArguments::as_of>("as-of", "TIME", "read the graph as it was then"),
    option<&QueryArguments::max_rows>("max-rows", "N",
                                      "refuse a result of more rows (default 10000)"),
    flag<&QueryArguments::explain>("explain", "show the plan, and run nothing"),
    flag<&QueryArguments::csv>("csv", "print CSV for a spreadsheet"));

struct QueryAnswer {
  graph::Answer answer;
  bool wants_csv = false;
  std::string sql;  // These two in place of rows, for --explain.
  std::string plan;

  static constexpr bool stays_whole = true;
};

graph::Parameters parameters_in(const QueryArguments& arguments) {
  graph::Parameters parameters;
  for (const std::string& pair : arguments.param) {
    const auto [key, value] = key_and_value(pair, "param");
    parameters[key] = graph::typed_argument(value);
  }
  return parameters;
}

QueryAnswer ask_graph(graph::Graph graph, Context& context, const QueryArguments& arguments) {
  const std::string text = arguments.text.has_value()
                               ? *arguments.text
                               : read_file(context.caller.expand_home(arguments.file.value_or("")),
                                           graph::max_query_bytes);
  const graph::Parameters parameters = parameters_in(arguments);
  graph::QueryOptions options{
      .max_rows = static_cast<std::size_t>(arguments.max_rows.value_or(graph::usual_max_rows))};
  if (arguments.as_of.is_given()) options.as_of = arguments.as_of.start;
  const graph::PreparedQuery query = graph.prepare(text, parameters, options);
  if (query.bound.writes && (!arguments.graph || !context.caller.client().is_command_line))
    throw Error(ErrorCode::refused, "this graph can only be read here",
                "on a command line, a graph of your own can be changed");
  if (arguments.explain)
    return {.answer = {query.bound.columns},
            .sql = query.statement.sql,
            .plan = graph.explain(query, parameters)};
  return {.answer = graph.run(query, parameters), .wants_csv = arguments.csv};
}

Stop query_deadline(const Caller& caller) {
  return caller.options().timeout ? caller.stop() : caller.stop().within(usual_query_limit_ms);
}

QueryAnswer ask_history(Context& context, const QueryArguments& arguments) {
  if (arguments.as_of.is_given())
    throw Error(ErrorCode::usage, "--as-of is for a graph of your own",
                "compare times in WHERE: s.started < datetime('2026-03-14')");
  context.importer.catch_up();
  const db::Transaction snapshot = context.stores.history().db().snapshot();
  answers::GraphSources sources{.history = &context.stores.history(),
                                .scope = context.stores.scope(),
                                .stop = query_deadline(context.caller)};
  std::optional<db::Transaction> board_snapshot;
  if (context.stores.has_board_store()) {
    sources.board = &context.stores.board_store();
    board_snapshot.emplace(sources.board->db().snapshot());
    sources.boards = context.stores.board_scope();
  }
  // Rows have no place to say that they are incomplete.
  if (context.importer.logs_left() > 0)
    context.caller.warn(counted(context.importer.logs_left(), "log") +
                        " had not been imported yet");
  return ask_graph(
      {answers::open_history_graph(sources), answers::history_graph_schema(), sources.stop},
      context, arguments);
}

QueryAnswer run_query(Context& context, const QueryArguments& arguments) {
  if (arguments.csv && context.caller.options().json && context.caller.client().is_command_line)
    throw conflicting_flags("csv", "json");
  if (arguments.text.has_value() == arguments.file.has_value())
    throw Error(ErrorCode::usage, "give a query, or --file");
  if (arguments.file && !context.caller.client().is_command_line)
    throw Error(ErrorCode::refused, "only a command line can name a file");
  if (!arguments.graph) return ask_history(context, arguments);
  const std::unique_ptr<graph::Backend> backend = open_backend(context, *arguments.graph, false);
  backend->stop = query_deadline(context.caller);
  return ask_graph(graph_in(*backend, *arguments.graph), context, arguments);
}

bool is_number(const graph::Value& value) {
  return std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
}

std::string cell_of(const graph::Value& value, bool is_csv) {
  if (is_csv && value.is_null()) return {};
  const std::string shown = graph::to_text(value);
  if (is_csv && shown.empty()) return R"("")";
  return is_csv && !is_number(value) ? csv_text(safe(shown)) : shown;
}

std::string alignment_of(const graph::Answer& answer) {
  std::string alignment(answer.columns.size(), 'l');
  for (const graph::Row& row : answer.rows) {
    for (std::size_t at = 0; at < row.size(); ++at)
      alignment[at] = is_number(row[at]) ? 'r' : alignment[at];
  }
  return alignment;
}

// On a terminal, one long text must not push the other columns out of sight.
std::vector<std::vector<std::string>> narrowed(std::vector<std::vector<std::string>> rows,
                                               const Style& style) {
  for (std::vector<std::string>& row : rows) {
    for (std::size_t at = 0; at + 1 < row.size() && style.columns != 0; ++at)
      row[at] = one_line(row[at], max_cell_characters);
  }
  return rows;
}

std::string rows_text(const graph::Answer& answer, bool is_csv, const Style& style) {
  std::vector<std::vector<std::string>> rows(1);
  for (const std::string& column : answer.columns) rows.front().push_back(cell_of(column, is_csv));
  for (const graph::Row& row : answer.rows) {
    rows.emplace_back();
    for (const graph::Value& value : row) rows.back().push_back(cell_of(value, is_csv));
  }
  if (!is_csv) return table(narrowed(std::move(rows), style), alignment_of(answer), style);
  std::string text;
  for (const std::vector<std::string>& row : rows) text += join(row, ",") + "\n";
  return text;
}

Json to_json(const QueryAnswer& result) {
  Json json{{"columns", result.answer.columns}, {"rows", Json::array()}};
  for (const graph::Row& row : result.answer.rows)
    json["rows"].push_back(Json::parse(graph::to_json(row)));
  if (const auto& changes = result.answer.changes)
    json["changes"] = {{"nodes_created", changes->nodes_created},
                       {"edges_created", changes->edges_created},
                       {"properties_set", changes->properties_set},
                       {"nodes_deleted", changes->nodes_deleted},
                       {"edges_deleted", changes->edges_deleted}};
  // Only over HTTP. A browser would round large integers, and cannot tell a time from a number.
  if (result.wants_csv) {
    Json& cells = json["cells"] = Json::array();
    for (const graph::Row& row : result.answer.rows) {
      cells.push_back(Json::array());
      for (const graph::Value& value : row) cells.back().push_back(graph::to_text(value));
    }
    json["csv"] = rows_text(result.answer, true, Style());
  }
  if (!result.plan.empty()) json.update({{"sql", result.sql}, {"plan", result.plan}});
  return json;
}

TextOutput to_text(const QueryAnswer& result, const Style& style) {
  if (!result.plan.empty())
    return {safe(result.plan + (result.sql.empty() ? "" : "\n" + result.sql + "\n"))};
  TextOutput output;
  if (!result.answer.columns.empty())
    output = {.result = rows_text(result.answer, result.wants_csv, style),
              .notes = counted(std::ssize(result.answer.rows), "row") + ".\n"};
  if (const auto& changes = result.answer.changes)
    output.notes += fmt::format(
        "Created {} and {}, set {}, deleted {} and {}.\n", counted(changes->nodes_created, "node"),
        counted(changes->edges_created, "edge"), counted(changes->properties_set, "value"),
        counted(changes->nodes_deleted, "node"), counted(changes->edges_deleted, "edge"));
  return output;
}

constexpr std::array query_tools{
    McpTool{.name = "query",
            .description = "A read-only openCypher-style query on the history. Nodes: Session, "
                           "Prompt, ToolCall, File, Command, Error, Task, Fact. "
                           "(Session)-PROMPTED->(Prompt)-LED_TO->(ToolCall)-READ|EDITED|RAN|FAILED_"
                           "WITH->(). `annals graph schema` lists the rest.",
            .parameters = "text param workspace",
            .position = 60}};

}  // namespace

extern constinit const Operation query_operation{
    .name = "query",
    .summary = "Run an openCypher query on the history, or on a graph of your own",
    .examples =
        "query 'MATCH (:ToolCall)-[:EDITED]->(f) RETURN f.path, count(*) AS n ORDER BY n "
        "DESC'\nquery --graph snb --file examples/snb/is3.cypher --param personId=933",
    .frontends = Frontends::all,
    .handler = handler<run_query, query_parameters>,
    .tools = query_tools,
};

}  // namespace annals::ops
