// Whether the provider reused the work that it had done on earlier prompts.
#pragma once

#include <map>

#include "profile/run.hpp"

namespace annals::profile {

enum class Verdict : std::uint8_t { unknown, first, hit, partial, miss };

[[nodiscard]] std::string_view name_of(Verdict verdict);

struct CacheUse {
  Verdict verdict = Verdict::unknown;
  bool is_estimate = false;  // From the time of the prefill, not from a count of cached tokens.
  std::int64_t prompt_tokens = 0;
  std::optional<std::int64_t> cached_tokens;
  std::optional<std::int64_t> prefill_ms;
  std::int64_t lost_tokens = 0;  // Of the earlier prompt, that were read anew.
  std::int64_t seq = 0;          // Of its turn's first event, in a whole run's list.
};

// Judges a turn against an earlier one, whose prompt it could have reused.
class CacheJudge {
 public:
  explicit CacheJudge(const std::vector<Turn>& turns);
  [[nodiscard]] CacheUse judge(const Turn& turn, const Turn* earlier) const;

 private:
  bool has_cached_tokens_ = false;
  std::map<std::string, double> cold_ns_a_token_;  // By model: the slowest prefill.
};

[[nodiscard]] std::vector<CacheUse> judge_cache(const Run& run, const std::vector<Turn>& turns);

}  // namespace annals::profile
