#include "events/billing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace annals {
namespace {

// In thousands of tokens: every length at which some model's price rises.
constexpr std::array<std::int64_t, 7> context_thresholds{32, 100, 128, 200, 256, 272, 512};

}  // namespace

void mark_terms(Event& call, const Terms& terms) {
  const std::int64_t context = call.marks->is_total ? 0 : call.tokens.total() - call.tokens.output;
  for (const std::int64_t threshold : context_thresholds) {
    if (context > threshold * 1000) call.marks.edit().context_over_k = threshold;
  }
  if (terms.cache_write_1h > 0) call.marks.edit().cache_write_1h = terms.cache_write_1h;
  if (is_one_of(terms.tier, {"priority", "flex", "batch", "fast"}))
    call.marks.edit().tier = terms.tier;
  if (terms.is_us_only) call.marks.edit().is_us_only = true;
  if (!terms.branch.empty()) call.marks.edit().branch = terms.branch;
}

std::string Rate::label() const {
  std::string words;
  if (context_over_k > 0) words += fmt::format(" over={}", context_over_k);
  if (!tier.empty()) words += " tier=" + tier;
  if (is_us_only) words += " us";
  if (is_for_an_hour) words += " 1h";
  if (!branch.empty() && std::ranges::none_of(branch, is_space)) words += " branch=" + branch;
  return words.empty() ? model : model + "\t" + words.substr(1);
}

Rate Rate::of_label(std::string_view label) {
  const std::size_t tab = std::min(label.rfind('\t'), label.size());
  Rate rate{.model = std::string(label.substr(0, tab))};
  for (const std::string_view word : split(trim(label.substr(tab)), ' ')) {
    const std::string_view value = word.substr(word.find('=') + 1);
    if (word.starts_with("over=")) rate.context_over_k = parse_integer(value).value_or(0);
    if (word.starts_with("tier=")) rate.tier = value;
    if (word.starts_with("branch=")) rate.branch = value;
    if (word == "us") rate.is_us_only = true;
    if (word == "1h") rate.is_for_an_hour = true;
  }
  // The tab was part of the name.
  return rate.label() == label ? rate : Rate{.model = std::string(label)};
}

std::vector<BilledTokens> billed_parts(const Event& call) {
  if (call.cost_nano_usd) return {{{.model = call.model}, call.tokens}};
  const Marks& marks = *call.marks;
  const std::int64_t for_an_hour =
      std::min(marks.cache_write_1h.value_or(0), call.tokens.cache_write);
  BilledTokens whole{{.model = call.model,
                      .tier = marks.tier,
                      .context_over_k = marks.context_over_k.value_or(0),
                      .is_us_only = marks.is_us_only,
                      .is_for_an_hour = for_an_hour > 0,
                      .branch = marks.branch},
                     call.tokens};
  if (for_an_hour == 0 || for_an_hour == call.tokens.cache_write) return {whole};
  BilledTokens briefly_cached{whole.rate, {.cache_write = call.tokens.cache_write - for_an_hour}};
  briefly_cached.rate.is_for_an_hour = false;
  whole.tokens.cache_write = for_an_hour;
  return {whole, briefly_cached};
}

}  // namespace annals
