#include "profile/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/os/parallel.hpp"

namespace annals::profile {
namespace {

void add_turns(const Run& run, const std::vector<Turn>& turns, const TimeSplit& time,
               Profile& profile) {
  for (std::size_t at = 0; at < turns.size(); ++at) {
    const Turn& turn = turns[at];
    for (Generation* sum :
         {&profile.generation, &profile.by_scope[turn.scope], &profile.by_turn_type[turn.type]}) {
      if (turn.call != nullptr && turn.call->tokens.total() > 0)
        add_known(sum->output_tokens, turn.output_tokens());
      add_known(sum->duration_ms, time.turn_ms[at]);
      ++sum->turns;
      sum->bytes_written += turn.bytes_written;
      sum->bytes_edited += turn.bytes_edited;
    }
  }
  // Tokens that the log gives only as a total belong to no turn.
  for (const Event& event : run.events) {
    if (!is_total(event) || event.tokens.output == 0) continue;
    add_known(profile.generation.output_tokens, event.tokens.output);
    add_known(profile.by_scope["unattributed"].output_tokens, event.tokens.output);
  }
}

}  // namespace

Profile profile_of(const Run& run, history::Prices& prices, std::int64_t clip_bytes) {
  const std::vector<Turn> turns = turns_of(run);
  const std::vector<Call> calls = calls_of(run);
  Profile profile{.session = run.session};
  // Two halves that take about as long.
  run_on_threads(2, [&](std::size_t thread) {
    if (thread == 0) {
      profile.time = split_time(run, turns, calls);
      profile.growth = growth_of(run, turns, calls, clip_bytes);
      return;
    }
    profile.ending = ending_of(run, turns);
    profile.settings = settings_of(run, turns);
    profile.cache = judge_cache(run, turns);
    profile.slowest = slowest_calls(calls);
    profile.spending = spending_of(run, prices);
  });
  add_turns(run, turns, profile.time, profile);
  for (const Run& subagent : run.subagents) {
    const std::vector<Turn> own = turns_of(subagent);
    add_turns(subagent, own, split_time(subagent, own, calls_of(subagent)), profile);
  }
  profile.findings = findings_in(profile);
  return profile;
}

std::optional<std::int64_t> Floor::floor_ms() const {
  if (!output_tokens || !tokens_a_second) return std::nullopt;
  return std::llround(*output_tokens / *tokens_a_second * 1000);
}

std::optional<double> Floor::speed_needed() const {
  if (!output_tokens) return std::nullopt;
  return *output_tokens * 1000 / static_cast<double>(target_ms);
}

Floor floor_of(const std::vector<Profile>& profiles, std::int64_t target_ms) {
  const auto is_completed = [](const Profile& profile) {
    return profile.ending.status == Status::completed;
  };
  Floor floor{.target_ms = target_ms,
              .is_of_completed_runs = std::ranges::any_of(profiles, is_completed)};
  std::vector<double> sizes;
  double timed_tokens = 0;
  double seconds = 0;
  for (const Profile& profile : profiles) {
    if ((floor.is_of_completed_runs && !is_completed(profile)) || !profile.generation.output_tokens)
      continue;
    sizes.push_back(static_cast<double>(*profile.generation.output_tokens));
    const std::optional<std::int64_t> generation_ns = profile.time.provider.generation_ns;
    const double own = generation_ns
                           ? static_cast<double>(*generation_ns) / 1e9
                           : static_cast<double>(profile.generation.duration_ms.value_or(0)) / 1e3;
    floor.is_estimate = floor.is_estimate || !generation_ns;
    timed_tokens += own > 0 ? sizes.back() : 0;
    seconds += own;
  }
  floor.runs = std::ssize(sizes);
  if (!sizes.empty()) floor.output_tokens = median_of(sizes);
  if (timed_tokens > 0) floor.tokens_a_second = timed_tokens / seconds;
  return floor;
}

std::string duration_text(std::int64_t ms) {
  const std::int64_t seconds = (ms + second_ms - 1) / second_ms;
  if (seconds < 60) return fmt::format("{}s", seconds);
  if (seconds < 3600) return fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
  return fmt::format("{}h{:02}m{:02}s", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace annals::profile
