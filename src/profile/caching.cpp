#include "profile/caching.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace annals::profile {

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"unknown", "first", "hit", "partial", "miss"};
  return names.at(static_cast<std::size_t>(verdict));
}

CacheJudge::CacheJudge(const std::vector<Turn>& turns) {
  std::vector<double> sizes;
  for (const Turn& turn : turns) {
    if (turn.prompt_tokens() > 0) sizes.push_back(static_cast<double>(turn.prompt_tokens()));
  }
  if (sizes.empty()) return;
  // A short prompt's time is mostly overhead.
  const double least_size = median_of(sizes) / 4;
  for (const Turn& turn : turns) {
    const auto size = static_cast<double>(turn.prompt_tokens());
    if (size == 0) continue;
    has_cached_tokens_ =
        has_cached_tokens_ || turn.call->tokens.cache_read + turn.call->tokens.cache_write > 0;
    double& slowest = cold_ns_a_token_[turn.call->model];
    if (size >= least_size)
      slowest = std::max(
          slowest, static_cast<double>(turn.call->marked_number("prefill_ns").value_or(0)) / size);
  }
}

CacheUse CacheJudge::judge(const Turn& turn, const Turn* earlier) const {
  CacheUse use{.prompt_tokens = turn.prompt_tokens()};
  if (use.prompt_tokens == 0) return use;
  const std::optional<std::int64_t> prefill_ns = turn.call->marked_number("prefill_ns");
  const double cold = cold_ns_a_token_.at(turn.call->model);
  if (prefill_ns) use.prefill_ms = std::llround(static_cast<double>(*prefill_ns) / 1e6);
  if (!turn.call->marked("reports_cache").empty() || (has_cached_tokens_ && !prefill_ns)) {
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
  use.verdict = *use.cached_tokens * 4 <= reusable ? Verdict::miss : Verdict::partial;
  if (*use.cached_tokens * 4 >= reusable * 3) use.verdict = Verdict::hit;
  if (use.verdict != Verdict::hit) use.lost_tokens = reusable - *use.cached_tokens;
  return use;
}

std::vector<CacheUse> judge_cache(const Run& run, const std::vector<Turn>& turns) {
  const CacheJudge judge(turns);
  std::map<std::string, const Turn*> latest;
  std::vector<CacheUse> uses;
  for (const Turn& turn : turns) {
    const std::string model = turn.call != nullptr ? turn.call->model : "";
    // A change of scope alone may keep the conversation.
    const Turn* earlier = latest.contains(model + "\n" + turn.scope)
                              ? latest[model + "\n" + turn.scope]
                              : latest[model];
    uses.push_back(judge.judge(turn, earlier));
    if (turn.prompt_tokens() > 0) latest[model] = latest[model + "\n" + turn.scope] = &turn;
    if (run.events[turn.last].kind == logs::EventKind::compaction) latest.clear();
  }
  return uses;
}

}  // namespace annals::profile
