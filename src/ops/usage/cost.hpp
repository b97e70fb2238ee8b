// A cost, as every operation shows it.
#pragma once

#include "history/cost/usage.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {

// "$4.75". ">" marks a sum that leaves out tokens without a price, and "-" stands for no price.
[[nodiscard]] std::string cost_text(const history::Spending& spending);
[[nodiscard]] Json cost_json(const std::optional<double>& usd);
[[nodiscard]] Json tokens_json(const Tokens& tokens);
[[nodiscard]] Json spending_json(const history::Spending& spending);
// Null if there is none.
[[nodiscard]] Json block_json(const std::optional<history::CurrentBlock>& block);
// "2h 05m"
[[nodiscard]] std::string time_left_in(const history::CurrentBlock& block);

}  // namespace annals::ops
