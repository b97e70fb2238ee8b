#include "snb_lane/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "graph/graph.hpp"
#include "snb_lane/contenders.hpp"
#include "snb_lane/whole_network.hpp"

namespace annals::bench {
namespace {

constexpr std::int64_t query_limit_ms = 5000;
// A query that takes an engine longer gets one sample.
constexpr double slow_query_ms = 1000;
constexpr std::int64_t max_workload_bytes = std::int64_t{64} << 20;
constexpr const char* annals_when_cold = "annals, first run";

struct WorkloadQuery {
  std::string name;
  std::string text;
  std::string peer_text;
  graph::Parameters parameters;
  std::string parameters_json;
};

std::string wording_for_ladybug(json::Value item) {
  if (item["ladybug_query"].is_text()) return std::string(item["ladybug_query"].text());
  std::string text(item["query"].text());
  // LadybugDB 0.22 gives wrong counts, which vary from run to run, when it tests w while it
  // matches.
  const std::size_t filter = text.find(" WHERE ");
  if (item["name"].text() == "far_end_edge_property" && filter != std::string::npos)
    text.insert(filter, " WITH a, w, o");
  return text;
}

// The file's parameters name rows of another data set, so those that have a stand-in get it.
WorkloadQuery workload_query(json::Value item, const StandIns& stand_ins) {
  WorkloadQuery query{.name = std::string(item["name"].text()),
                      .text = std::string(item["query"].text()),
                      .peer_text = wording_for_ladybug(item)};
  std::vector<std::string> members;
  for (const json::Member parameter : item["params"].members()) {
    const std::string name(parameter.name);
    const auto stand_in = stand_ins.find(name);
    const std::string value =
        stand_in != stand_ins.end() ? stand_in->second : parameter.value.to_json();
    query.parameters[name].value = graph::typed_argument(value).value;
    members.push_back(fmt::format("{}:{}", graph::to_json(name), value));
  }
  query.parameters_json = fmt::format("{{{}}}", join(members, ","));
  return query;
}

// LadybugDB's collect() does not keep the order that an earlier ORDER BY gave.
Trial with_sorted_lists(Trial trial) {
  for (std::string& text : trial.answer) {
    graph::Row row = graph::typed_argument(text).value.items();
    for (graph::Value& cell : row) {
      if (auto* list = std::get_if<graph::Row>(&cell))
        std::ranges::sort(*list, {}, [](const graph::Value& item) { return graph::to_json(item); });
    }
    text = graph::to_json(row);
  }
  return trial;
}

// A graph that has just been opened, and so has no table in memory.
class FreshGraph {
 public:
  FreshGraph(const std::string& file, const std::string& schema)
      : backend_(graph::open_sqlite(file)), graph_(*backend_, schema) {}

  // The first call also prepares the query, which is then the only one that may be asked.
  Trial ask(const WorkloadQuery& query) {
    backend_->stop = Stop().within(query_limit_ms);
    return timed_answers({0}, [&](std::int64_t /*id*/) {
      if (!prepared_) prepared_ = graph_.prepare(query.text, query.parameters);
      return graph_.run(*prepared_, query.parameters).rows;
    });
  }

 private:
  std::unique_ptr<graph::Backend> backend_;
  graph::Graph graph_;
  std::optional<graph::PreparedQuery> prepared_;
};

class WorkloadRun {
 public:
  WorkloadRun(Run& run, Network network, std::string schema)
      : run_(&run),
        network_(std::move(network)),
        schema_(std::move(schema)),
        home_(network_.folder + "/home"),
        sample_ms_(run.options().is_full_scale ? 20 : 0) {}

  void load() {
    Contest contest = load_contest(network_);
    contest.engines.push_back(
        {"annals", [this] { return load_into_annals(*run_, network_, schema_, home_, ""); }});
    if (!run_->peer("ladybug").empty()) {
      start_peer();
      contest.engines.push_back({.name = "ladybug",
                                 .run = [this] { return load_into_peer(*peer_, network_); },
                                 .is_whole_process = false});
    }
    hold_load(*run_, contest);
  }

  void measure(const WorkloadQuery& query) {
    fmt::print(stderr, "{}\n", query.name);
    FreshGraph warm(graph_file_in(home_), schema_);
    // These first runs are the warm-up.
    const std::optional<Trial> own = first_run_of_annals(warm, query);
    if (!own) return;
    const std::optional<Trial> peers_own = first_run_of_peer(query);
    if (own->answer.empty()) note(query.name + " selects no rows.");
    const bool is_slow =
        std::max(own->sample.wall_ms, peers_own ? peers_own->sample.wall_ms : 0) > slow_query_ms;
    const bool sorts_lists = peers_own && own->answer != peers_own->answer &&
                             with_sorted_lists(*own).answer == with_sorted_lists(*peers_own).answer;
    if (sorts_lists) note(query.name + " agrees only apart from the order within its lists.");

    Contest contest{
        .request = query.name, .samples = is_slow ? 1 : run_->options().samples, .warms_up = false};
    const auto enter = [&](const char* name, double at_least_ms, std::function<Trial()> ask) {
      contest.engines.push_back({.name = name,
                                 .run =
                                     [at_least_ms, sorts_lists, ask = std::move(ask)] {
                                       const Trial trial = mean_of(ask, 1, at_least_ms);
                                       return sorts_lists ? with_sorted_lists(trial) : trial;
                                     },
                                 .is_whole_process = false});
    };
    enter("annals", sample_ms_, [&] { return warm.ask(query); });
    enter(annals_when_cold, 0,
          [&] { return FreshGraph(graph_file_in(home_), schema_).ask(query); });
    if (peers_own) enter("ladybug", sample_ms_, [&] { return ask_ladybug(query); });
    hold(contest, run_->report());
    if (peers_own) add_ratios(query.name);
  }

