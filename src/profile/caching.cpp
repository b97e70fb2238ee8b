#include "profile/caching.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace annals::profile {

namespace {

// Without a cache, reading a prompt token is rarely more than this many times as fast as generating
// one.
constexpr double most_cold_speedup = 150;

bool seems_cold(const Turn& turn) {
  const auto per_token = [](std::optional<std::int64_t> ns, std::int64_t tokens) {
    return static_cast<double>(ns.value_or(0)) /
           static_cast<double>(std::max<std::int64_t>(tokens, 1));
  };
  return per_token(turn.call->marks->prefill_ns, turn.prompt_tokens()) * most_cold_speedup >=
         per_token(turn.call->marks->generation_ns, turn.output_tokens());
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"unknown", "first", "hit", "partial", "miss"};
  return names.at(static_cast<std::size_t>(verdict));
}

// Where a provider reports no cached tokens, they are estimated from the prefill's time. That needs
// each model's uncached ("cold") speed, which is taken to be its slowest prefill.
CacheJudge::CacheJudge(const std::vector<Turn>& turns) {
  std::vector<double> sizes;
  for (const Turn& turn : turns) {
    if (turn.prompt_tokens() > 0) sizes.push_back(static_cast<double>(turn.prompt_tokens()));
  }
  if (sizes.empty()) return;
  // A short prompt's time is mostly overhead.
  const double least_size = median_of(sizes) / 4;
  std::map<std::string, double> fastest;
  std::set<std::string> seen_cold;
  for (const Turn& turn : turns) {
    const auto size = static_cast<double>(turn.prompt_tokens());
    if (size == 0) continue;
    has_cached_tokens_ =
        has_cached_tokens_ || turn.call->tokens.cache_read + turn.call->tokens.cache_write > 0;
    double& slowest = cold_ns_a_token_[turn.call->model];
    if (size < least_size) continue;
    const double own = static_cast<double>(turn.call->marks->prefill_ns.value_or(0)) / size;
    slowest = std::max(slowest, own);
    fastest[turn.call->model] =
        std::min(fastest.try_emplace(turn.call->model, own).first->second, own);
    if (seems_cold(turn)) seen_cold.insert(turn.call->model);
  }
  // If no turn looks cold and all are about as fast, the cache was always warm: no estimate is
  // made.
  for (auto& [model, slowest] : cold_ns_a_token_) {
    if (!seen_cold.contains(model) && slowest < 3 * fastest[model]) slowest = 0;
  }
}

CacheUse CacheJudge::judge(const Turn& turn, const Turn* earlier) const {
  CacheUse use{.prompt_tokens = turn.prompt_tokens()};
  if (use.prompt_tokens == 0) return use;
  const std::optional<std::int64_t> prefill_ns = turn.call->marks->prefill_ns;
  const double cold = cold_ns_a_token_.at(turn.call->model);
  if (prefill_ns) use.prefill_ms = std::llround(static_cast<double>(*prefill_ns) / 1e6);
  if (turn.call->marks->reports_cache || (has_cached_tokens_ && !prefill_ns)) {
    use.cached_tokens = turn.call->tokens.cache_read;
  } else if (prefill_ns && cold > 0) {
    use.is_estimate = true;
    use.cached_tokens = std::max<std::int64_t>(
        0, use.prompt_tokens - std::llround(static_cast<double>(*prefill_ns) / cold));
  }
  if (!use.cached_tokens) return use;
  use.verdict = Verdict::first;
  const std::int64_t reusable =
      earlier != nullptr ? std::min(earlier->prompt_tokens(), use.prompt_tokens) : 0;
  if (reusable == 0) return use;
  // At most a quarter of the reusable tokens is a miss; at least three quarters is a hit.
  use.verdict = *use.cached_tokens * 4 <= reusable ? Verdict::miss : Verdict::partial;
  if (*use.cached_tokens * 4 >= reusable * 3) use.verdict = Verdict::hit;
  if (use.verdict != Verdict::hit) use.lost_tokens = reusable - *use.cached_tokens;
  return use;
}

std::vector<CacheUse> judge_cache(const Run& run, const std::vector<Turn>& turns) {
  // A model call has no number, and takes that of the event after it.
  std::vector<std::int64_t> seqs;
  seqs.reserve(run.events.size());
  std::int64_t numbered = run.events_before;
  for (const Event& event : run.events)
    seqs.push_back(event.kind == EventKind::model_call ? numbered + 1 : ++numbered);

  const CacheJudge judge(turns);
  std::vector<CacheUse> uses;
  uses.reserve(turns.size());
  for (std::size_t at = 0; at < turns.size(); ++at) {
    uses.push_back(judge.judge(turns[at], turn_before(turns, at)));
    uses.back().seq = std::min(numbered, seqs.at(turns[at].first));
  }
  return uses;
}

}  // namespace annals::profile
