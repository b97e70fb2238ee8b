#include "ops/profile/work.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "ops/usage/cost.hpp"

namespace annals::ops {

Json work_json(const std::optional<profile::Work>& known) {
  const profile::Work work = known.value_or(profile::Work());
  Json json{{"work_ms", work.total_ms()},
            {"provider_ms", work.provider_ms},
            {"tools_ms", work.tools_ms()}};
  for (std::size_t at = 0; at < work.by_activity.size(); ++at)
    json[std::string(activity_names.at(at)) + "_ms"] = work.by_activity.at(at);
  for (Json& value : json) {
    if (!known) value = nullptr;
  }
  return json;
}

std::string_view activity_label(std::size_t place) {
  // The last activity is whatever fits no other.
  return place + 1 < activity_names.size() ? activity_names.at(place) : "other tools";
}

Json slow_call_json(const profile::SlowCall& slow) {
  return {{"seq", slow.seq},
          {"call", stored(slow.call)},
          {"duration_ms", slow.ms},
          {"activity", activity_names.at(static_cast<std::size_t>(slow.activity))}};
}

Json run_cost_json(const history::Spending& spending) {
  Json json = spending_json(spending);
  json["has_list_price"] = spending.has_list_price;
  return json;
}

std::string cost_sentence(const history::Spending& spending) {
  if (!spending.cost_usd)
    return spending.unpriced_tokens > 0 ? "Cost: unknown, as no model here has a price."
                                        : "Cost: unknown.";
  std::string text = fmt::format("Cost: {} including any subagents", cost_text(spending));
  if (spending.has_list_price)
    text += fmt::format(", at the list prices of {}", history::date_of_price_list());
  if (spending.unpriced_tokens > 0)
    text += fmt::format(", and {} without a price", counted(spending.unpriced_tokens, "token"));
  return text + ".";
}

}  // namespace annals::ops
