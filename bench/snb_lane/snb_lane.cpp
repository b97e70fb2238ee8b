#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "harness/scratch_postgres.hpp"
#include "postgres/graph_backend.hpp"
#include "snb_lane/contenders.hpp"
#include "snb_lane/lane.hpp"
#include "snb_lane/workload.hpp"

namespace annals::bench {
namespace {

constexpr const char* annals_on_postgres = "annals on PostgreSQL";
constexpr const char* sql_on_sqlite = "SQL on SQLite";
constexpr const char* sql_on_postgres = "SQL on PostgreSQL";
constexpr db::Tuning starved_cache{.cache_mb = 1};
// A row costs a descent of a few indexes. One that does not cover costs a page an edge.
constexpr double max_pages_a_row = 16;

// What outlasts the measuring of one network.
struct Measured {
  Network network;
  Contender annals;
  std::array<Rows, short_reads> answers;
};

const Ids& ids_for(std::size_t query, const Network& network) {
  return is_about_a_person(query) ? network.persons : network.messages;
}

double least_sample_ms(const Run& run) { return run.options().is_full_scale ? 50 : 0; }

// A sample is the mean of one request, over whole passes of the plan.
Engine engine_of(const Contender& contender, std::size_t query, const Ids& ids,
                 double at_least_ms) {
  return {.name = contender.name,
          .run =
              [=, &contender, &ids] {
                return mean_of([&] { return contender.ask(query, ids); }, ids.size(), at_least_ms);
              },
          .is_whole_process = false};
}

class NetworkRun {
 public:
  NetworkRun(Run& run, Network network, bool has_targets)
      : run_(&run),
        network_(std::move(network)),
        has_targets_(has_targets),
        home_(network_.folder + "/home"),
        sample_ms_(least_sample_ms(run)) {
    describe_fixture(run, network_);
  }

  Measured measure() {
    load();
    for (const Contender& contender : contenders_) check_known_answers(contender);
    Measured measured{network_, contenders_.front()};
    for (std::size_t query = 0; query < short_reads; ++query) {
      measured.answers.at(query) = contenders_.front().ask(query, ids_for(query, network_)).answer;
      time_query(query);
      count_trips(query, measured.answers.at(query));
    }
    return measured;
  }

 private:
  [[nodiscard]] std::optional<double> target(double at_most) const {
    return has_targets_ ? std::optional(at_most) : std::nullopt;
  }
  [[nodiscard]] bool has_sql() const { return !run_->leaves_out("sql"); }
  void fail(const std::string& reason) {
    run_->report().failures.push_back(fmt::format("{}: {}", network_.label, reason));
  }

  void load() {
    Contest contest = load_contest(network_);
    const std::string schema = example_file("schema.toml");
    contest.engines.push_back(
        {"annals", [&] { return load_into_annals(*run_, network_, schema, home_, ""); }});
    if (!run_->peer("postgres").empty() && !postgres_folder().empty()) {
      server_ = std::make_unique<ScratchPostgres>(
          std::vector<std::string>{"shared_buffers=3GB", "maintenance_work_mem=512MB",
                                   "max_wal_size=8GB", "random_page_cost=1.1"});
      contest.engines.push_back(
          {annals_on_postgres,
           [&] { return load_into_annals(*run_, network_, schema, home_, server_->url()); }});
    }
    for (const char* name : {"ladybug", "neo4j"}) {
      if (run_->peer(name).empty()) continue;
      contenders_.push_back(peer_contender(name, run_->peer(name), network_,
                                           fmt::format("{}/{}", network_.folder, name)));
      contest.engines.push_back(
          {.name = name, .run = contenders_.back().load, .is_whole_process = false});
    }
    hold_load(*run_, contest);
    run_->add_peak_memory(contest.request + ": peak MB", {contest.request, "annals"}, target(1000));
    run_->add_ratio(contest.request + ", over LadybugDB", {contest.request, "annals"},
                    {contest.request, "ladybug"}, target(2));

    contenders_.insert(contenders_.begin(),
                       annals_contender("annals", graph::open_sqlite(graph_file_in(home_))));
    if (has_sql())
      contenders_.push_back(handwritten_contender(
          sql_on_sqlite, graph::open_sqlite(home_ + "/handwritten.db"), network_));
    if (!server_) return;
    on_server_ = postgres::open_graph({server_->url()}, "snb");
    if (has_sql())
      contenders_.push_back(handwritten_contender(
          sql_on_postgres, postgres::open_graph({server_->url()}, "handwritten"), network_));
    contenders_.push_back(annals_contender(annals_on_postgres, on_server_));
    server_->run("CHECKPOINT");
  }

  void check_known_answers(const Contender& contender) {
    for (const KnownAnswer& known : network_.known) {
      if (contender.ask(known.query, {known.id}).answer != known.rows)
        fail(fmt::format("{} is wrong on IS{} of {}", contender.name, known.query + 1, known.id));
    }
  }

