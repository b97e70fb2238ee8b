// Time and cost, as the profiles of a run and of a period both show them.
#pragma once

#include "history/cost/prices.hpp"
#include "ops/output/json.hpp"
#include "profile/calls.hpp"
#include "profile/time.hpp"

namespace annals::ops {

// Unknown work has the same fields, all null, so that the shape does not depend on the log.
[[nodiscard]] Json work_json(const std::optional<profile::Work>& known);
// Of a place in Work::by_activity.
[[nodiscard]] std::string_view activity_label(std::size_t place);
[[nodiscard]] Json slow_call_json(const profile::SlowCall& slow);

inline constexpr std::string_view permission_caveat =
    "A call's time can include a wait for permission, which few logs record.";

[[nodiscard]] Json run_cost_json(const history::Spending& spending);
// "Cost: $4.75 including any subagents, at the list prices of 2026-12-31."
[[nodiscard]] std::string cost_sentence(const history::Spending& spending);

}  // namespace annals::ops
