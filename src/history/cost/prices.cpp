#include "history/cost/prices.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/text.hpp"

namespace annals::history {
namespace {

constexpr double tokens_a_price = 1e6;
constexpr std::size_t date_bytes = 10;

std::string_view price_list() { return price_files().front().content; }

// The model's own, else the longest pattern that fits.
std::optional<Price> users_price(const std::string& model, const std::vector<Price>& prices) {
  std::optional<Price> best;
  for (const Price& price : prices) {
    if (fnmatch(price.model.c_str(), model.c_str(), 0) != 0 && price.model != model) continue;
    if (!best || price.model == model ||
        (best->model != model && price.model.size() > best->model.size()))
      best = price;
  }
  // Only Anthropic has such writes, and charges twice the input for them.
  if (best && best->input && best->cache_write && !best->cache_write_1h)
    best->cache_write_1h = 2 * *best->input;
  return best;
}

// Without what routers, clouds and hosts add: "anthropic/claude-sonnet-4.5[1m]",
// "us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-sonnet-4-5@20250929".
std::string listed_name(std::string_view model) {
  std::string name = to_lower(trim(model));
  if (starts_with_one_of(name, {"ollama", "lmstudio", "lm_studio"})) return {};  // It runs at home.
  name = name.substr(name.rfind('/') + 1);
  name.resize(std::min(name.find('['), name.size()));
  std::ranges::replace(name, '@', '-');
  if (const std::size_t maker = name.find("anthropic.claude"); maker != std::string::npos) {
    name.erase(0, name.find('.', maker) + 1);
    name.resize(std::min(name.rfind("-v"), name.size()));
  }
  if (name.starts_with("claude")) std::ranges::replace(name, '.', '-');
  return name;
}

// Without a last "-20250929" or "-2025-09-29".
std::string_view without_date(std::string_view name) {
  const std::size_t at = name.rfind("-202");
  const bool is_date = at != std::string_view::npos && name.size() - at > 8 &&
                       name.find_first_not_of("-0123456789", at) == std::string_view::npos;
  return is_date ? name.substr(0, at) : name;
}

std::optional<Price> listed_price(const Rate& rate) {
  const std::string_view list = price_list();
  std::string name = listed_name(rate.model);
  if (!contains(list, fmt::format("\n{}\t", name))) name = std::string(without_date(name));
  const std::string start =
      fmt::format("\n{}\t{}\t", name, rate.tier.empty() ? "standard" : rate.tier);
  std::optional<Price> price;
  // The rows of one tier go from short requests to long ones.
  for (std::size_t at = list.find(start); at != std::string_view::npos; at = list.find(start, at)) {
    at += start.size();
    const std::vector<std::string_view> cells =
        split(list.substr(at, list.find('\n', at) - at), '\t');
    if (parse_integer(cells.front()) > rate.context_over_k) break;
    const double factor = rate.is_us_only ? std::stod(std::string(cells.back())) : 1;
    const auto cell = [&](std::size_t column) {
      return cells.at(column).empty()
                 ? std::nullopt
                 : std::optional(factor * std::stod(std::string(cells[column])));
    };
    price = {.model = name,
             .input = cell(1),
             .output = cell(2),
             .cache_read = cell(3),
             .cache_write = cell(4),
             .cache_write_1h = cell(5)};
  }
  return price;
}

}  // namespace

Spending& Spending::operator+=(const Spending& other) {
  tokens += other.tokens;
  if (other.cost_usd) cost_usd = cost_usd.value_or(0) + *other.cost_usd;
  unpriced_tokens += other.unpriced_tokens;
  has_list_price = has_list_price || other.has_list_price;
  return *this;
}

std::optional<double> Spending::cache_hit_rate() const {
  const std::int64_t input = tokens.total() - tokens.output;
  if (input == 0) return std::nullopt;
  return static_cast<double>(tokens.cache_read) / static_cast<double>(input);
}

Spending Prices::of(const std::string& label, const Tokens& tokens) {
  const auto [place, is_new] = known_.try_emplace(label);
  auto& [rate, price, is_listed] = place->second;
  if (is_new) {
    rate = Rate::of_label(label);
    const std::optional<Price> users = users_price(rate.model, *users_);
    price = users ? *users : listed_price(rate).value_or(Price());
    is_listed = !users && price.input;
  }
  Spending spending{
      .tokens = tokens, .unpriced_tokens = tokens.total(), .has_list_price = is_listed};
  for (const auto& [count, usd] :
       {std::pair(tokens.input, price.input),
        {tokens.output, price.output},
        {tokens.cache_read, price.cache_read},
        {tokens.cache_write, rate.is_for_an_hour ? price.cache_write_1h : price.cache_write}}) {
    if (!usd) continue;
    spending.cost_usd =
        spending.cost_usd.value_or(0) + static_cast<double>(count) * *usd / tokens_a_price;
    spending.unpriced_tokens -= count;
  }
  if (spending.unpriced_tokens > 0)
    unpriced_.insert(rate.tier.empty() ? rate.model
                                       : fmt::format("{} ({})", rate.model, rate.tier));
  return spending;
}

Spending Prices::of(const Event& call) {
  if (call.cost_nano_usd) return {call.tokens, static_cast<double>(*call.cost_nano_usd) / 1e9};
  Spending spending;
  for (const auto& [rate, tokens] : billed_parts(call)) spending += of(rate.label(), tokens);
  return spending;
}

std::string_view date_of_price_list() {
  return price_list().substr(std::string_view("# ").size(), date_bytes);
}

}  // namespace annals::history
