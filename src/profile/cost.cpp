#include "profile/cost.hpp"

#include <algorithm>
#include <span>

namespace annals::profile {
namespace {

// The average over its prompt, of which the cached part is far cheaper than the rest.
double usd_a_prompt_token(const Turn& turn, history::Prices& prices) {
  if (turn.prompt_tokens() == 0) return 0;
  Event prompt_only = *turn.call;
  prompt_only.tokens.output = 0;
  prompt_only.cost_nano_usd.reset();  // A stated cost cannot be split.
  return prices.of(prompt_only).cost_usd.value_or(0) / static_cast<double>(turn.prompt_tokens());
}

}  // namespace

history::Spending spending_of(const Run& run, history::Prices& prices) {
  history::Spending spending;
  for (const Event& event : run.events) {
    if (event.kind == EventKind::model_call) spending += prices.of(event);
  }
  for (const Run& subagent : run.subagents) spending += spending_of(subagent, prices);
  return spending;
}

CallCosts::CallCosts(const Run& run, const std::vector<Turn>& turns, history::Prices& prices)
    : making_(run.events.size()), resending_a_token_(run.events.size() + 1) {
  for (const Turn& turn : turns) {
    if (turn.call == nullptr) continue;
    const std::size_t length = turn.last - turn.first + 1;
    const auto calls = std::ranges::count(std::span(run.events).subspan(turn.first, length),
                                          EventKind::tool_call, &Event::kind);
    const double usd = prices.of(*turn.call).cost_usd.value_or(0);
    std::ranges::fill(std::span(making_).subspan(turn.first, length),
                      usd / std::max(1.0, static_cast<double>(calls)));
    resending_a_token_[turn.first] = usd_a_prompt_token(turn, prices);
  }
  for (std::size_t left = run.events.size(); left > 0; --left) {
    if (run.events[left - 1].kind != EventKind::compaction)
      resending_a_token_[left - 1] += resending_a_token_[left];
  }
}

double CallCosts::of_resending(const Call& call) const {
  const std::int64_t tokens = std::ssize(call.result->text) / bytes_a_token;
  return static_cast<double>(tokens) * resending_a_token_[call.result_at];
}

}  // namespace annals::profile
