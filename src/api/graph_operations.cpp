#include <fmt/core.h>

#include <algorithm>

#include "answers/history_graph.hpp"
#include "api/operation_rows.hpp"
#include "api/store_layout.hpp"
#include "base/text.hpp"

namespace annals::api {
namespace {

constexpr std::int64_t usual_query_limit_ms = 30 * second_ms;
constexpr std::int64_t max_schema_bytes = std::int64_t{1} << 20;
constexpr Parameter graph_name_parameter{"name", Type::text, "NAME", "the graph's name",
                                         Use::required};

Error no_graph(const std::string& name) {
  return {ErrorCode::not_found, fmt::format("there is no graph \"{}\"", name),
          fmt::format("annals graph create {} --schema FILE makes it", name)};
}

std::unique_ptr<graph::Backend> open_backend(Context& context, const std::string& name,
                                             bool creates) {
  if (name.empty() || name.size() > 60 ||
      !std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_' || c == '-'; }))
    throw Error(ErrorCode::bad_input, "a graph's name is 1 to 60 letters, digits, - or _");
  const std::string folder = context.uses_server() ? "" : graphs_folder(context.store_folder());
  const std::string path = fmt::format("{}/{}.db", folder, name);
  if (!folder.empty() && creates) {
    make_private_folder(context.store_folder());
    make_private_folder(folder);
  }
  if (!folder.empty() && !creates && !exists(path)) throw no_graph(name);
  std::unique_ptr<graph::Backend> backend =
      folder.empty() ? context.network().open_graph({context.server().url, context.stop()}, name)
                     : graph::open_sqlite(path, graph::usual_tuning.with(context.config()));
  backend->stop = context.stop();
  return backend;
}

graph::Graph graph_in(graph::Backend& backend, const std::string& name) {
  const std::optional<std::string> schema = graph::Graph::stored_schema(backend);
  if (!schema) throw no_graph(name);
  return {backend, *schema};
}

constexpr auto graph_create_parameters = std::to_array<Parameter>(
    {graph_name_parameter, {"schema", Type::text, "FILE", "its types, in TOML"}});

Result run_graph_create(Context& context, const Arguments& arguments) {
  if (!arguments.has("schema")) throw Error(ErrorCode::usage, "--schema is missing");
  const std::string path = context.caller().environment.expand_home(arguments.text("schema"));
  const std::string text = read_file(path, max_schema_bytes);
  GraphSchema answer{.name = arguments.text("name"), .is_new = true};
  try {
    answer.schema = graph::read_schema(text);
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{}: {}", path, error.what()), error.hint());
  }
  graph::Graph::create(*open_backend(context, answer.name, true), text);
  return answer;
}

constexpr auto graph_load_parameters = std::to_array<Parameter>(
    {graph_name_parameter,
     {"folder", Type::text, "DIR", "where the files that its schema names are", Use::required}});

Result run_graph_load(Context& context, const Arguments& arguments) {
  const std::unique_ptr<graph::Backend> backend =
      open_backend(context, arguments.text("name"), false);
  return GraphLoad{
      graph::load_files(*backend, graph_in(*backend, arguments.text("name")).schema(),
                        context.caller().environment.expand_home(arguments.text("folder")))};
}

constexpr std::array graph_schema_parameters{Parameter{
    "name", Type::text, "NAME", "the graph's name (default: the history's)", Use::optional}};

Result run_graph_schema(Context& context, const Arguments& arguments) {
  const std::string name = arguments.text("name");
  if (!arguments.has("name"))
    return GraphSchema{name, graph::read_schema(answers::history_graph_schema())};
  return GraphSchema{name, graph_in(*open_backend(context, name, false), name).schema()};
}

constexpr auto query_parameters = std::to_array<Parameter>({
    {"text", Type::text, "TEXT", "an openCypher-style query", Use::optional},
    {"file", Type::text, "FILE", "the query, in place of TEXT"},
    {"graph", Type::text, "NAME", "a graph of your own (default: the history and the board)"},
    {"param", Type::text, "KEY=VALUE", "the value of $KEY: text, or a number or list as in JSON",
     Use::repeatable},
    {"as-of", Type::time, "TIME", "read the graph as it was then"},
    {"max-rows", Type::count, "N", "refuse a result of more rows (default 10000)"},
    {"explain", Type::flag, "", "show the SQL and the database's plan, and run nothing"},
    {"csv", Type::flag, "", "print CSV for a spreadsheet"},
});

graph::Parameters parameters_in(const Arguments& arguments) {
  graph::Parameters parameters;
  for (const std::string& pair : arguments.list("param")) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw Error(ErrorCode::usage, fmt::format("--param takes KEY=VALUE, not \"{}\"", pair));
    parameters[pair.substr(0, equals)] = graph::typed_argument(pair.substr(equals + 1));
  }
  return parameters;
}

Result ask_graph(graph::Graph graph, Context& context, const Arguments& arguments) {
  const std::string text =
      arguments.has("text")
          ? arguments.text("text")
          : read_file(context.caller().environment.expand_home(arguments.text("file")),
                      graph::max_query_bytes);
  const graph::Parameters parameters = parameters_in(arguments);
  graph::QueryOptions options{.max_rows = static_cast<std::size_t>(
                                  arguments.count("max-rows").value_or(graph::usual_max_rows))};
  if (arguments.has("as-of")) options.as_of = arguments.start_time("as-of");
  const graph::PreparedQuery query = graph.prepare(text, parameters, options);
  if (query.bound.writes && (!arguments.has("graph") || !context.caller().is_command_line))
    throw Error(ErrorCode::refused, "this graph can only be read here",
                "on a command line, a graph of your own can be changed");
  if (arguments.has("explain"))
    return QueryAnswer{.answer = {query.bound.columns},
                       .sql = query.statement.sql,
                       .plan = graph.explain(query, parameters)};
  return QueryAnswer{.answer = graph.run(query, parameters), .wants_csv = arguments.has("csv")};
}

Stop query_deadline(Context& context, const Arguments& arguments) {
  return arguments.has("timeout") ? context.stop() : context.stop().within(usual_query_limit_ms);
}

Result ask_history(Context& context, const Arguments& arguments) {
  if (arguments.has("as-of"))
    throw Error(ErrorCode::usage, "--as-of is for a graph of your own",
                "compare times in WHERE: s.started < datetime('2026-03-14')");
  context.catch_up();
  const db::Transaction snapshot = context.store().db().snapshot();
  answers::GraphSources sources{.history = &context.store(),
                                .scope = context.scope(),
                                .stop = query_deadline(context, arguments)};
  std::optional<db::Transaction> board_snapshot;
  if (context.has_board_store()) {
    sources.board = &context.board_store();
    board_snapshot.emplace(sources.board->db().snapshot());
    sources.boards = context.board_scope();
  }
  if (context.logs_left() > 0)
    context.caller().warn(counted(context.logs_left(), "log") + " had not been imported yet");
  const std::unique_ptr<graph::Backend> backend = answers::open_history_graph(sources);
  backend->stop = sources.stop;
  return ask_graph({*backend, answers::history_graph_schema()}, context, arguments);
}

Result run_query(Context& context, const Arguments& arguments) {
  arguments.require_not_both("csv", "json");
  if (arguments.has("text") == arguments.has("file"))
    throw Error(ErrorCode::usage, "give a query, or --file");
  if (arguments.has("file") && !context.caller().is_command_line)
    throw Error(ErrorCode::refused, "only a command line can name a file");
  if (!arguments.has("graph")) return ask_history(context, arguments);
  const std::unique_ptr<graph::Backend> backend =
      open_backend(context, arguments.text("graph"), false);
  backend->stop = query_deadline(context, arguments);
  return ask_graph(graph_in(*backend, arguments.text("graph")), context, arguments);
}

}  // namespace

constinit const Operation query_operation{
    .name = "query",
    .summary = "Ask the history as a graph, or a graph of your own",
    .examples =
        "query 'MATCH (:ToolCall)-[:EDITED]->(f) RETURN f.path, count(*) AS n ORDER BY n "
        "DESC'\nquery --graph snb --file examples/snb/is3.cypher --param personId=933",
    .parameters = query_parameters,
    .frontends = Frontends::all,
    .run = run_query};

constinit const Operation graph_create_operation{
    .name = "graph create",
    .summary = "Make a typed graph from a schema",
    .examples = "graph create snb --schema examples/snb/schema.toml",
    .parameters = graph_create_parameters,
    .run = run_graph_create};

constinit const Operation graph_load_operation{
    .name = "graph load",
    .summary = "Load CSV files into a graph, all or nothing",
    .examples = "graph load snb ./social_network",
    .parameters = graph_load_parameters,
    .run = run_graph_load};

constinit const Operation graph_schema_operation{.name = "graph schema",
                                                 .summary = "Show what can be asked of a graph",
                                                 .examples = "graph schema\ngraph schema snb",
                                                 .parameters = graph_schema_parameters,
                                                 .frontends = Frontends::all,
                                                 .run = run_graph_schema};

}  // namespace annals::api
