#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "harness/scratch_postgres.hpp"
#include "recall_lane/lane.hpp"
#include "team_lane/lane.hpp"

namespace annals::bench {
namespace {

constexpr std::array pushed_tables{"workspaces", "sessions",     "usage",
                                   "blocks",     "block_bodies", "words"};

// A history, imported, and a server on which the role "member" may write its workspaces.
class Team {
 public:
  Team(const Run& run, const std::string& label, std::int64_t bytes)
      : history(make_history(run.folder() + "/" + label, label, bytes)), run_(&run) {
    server.add_role("member");
    std::ignore = run.annals(history.home, {"team", "init", "--db", server.url()});
    const Rows paths = ask_annals(run, history.home, {"workspace", "list"}, [](json::Value output) {
                         Rows rows;
                         for (const json::Value one : output["workspaces"].items())
                           rows.emplace_back(one["path"].text());
                         return rows;
                       }).answer;
    for (const std::string& path : paths)
      std::ignore = run.annals(history.home, {"team", "grant", "member", "--write", "--workspace",
                                              path, "--db", server.url()});
  }

  [[nodiscard]] Words as_member(Words words) const {
    words.insert(words.end(), {"--all-workspaces", "--db", server.url("member")});
    return words;
  }

  [[nodiscard]] Trial push() const {
    return fill([this] { return run_->annals(history.home, as_member({"team", "push"})); });
  }

  // By psql, as the tables' owner, in one transaction.
  [[nodiscard]] TimedOutput copy(std::string_view direction) const {
    Words words{postgres_folder() + "/psql", "-Xq1", "--set=ON_ERROR_STOP=1", "--dbname",
                server.url()};
    for (const char* table : pushed_tables)
      words.push_back(fmt::format("--command=\\copy annals_data.{0} {1} {0}.copy (FORMAT binary)",
                                  table, direction));
    return run_->time(history.home, words);
  }

  // From empty tables. The answer is their numbers of rows.
  [[nodiscard]] Trial fill(const std::function<TimedOutput()>& load) const {
    for (const char* table : pushed_tables)
      server.run(fmt::format("TRUNCATE annals_data.{}", table));
    server.run("CHECKPOINT");
    Trial trial{load().sample};
    for (const char* table : pushed_tables)
      trial.answer.push_back(server.run(fmt::format("SELECT count(*) FROM annals_data.{}", table)));
    return trial;
  }

  Fixture history;
  ScratchPostgres server{{"shared_buffers=2GB", "max_wal_size=8GB"}};

 private:
  const Run* run_;
};

Engine searcher(const Run& run, const Team& team, std::string name) {
  Engine engine =
      annals_engine(run, team.history.home,
                    team.as_member({"search", rare_word, "--per-session", "0", "--limit", "1000"}),
                    hits_by_session);
  engine.name = std::move(name);
  engine.expected = rows_of(team.history.rare);
  return engine;
}

}  // namespace

void run_team_lane(Run& run) {
  const std::int64_t bytes = run.options().is_full_scale ? 200'000'000 : 1'000'000;
  const Team team(run, "history", bytes);
  run.report().fixtures["history"] = team.history.description();
  const Rows counts = team.push().answer;
  std::ignore = team.copy("TO");
  run.hold_slow(
      {.request = "Push",
       .expected = counts,
       .engines = {{"annals", [&] { return team.push(); }},
                   {"plain COPY", [&] { return team.fill([&] { return team.copy("FROM"); }); }}},
       .warms_up = false});
  run.add_ratio("Push, over a plain COPY", {"Push", "annals"}, {"Push", "plain COPY"}, 3);
  std::ignore = team.push();
  run.report().figures.push_back(
      {"MB on the server",
       std::stod(team.server.run("SELECT sum(pg_total_relation_size(relid)) / 1e6 FROM "
                                 "pg_stat_user_tables WHERE schemaname = 'annals_data'"))});
  run.hold_slow({.request = "Push again",
                 .expected = Rows{"0"},
                 .engines = {annals_engine(run, team.history.home, team.as_member({"team", "push"}),
                                           members({"sessions"}))}});

  const Team large(run, "tenfold", 10 * bytes);
  run.report().fixtures["tenfold"] = large.history.description();
  std::ignore = large.push();
  run.hold_quick(
      {.request = "Rare word",
       .engines = {searcher(run, team, "annals"), searcher(run, large, "annals, tenfold")}});
  run.add_ratio("Rare word, tenfold history over the first", {"Rare word", "annals, tenfold"},
                {"Rare word", "annals"}, 2);
  Engine local = annals_engine(run, team.history.home, {"search", common_word, "--all-workspaces"},
                               hits_by_session);
  local.name = "annals, local";
  run.hold_quick(
      {.request = "Common word",
       .engines = {annals_engine(run, team.history.home, team.as_member({"search", common_word}),
                                 hits_by_session),
                   local}});
}

}  // namespace annals::bench
