#include <fmt/core.h>

#include "base/text.hpp"
#include "harness/answers.hpp"
#include "profile_lane/lane.hpp"
#include "recall_lane/fixture.hpp"

namespace annals::bench {
namespace {

// Returns the request's name.
std::string measure_profile(Run& run, std::int64_t events, std::optional<double> at_most) {
  const Fixture session =
      make_one_session(fmt::format("{}/profile-{}", run.folder(), events), 0, events);
  const std::string label = counted(events, "event");
  run.report().fixtures[label] = session.description();
  std::ignore = run.annals(session.home, {"index"});

  std::string request = "Profile of " + label;
  Contest contest{
      request,
      Rows{std::to_string(session.tokens.output)},
      {annals_engine(run, session.home, {"profile", session.last_session, "--all-workspaces"},
                     [](json::Value output) {
                       return Rows{output["generation"]["output_tokens"].to_json()};
                     })}};
  if (const std::string ripgrep = run.peer("ripgrep"); !ripgrep.empty()) {
    // A word that is nowhere makes for its fastest whole scan.
    const auto scan = [&, ripgrep] {
      const TimedOutput timed =
          run.time(session.home, {ripgrep, "-c", "--include-zero", rare_word, session.last_log},
                   {.highest_good_status = 1});
      return Trial{timed.sample, {std::string(trim(timed.output))}};
    };
    contest.engines.push_back({"ripgrep", scan, Rows{"0"}});
  }
  run.hold_quick(contest);
  run.add_ratio(request + " over one scan by ripgrep", {request, "annals"}, {request, "ripgrep"},
                at_most);
  return request;
}

}  // namespace

void run_profile_lane(Run& run) {
  const std::int64_t events = run.options().is_full_scale ? 100'000 : 1000;
  const std::string small = measure_profile(run, events / 10, std::nullopt);
  const std::string large = measure_profile(run, events, 10);
  run.add_ratio("Profile, at ten times the events", {large, "annals"}, {small, "annals"}, 12);
}

}  // namespace annals::bench