  void time_query(std::size_t query) {
    const std::string request = fmt::format("IS{}, {}", query + 1, network_.label);
    Contest contest{request};
    for (const Contender& contender : contenders_) {
      contest.engines.push_back(engine_of(contender, query, ids_for(query, network_), sample_ms_));
      // Java compiles only what has run for a while.
      if (contender.name == "neo4j")
        engine_of(contender, query, ids_for(query, network_), 80 * sample_ms_).run();
    }
    run_->hold_slow(contest);
    const auto median = [&](const char* engine) {
      const Series* series = run_->report().find(request, engine);
      return series != nullptr ? series->median_ms() : HUGE_VAL;
    };
    run_->add_ratio(request + ", over the faster graph database", {request, "annals"},
                    {request, median("ladybug") < median("neo4j") ? "ladybug" : "neo4j"},
                    target(0.5));
    if (!has_sql()) return;
    run_->add_ratio(request + ", over SQL", {request, "annals"}, {request, sql_on_sqlite},
                    target(2));
    if (server_)
      run_->add_ratio(request + ", over SQL, on PostgreSQL", {request, annals_on_postgres},
                      {request, sql_on_postgres}, target(2));
  }

  void count_trips(std::size_t query, const Rows& answer) {
    const Ids& ids = ids_for(query, network_);
    const std::shared_ptr<graph::Backend> starved =
        graph::open_sqlite(graph_file_in(home_), starved_cache);
    if (annals_contender("annals", starved).ask(query, ids).answer != answer)
      fail("a small cache changes the answer");
    const auto pages = static_cast<double>(starved->trips());
    run_->report().figures.push_back(
        {fmt::format("IS{}, {}: pages read a query, with a cache of 1 MB", query + 1,
                     network_.label),
         pages / static_cast<double>(ids.size())});
    if (pages > max_pages_a_row * static_cast<double>(answer.size() + ids.size()))
      fail(fmt::format("IS{} reads {} pages for {} rows", query + 1, pages, answer.size()));
    if (!server_) return;
    const std::int64_t before = on_server_->trips();
    contenders_.back().ask(query, ids);
    if (on_server_->trips() - before != std::ssize(ids))
      fail(fmt::format("IS{} takes more than one round trip", query + 1));
  }

  Run* run_;
  Network network_;
  bool has_targets_;
  std::string home_;
  double sample_ms_;
  std::unique_ptr<ScratchPostgres> server_;
  std::shared_ptr<graph::Backend> on_server_;
  std::vector<Contender> contenders_;  // The first is Annals on SQLite, and the last on the server.
};

// The two sizes take turns, as the machine's speed drifts.
void compare_sizes(Run& run, const Measured& small, const Measured& large) {
  for (std::size_t query = 0; query < short_reads; ++query) {
    Contest contest{fmt::format("IS{}, by size", query + 1)};
    for (const Measured* one : {&small, &large}) {
      Engine& engine = contest.engines.emplace_back(
          engine_of(one->annals, query, ids_for(query, one->network), least_sample_ms(run)));
      engine.name = "annals, " + one->network.label;
      engine.expected = one->answers.at(query);
    }
    run.hold_quick(contest);
    const auto a_row = [&](std::size_t engine, const Measured& one) {
      const Series* series = run.report().find(contest.request, contest.engines[engine].name);
      return series != nullptr
                 ? series->median_ms() / static_cast<double>(one.answers.at(query).size())
                 : NAN;
    };
    if (run.report().failures.empty())
      run.report().figures.push_back({fmt::format("IS{}, a row: {} over {}", query + 1,
                                                  large.network.label, small.network.label),
                                      a_row(1, large) / a_row(0, small), 1.5});
  }
}

void measure_short_reads(Run& run) {
  const RunOptions& options = run.options();
  run.report().conditions.emplace_back(
      "A short read's sample is the mean over 50 seeded requests.");
  const auto generated = [&](double factor) {
    return NetworkRun(run,
                      generate_network(fmt::format("{}/factor-{}", run.folder(), factor), factor),
                      factor == 1)
        .measure();
  };
  if (!options.data.empty())
    NetworkRun(run, copy_network(run.folder() + "/given", options.data), false).measure();
  const Measured small = generated(options.is_full_scale ? 0.1 : 0.001);
  const Measured large = generated(options.is_full_scale ? 1 : 0.01);
  compare_sizes(run, small, large);
  if (options.factor > 1) compare_sizes(run, large, generated(static_cast<double>(options.factor)));
}

}  // namespace

void run_snb_lane(Run& run) {
  std::vector<std::string>& conditions = run.report().conditions;
  conditions.emplace_back(
      "Derived from the LDBC Social Network Benchmark; no official result. Data named by its "
      "factor is generated. Each load is timed once, and is durable at its end.");
  if (!run.leaves_out("short-reads")) measure_short_reads(run);
  if (run.options().workload.empty())
    conditions.emplace_back("The queries on the whole schema are skipped: --workload gives them.");
  else
    measure_workload(run, run.options().workload);
}

}  // namespace annals::bench
