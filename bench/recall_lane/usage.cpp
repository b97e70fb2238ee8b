// Token totals by day, against ccusage.
#include "recall_lane/lane.hpp"

namespace annals::bench {

void measure_usage(Run& run, const Fixture& history, bool is_large) {
  const std::string request = "Usage by day, " + history.label;
  const Tokens& tokens = history.tokens;
  Contest contest{
      .request = request,
      .expected = Rows{std::to_string(tokens.input), std::to_string(tokens.output),
                       std::to_string(tokens.cache_read), std::to_string(tokens.cache_write)},
      .engines = {
          annals_engine(run, history.home, {"usage", "--all-workspaces"}, [](json::Value output) {
            return members({"input", "output", "cache_read", "cache_write"})(
                output["totals"]["tokens"]);
          })}};
  if (const std::string ccusage = run.peer("ccusage"); !ccusage.empty()) {
    contest.engines.push_back(
        {"ccusage", [&run, &history, ccusage] {
           const TimedOutput timed =
               run.time(history.home, {ccusage, "claude", "daily", "--offline", "--json"});
           json::Parser parser;
           return Trial{timed.sample, members({"inputTokens", "outputTokens", "cacheReadTokens",
                                               "cacheCreationTokens"})(
                                          parser.parse(timed.output).root["totals"])};
         }});
  }
  run.hold_quick(contest);
  run.add_ratio("Usage over ccusage, " + history.label, {request, "annals"}, {request, "ccusage"},
                is_large ? std::nullopt : std::optional(0.1));
}

}  // namespace annals::bench
