// What a run cost, and estimates of each tool call's part in that.
#pragma once

#include "history/cost/prices.hpp"
#include "profile/calls.hpp"

namespace annals::profile {

// With its subagents.
[[nodiscard]] history::Spending spending_of(const Run& run, history::Prices& prices);

// In dollars. A turn without a price counts as nothing.
class CallCosts {
 public:
  CallCosts(const Run& run, const std::vector<Turn>& turns, history::Prices& prices);

  // The turn that made the call, shared equally among its calls.
  [[nodiscard]] double of_making(const Call& call) const { return making_[call.request_at]; }
  // The result's share of every later prompt, up to a compaction.
  [[nodiscard]] double of_resending(const Call& call) const;

 private:
  // Both by event.
  std::vector<double> making_;
  std::vector<double> resending_a_token_;
};

}  // namespace annals::profile
