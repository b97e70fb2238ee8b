#include "ops/usage/cost.hpp"

#include <fmt/core.h>

#include <cmath>

namespace annals::ops {
namespace {

Json in_steps(const std::optional<double>& number, double steps) {
  return number ? Json(std::round(*number * steps) / steps) : Json();
}

}  // namespace

std::string cost_text(const history::Spending& spending) {
  if (!spending.cost_usd) return "-";
  const double cost = *spending.cost_usd;
  return fmt::format("{}${:.{}f}", spending.unpriced_tokens > 0 ? ">" : "", cost,
                     cost > 0 && cost < 0.01 ? 4 : 2);
}

Json cost_json(const std::optional<double>& usd) { return in_steps(usd, 1e9); }

Json tokens_json(const Tokens& tokens) {
  return {{"input", tokens.input},
          {"output", tokens.output},
          {"cache_read", tokens.cache_read},
          {"cache_write", tokens.cache_write}};
}

Json spending_json(const history::Spending& spending) {
  return {{"tokens", tokens_json(spending.tokens)},
          {"total_tokens", spending.tokens.total()},
          {"cache_hit_rate", in_steps(spending.cache_hit_rate(), 1e6)},
          {"cost_usd", cost_json(spending.cost_usd)},
          {"unpriced_tokens", spending.unpriced_tokens}};
}

Json block_json(const std::optional<history::CurrentBlock>& block) {
  if (!block) return {};
  Json json{{"start", time_json(block->start)},
            {"end", time_json(block->end)},
            {"usd_per_hour", cost_json(block->usd_an_hour)}};
  json.update(spending_json(block->spending));
  return json;
}

std::string time_left_in(const history::CurrentBlock& block) {
  const std::int64_t minutes = std::max<std::int64_t>(block.end - now(), 0) / minute_ms;
  return fmt::format("{}h {:02}m", minutes / 60, minutes % 60);
}

}  // namespace annals::ops
