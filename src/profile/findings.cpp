#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "profile/profile.hpp"

namespace annals::profile {
namespace {

constexpr std::size_t findings_listed = 4;
constexpr std::int64_t least_saved_tokens = 1000;

void add_cache_finding(const Profile& profile, std::vector<Finding>& findings) {
  Finding finding;
  std::int64_t misses = 0;
  for (const CacheUse& use : profile.cache) {
    if (use.lost_tokens == 0) continue;
    ++misses;
    finding.saves_tokens += use.lost_tokens;
    // The time saved is the lost tokens' share of the prefill.
    const std::int64_t evaluated =
        std::max<std::int64_t>(1, use.prompt_tokens - use.cached_tokens.value_or(0));
    finding.saves_ms += static_cast<std::int64_t>(static_cast<double>(use.prefill_ms.value_or(0)) *
                                                  static_cast<double>(use.lost_tokens) /
                                                  static_cast<double>(evaluated));
  }
  finding.text = fmt::format(
      "The prompt cache missed in {}. Keep the start of the prompt stable; `annals profile prefix` "
      "on a recording names the line.",
      counted(misses, "turn"));
  findings.push_back(std::move(finding));
}

void add_generation_findings(const Profile& profile, std::vector<Finding>& findings) {
  for (const auto& [scope, sum] : profile.by_scope) {
    if (scope == "main" || scope == "executor" || !sum.output_tokens) continue;
    findings.push_back(
        {fmt::format("{} generated {} in {}. Ask it for less, or give it a faster model.", scope,
                     counted(*sum.output_tokens, "token"), counted(sum.turns, "turn")),
         sum.duration_ms.value_or(0)});
  }
  if (const auto writes = profile.by_turn_type.find(TurnType::write);
      writes != profile.by_turn_type.end()) {
    findings.push_back(
        {fmt::format("Whole files were written in {}. Where a file exists, an edit is shorter.",
                     counted(writes->second.turns, "turn")),
         writes->second.duration_ms.value_or(0)});
  }
}

void add_tool_findings(const Work& work, std::vector<Finding>& findings) {
  // In the order of Activity.
  constexpr std::array advice{
      "Installs take time. Install before the run, or cache the packages.",
      "Builds take time. Build incrementally.",
      "Tests take time. `annals affected --run` runs only those that a change reaches.",
      "Probes take time. Keep the server running between them."};
  for (std::size_t at = 0; at < advice.size(); ++at)
    findings.push_back({advice.at(at), work.by_activity.at(at)});
}

}  // namespace

std::vector<Finding> findings_in(const Profile& profile) {
  const Work work = profile.time.work.value_or(Work());
  std::vector<Finding> findings;
  add_cache_finding(profile, findings);
  add_generation_findings(profile, findings);
  add_tool_findings(work, findings);
  findings.push_back(
      {"Models were loaded during the run. Keep them loaded, or use one for every role.",
       profile.time.provider.load_ns.value_or(0) / ns_a_ms});
  findings.push_back({.text = fmt::format(
                          "Long tool results were sent again in every turn. Clip them to {} bytes.",
                          with_commas(profile.growth.clip_bytes)),
                      .saves_tokens = profile.growth.saved_tokens.value_or(0)});

  // Time and tokens are ranked together by their shares of the run's own.
  std::int64_t prompt_tokens = 1;
  for (const CacheUse& use : profile.cache) prompt_tokens += use.prompt_tokens;
  const auto share_of = [&](const Finding& finding) {
    if (finding.saves_ms > 0)
      return static_cast<double>(finding.saves_ms) / static_cast<double>(work.total_ms() + 1);
    return finding.saves_tokens < least_saved_tokens
               ? 0
               : static_cast<double>(finding.saves_tokens) /
                     static_cast<double>(std::max(prompt_tokens, finding.saves_tokens));
  };
  // Less than 2% is not worth mentioning.
  std::erase_if(findings, [&](const Finding& finding) { return share_of(finding) < 0.02; });
  std::ranges::stable_sort(findings, std::greater(), share_of);
  findings.resize(std::min(findings.size(), findings_listed));
  return findings;
}

}  // namespace annals::profile
