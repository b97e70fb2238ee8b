#include "snb_lane/contenders.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "graph/graph.hpp"
#include "snb_lane/lane.hpp"

namespace annals::bench {
namespace {

constexpr std::array size_queries{"MATCH (n) RETURN count(*)", "MATCH ()-[e]->() RETURN count(*)"};

std::string short_read(std::size_t query) {
  return example_file(fmt::format("is{}.cypher", query + 1));
}

const char* id_parameter(std::size_t query) {
  return is_about_a_person(query) ? "personId" : "messageId";
}

std::string files_for_peer(const Network& network) {
  // Posts and comments share their ids.
  const auto typed = [](std::string_view type) {
    return fmt::format(R"("type":"{}","space":"{}")", type,
                       type == "Post" || type == "Comment" ? "Message" : type);
  };
  std::vector<std::string> files;
  for (const NetworkFile& file : network.files) {
    std::vector<std::string> columns;
    for (const std::string& name : file.column_names())
      columns.push_back(
          fmt::format(R"({{"name":"{}","is_number":{}}})", name, is_number_column(name)));
    if (file.is_of_edges()) columns.erase(columns.begin(), columns.begin() + 2);
    const std::string ends = file.is_of_edges() ? fmt::format(R"(,"from":{{{}}},"to":{{{}}})",
                                                              typed(file.from), typed(file.to))
                                                : "";
    files.push_back(fmt::format(R"({{"path":{},{},"columns":[{}]{}}})",
                                graph::to_json(file.path_in(network.folder)), typed(file.type),
                                join(columns, ","), ends));
  }
  return join(files, ",");
}

}  // namespace

void describe_fixture(Run& run, const Network& network) {
  run.report().fixtures[network.label] =
      fmt::format("{} and {}", counted(network.nodes, "node"), counted(network.edges, "edge"));
}

Contest load_contest(const Network& network) {
  return {.request = "Load, " + network.label,
          .expected = Rows{fmt::format("[{}]", network.nodes), fmt::format("[{}]", network.edges)},
          .warms_up = false};
}

void hold_load(Run& run, const Contest& contest) {
  fmt::print(stderr, "{}\n", contest.request);
  hold(contest, run.report());
  if (run.report().find(contest.request, "annals") == nullptr)
    throw Error(ErrorCode::io, "nothing can be asked without a load");
}

std::string example_file(std::string_view name) {
  return std::string(std::ranges::find(snb_files(), name, &EmbeddedFile::path)->content);
}

std::string graph_file_in(const std::string& home) { return store_in(home) + "/graphs/snb.db"; }

Trial ask_peer(Driver& driver, const std::string& query, const std::vector<std::string>& parameters,
               std::int64_t limit_ms) {
  const json::Value reply =
      driver.ask(fmt::format(R"({{"query":{},"parameters":[{}],"limit_ms":{}}})",
                             graph::to_json(query), join(parameters, ","), limit_ms));
  Trial trial{{reply["ms"].number().value_or(0)}};
  for (const json::Value answer : reply["answers"].items()) {
    for (const json::Value row : answer.items()) trial.answer.push_back(row.to_json());
  }
  return trial;
}

Trial load_into_peer(Driver& driver, const Network& network) {
  const std::string request = fmt::format(R"({{"load":[{}]}})", files_for_peer(network));
  Trial trial{{driver.ask(request)["ms"].number().value_or(0)}};
  for (const char* query : size_queries)
    trial.answer.push_back(ask_peer(driver, query, {"{}"}).answer.at(0));
  return trial;
}

Trial mean_of(const std::function<Trial()>& pass, std::size_t requests_a_pass, double at_least_ms) {
  Trial total;
  double requests = 0;
  do {
    Trial one = pass();
    total.sample.wall_ms += one.sample.wall_ms;
    total.sample.cpu_ms += one.sample.cpu_ms;
    total.answer = std::move(one.answer);
    requests += static_cast<double>(requests_a_pass);
  } while (total.sample.wall_ms < at_least_ms);
  total.sample.wall_ms /= requests;
  total.sample.cpu_ms /= requests;
  return total;
}

Trial timed_answers(const Ids& ids,
                    const std::function<std::vector<graph::Row>(std::int64_t)>& answer) {
  std::vector<std::vector<graph::Row>> answers;
  answers.reserve(ids.size());
  Trial trial{time_call([&] {
    for (const std::int64_t id : ids) answers.push_back(answer(id));
  })};
  json::Parser parser;
  for (const std::vector<graph::Row>& rows : answers) {
    for (const graph::Row& row : rows)
      trial.answer.push_back(parser.parse(graph::to_json(row)).root.to_json());
  }
  return trial;
}

Trial load_into_annals(Run& run, const Network& network, const std::string& schema,
                       const std::string& home, const std::string& url) {
  const auto annals = [&](std::vector<std::string> words) {
    if (!url.empty()) words.insert(words.end(), {"--db", url});
    return run.annals(home, std::move(words));
  };
  make_private_folder(home);
  write_file_atomically(home + "/schema.toml", schema);
  annals({"graph", "create", "snb", "--schema", "schema.toml"});
  Trial trial{annals({"graph", "load", "snb", network.folder}).sample};
  json::Parser parser;
  for (const char* query : size_queries)
    trial.answer.push_back(
        parser.parse(annals({"query", "--graph", "snb", "--timeout", "1h", query}).output)
            .root["rows"]
            .first_item()
            .to_json());
  return trial;
}

Contender annals_contender(std::string name, const std::shared_ptr<graph::Backend>& backend) {
  const auto graph = std::make_shared<graph::Graph>(*backend, example_file("schema.toml"));
  std::vector<graph::PreparedQuery> prepared;
  prepared.reserve(short_reads);
  for (std::size_t query = 0; query < short_reads; ++query)
    prepared.push_back(
        graph->prepare(short_read(query), {{id_parameter(query), {std::int64_t{0}}}}));
  return {std::move(name), [backend, graph, prepared](std::size_t query, const Ids& ids) {
            graph::Parameters parameters;
            graph::Value& parameter = parameters[id_parameter(query)].value;
            return timed_answers(ids, [&](std::int64_t id) {
              parameter = id;
              return graph->run(prepared[query], parameters).rows;
            });
          }};
}

Contender peer_contender(std::string name, const std::string& program, const Network& network,
                         const std::string& home) {
  const auto driver = std::make_shared<Driver>(program, home);
  const auto ask = [driver](std::size_t query, const Ids& ids) {
    std::vector<std::string> parameters;
    parameters.reserve(ids.size());
    for (const std::int64_t id : ids)
      parameters.push_back(fmt::format(R"({{"{}":{}}})", id_parameter(query), id));
    return ask_peer(*driver, short_read(query), parameters);
  };
  const auto load = [driver, network] { return load_into_peer(*driver, network); };
  return {std::move(name), ask, load};
}

}  // namespace annals::bench
