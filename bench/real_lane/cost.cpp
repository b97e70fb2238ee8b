// Cost by model beside ccusage, and the status line.
#include <cmath>
#include <map>

#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "harness/answers.hpp"
#include "real_lane/lane.hpp"

namespace annals::bench {
namespace {

using CostsByModel = std::map<std::string, double>;

void compare_with_ccusage(Run& run, const RealHome& home, const std::string& store) {
  const std::string ccusage = run.peer("ccusage");
  if (ccusage.empty()) return;
  CostsByModel our_costs;
  CostsByModel their_costs;
  double unpriced_share = 0;
  const auto with_annals = [&] {
    const TimedOutput timed =
        run.time(home.path, {run.options().program, "usage", "--json", "--all-workspaces",
                             "--by=model", "--store", store});
    json::Parser parser;
    const json::Value answer = parser.parse(timed.output).root;
    for (const json::Value row : answer["rows"].items())
      our_costs[std::string(row["model"].text())] = row["cost_usd"].number().value_or(0);
    unpriced_share = answer["totals"]["unpriced_tokens"].number().value_or(0) /
                     answer["totals"]["total_tokens"].number().value_or(1);
    return Trial{timed.sample, members({"total_tokens"})(answer["totals"])};
  };
  const auto with_ccusage = [&] {
    const TimedOutput timed =
        run.time(home.path, {ccusage, "claude", "monthly", "--offline", "--json", "--breakdown"});
    json::Parser parser;
    const json::Value answer = parser.parse(timed.output).root;
    their_costs.clear();
    for (const json::Value month : answer["monthly"].items()) {
      for (const json::Value model : month["modelBreakdowns"].items())
        their_costs[std::string(model["modelName"].text())] += model["cost"].number().value_or(0);
    }
    return Trial{timed.sample, members({"totalTokens"})(answer["totals"])};
  };
  Contest contest{"Cost by model"};
  contest.engines = {{"annals", with_annals}, {"ccusage", with_ccusage}};
  run.hold_slow(contest);
  run.add_ratio(contest.request + ", over ccusage", {contest.request, "annals"},
                {contest.request, "ccusage"}, 0.1);
  double largest_difference = 0;
  for (const auto& [model, usd] : their_costs) {
    if (usd > 0)
      largest_difference = std::max(largest_difference, std::abs(our_costs[model] / usd - 1));
  }
  run.report().figures.push_back({"% of tokens without a price", 100 * unpriced_share, 1});
  run.report().figures.push_back(
      {"Largest difference of a model's cost from ccusage's, in %", 100 * largest_difference, 1});
}

void measure_statusline(Run& run, const RealHome& home, const std::string& store) {
  const std::string_view name = file_name(home.logs.front());
  const std::string payload =
      write_tool_payload(run, name.substr(0, name.find('.')), home.logs.front());
  const auto engine = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {run.options().program, "--store", store});
    return [&, words] { return Trial{time_with_input(run, home, words, payload).sample}; };
  };
  Contest contest{"The status line"};
  contest.engines = {{"annals", engine({"statusline"}), Rows()},
                     {"a tool hook", engine({"hook", "claude"}), Rows()}};
  run.hold_quick(contest);
  run.add_ratio(contest.request + ", over a tool hook", {contest.request, "annals"},
                {contest.request, "a tool hook"}, 1);
}

}  // namespace

void measure_real_cost(Run& run, const RealHome& home) {
  const std::string store = real_store(run);
  compare_with_ccusage(run, home, store);
  measure_statusline(run, home, store);
}

}  // namespace annals::bench