  void summarise(std::size_t queries) {
    if (ratios_.empty()) return;
    add_figure("Queries that are left out of the means",
               static_cast<double>(queries - ratios_.size()), std::nullopt);
    add_figure(fmt::format("Geometric mean of {} queries, over LadybugDB", ratios_.size()),
               geometric_mean(&Ratio::warm), 1);
    const Ratio& worst = *std::ranges::max_element(ratios_, {}, &Ratio::warm);
    add_figure("The worst of them, " + worst.query, worst.warm, 5);
    add_figure("Geometric mean of first runs, over LadybugDB's warm ones",
               geometric_mean(&Ratio::cold), std::nullopt);
    const Ratio& coldest = *std::ranges::max_element(ratios_, {}, &Ratio::cold);
    add_figure("The worst first run, " + coldest.query, coldest.cold, std::nullopt);
  }

 private:
  // Of Annals' time to LadybugDB's.
  struct Ratio {
    std::string query;
    double warm = 0;
    double cold = 0;
  };

  void add_ratios(const std::string& query) {
    const Series* warm = run_->report().find(query, "annals");
    const Series* cold = run_->report().find(query, annals_when_cold);
    const Series* ladybug = run_->report().find(query, "ladybug");
    if (warm == nullptr || cold == nullptr || ladybug == nullptr) {
      start_peer();  // It may be what failed.
      return;
    }
    ratios_.push_back({.query = query,
                       .warm = warm->median_ms() / ladybug->median_ms(),
                       .cold = cold->median_ms() / ladybug->median_ms()});
    add_figure(query + ", over LadybugDB", ratios_.back().warm, 5);
  }

  void note(std::string text) { run_->report().conditions.push_back(std::move(text)); }
  void add_figure(std::string name, double value, std::optional<double> at_most) {
    run_->report().figures.push_back({std::move(name), value, run_->at_full_scale(at_most)});
  }
  [[nodiscard]] double geometric_mean(double Ratio::* field) const {
    double logarithms = 0;
    for (const Ratio& ratio : ratios_) logarithms += std::log(ratio.*field);
    return std::exp(logarithms / static_cast<double>(ratios_.size()));
  }

  // Its database is in a file, and outlasts it.
  void start_peer() {
    peer_.reset();
    peer_ = std::make_unique<Driver>(run_->peer("ladybug"), network_.folder + "/ladybug");
  }
  Trial ask_ladybug(const WorkloadQuery& query) {
    return ask_peer(*peer_, query.peer_text, {query.parameters_json}, query_limit_ms);
  }
  std::optional<Trial> first_run_of_annals(FreshGraph& fresh, const WorkloadQuery& query) {
    try {
      return fresh.ask(query);
    } catch (const Error& error) {
      run_->report().failures.push_back(fmt::format("{}: annals: {}", query.name, error.what()));
      return std::nullopt;
    }
  }
  std::optional<Trial> first_run_of_peer(const WorkloadQuery& query) {
    if (!peer_) return std::nullopt;
    try {
      return ask_ladybug(query);
    } catch (const Error& error) {
      note(fmt::format("{} is neither compared nor checked, as LadybugDB gives no answer: {}",
                       query.name, one_line(error.what(), 160)));
      start_peer();
      return std::nullopt;
    }
  }

  Run* run_;
  Network network_;
  std::string schema_;
  std::string home_;
  double sample_ms_;
  std::unique_ptr<Driver> peer_;
  std::vector<Ratio> ratios_;
};

}  // namespace

void measure_workload(Run& run, const std::string& folder) {
  std::string schema = read_file(folder + "/full-schema.toml", max_workload_bytes);
  json::Parser parser;
  const json::Value items =
      parser.parse(read_file(folder + "/queries.json", max_workload_bytes)).root;
  if (!items.first_item()["query"].is_text())
    throw Error(ErrorCode::bad_input, folder + "/queries.json is not a list of queries");

  Network network =
      generate_network(run.folder() + "/whole", run.options().is_full_scale ? 0.1 : 0.01);
  network.label += ", whole schema";
  const StandIns stand_ins = complete_network(network);
  describe_fixture(run, network);
  std::vector<std::string> values;
  values.reserve(stand_ins.size());
  for (const auto& [name, value] : stand_ins) values.push_back(fmt::format("{}={}", name, value));
  run.report().fixtures["parameters"] = join(values, " ");
  run.report().conditions.push_back(fmt::format(
      "On the whole schema, each engine prepares a query once, and times its runs in its own "
      "process, with a limit of {} s. Annals uses one thread, and LadybugDB every core. A first "
      "run is on a graph that has just been opened, and includes preparing the query. A query that "
      "takes over a second gets one sample.",
      query_limit_ms / 1000));

  WorkloadRun workload(run, std::move(network), std::move(schema));
  workload.load();
  std::size_t queries = 0;
  for (const json::Value item : items.items()) {
    workload.measure(workload_query(item, stand_ins));
    ++queries;
  }
  workload.summarise(queries);
}

}  // namespace annals::bench
