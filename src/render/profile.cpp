// One run's profile.
#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "render/render.hpp"
#include "render/report.hpp"

namespace annals::render {
namespace {

using profile::duration_text;

std::string duration_or_unknown(std::optional<std::int64_t> ms) {
  return ms ? duration_text(*ms) : "unknown";
}

std::string count_or_unknown(std::optional<std::int64_t> count) {
  return count ? with_commas(*count) : "unknown";
}

std::vector<std::pair<const char*, std::int64_t>> provider_parts(
    const profile::ProviderSplit& split) {
  std::vector<std::pair<const char*, std::int64_t>> parts;
  for (const auto& [name, ns] : {std::pair("prefill", split.prefill_ns),
                                 {"generation", split.generation_ns},
                                 {"load", split.load_ns}}) {
    if (ns) parts.emplace_back(name, *ns);
  }
  return parts;
}

void add_time(const profile::TimeSplit& time, bool is_brief, Report& report) {
  if (!time.work) {
    report.line("Time: unknown, as this log does not time its events.");
    return;
  }
  const profile::Work& work = *time.work;
  const std::int64_t whole = time.wall_ms().value_or(work.total_ms());
  Report::Rows rows{{"", "TIME", "SHARE", ""}};
  std::vector<std::string> shares;
  const auto add = [&](std::string_view name, std::int64_t ms) {
    rows.push_back({std::string(name), duration_text(ms), percent(ms, whole), bar(ms, whole)});
    shares.push_back(fmt::format("{} {}", name, percent(ms, whole)));
  };
  add("provider", work.provider_ms);
  std::vector<std::string> inner;
  for (const auto& [name, ns] : provider_parts(time.provider)) {
    inner.push_back(fmt::format("{} {}", name, percent(ns, time.provider.whole_ns)));
    rows.push_back(
        {fmt::format("· {}", name), duration_text(ns / 1'000'000), "", bar(ns / 1'000'000, whole)});
  }
  if (!inner.empty()) shares.back() += " [" + join(inner, " · ") + "]";
  for (std::size_t at = 0; at < work.by_activity.size(); ++at)
    add(at + 1 < work.by_activity.size() ? activity_names.at(at) : "other tools",
        work.by_activity.at(at));
  if (time.idle_ms) add("idle", *time.idle_ms);
  report.line(fmt::format("{} · total {}", join(shares, " · "), duration_text(whole)));
  if (!time.idle_ms)
    report.line("Wall time and idle time are unknown: this log has durations, but no clock.");
  if (time.is_estimate)
    report.line("The provider's time is an estimate, from the gaps between events.");
  if (is_brief) return;
  report.heading("Time");
  report.rows(rows, "lrrl");
  if (time.phases.empty()) return;
  Report::Rows phases{
      {"PHASE", "TOTAL", "PROVIDER", "INSTALLS", "BUILDS", "TESTS", "PROBES", "OTHER"}};
  for (const auto& [name, own] : time.phases) {
    phases.push_back({name, duration_text(own.total_ms()), duration_text(own.provider_ms)});
    for (const std::int64_t ms : own.by_activity) phases.back().push_back(duration_text(ms));
  }
  report.heading("Phases");
  report.rows(phases, "lrrrrrrr");
}

void add_generation(const profile::Profile& profile, Report& report) {
  const auto row = [&](std::string_view name,
                       const profile::Generation& sum) -> std::vector<std::string> {
    return {std::string(name),
            count_or_unknown(sum.output_tokens),
            duration_or_unknown(sum.duration_ms),
            with_commas(sum.turns),
            with_commas(sum.bytes_written),
            with_commas(sum.bytes_edited),
            bar(sum.output_tokens.value_or(0), profile.generation.output_tokens.value_or(0))};
  };
  Report::Rows scopes{{"", "TOKENS", "TIME", "TURNS", "BYTES WRITTEN", "EDITED", ""}};
  Report::Rows types = scopes;
  for (const auto& [scope, sum] : profile.by_scope) scopes.push_back(row(scope, sum));
  for (const auto& [type, sum] : profile.by_turn_type) types.push_back(row(name_of(type), sum));
  report.heading("Generation, by scope");
  report.rows(scopes, "lrrrrrl");
  report.heading("Generation, by type of turn");
  report.rows(types, "lrrrrrl");
}

void add_growth(const profile::Growth& growth, Report& report) {
  report.heading("History size, estimated");
  if (growth.is_from_usage)
    report.line(fmt::format("The prompt went from {} to at most {}.",
                            with_commas(growth.first_prompt_tokens),
                            counted(growth.largest_prompt_tokens, "token")));
  Report::Rows causes{{"GROWTH FROM", "TOKENS", ""}};
  for (const auto& [name, tokens] : {std::pair("tool results", growth.tool_results),
                                     {"model text", growth.model_text},
                                     {"prompts and feedback", growth.prompts}})
    causes.push_back({name, with_commas(tokens),
                      bar(tokens, growth.tool_results + growth.model_text + growth.prompts)});
  report.rows(causes, "lrl");
  if (growth.largest.empty()) return;
  report.heading("The largest tool results");
  Report::Rows results{{"EVENT", "BYTES", "TOKENS RESENT", "SAVED IF CLIPPED", "CALL"}};
  for (const auto& [seq, call, bytes, resent, saved] : growth.largest)
    results.push_back({fmt::format("#{}", seq), with_commas(bytes), with_commas(resent),
                       with_commas(saved), call});
  report.rows(results, "rrrrl");
  report.line(
      fmt::format("All results were resent as {} tokens; clipping each to {} would have saved {}.",
                  count_or_unknown(growth.resent_tokens), counted(growth.clip_bytes, "byte"),
                  count_or_unknown(growth.saved_tokens)));
}

std::string cache_line(const std::vector<profile::CacheUse>& uses) {
  const auto count = [&](profile::Verdict verdict) {
    return std::ranges::count(uses, verdict, &profile::CacheUse::verdict);
  };
  using enum profile::Verdict;
  if (count(hit) + count(partial) + count(miss) == 0) return "Prompt cache: unknown.";
  return fmt::format(
      "Prompt cache: {} hit, {} partial, {} missed{}.", count(hit), count(partial), count(miss),
      std::ranges::any_of(uses, &profile::CacheUse::is_estimate) ? ", estimated from prefill times"
                                                                 : "");
}

void add_floor(const profile::Floor& floor, Report& report) {
  report.heading("Floor");
  const std::optional<std::int64_t> floor_ms = floor.floor_ms();
  if (!floor_ms) {
    report.line("Unknown: it takes both output tokens and their time.");
    return;
  }
  report.line(fmt::format("{}{} at {}{:.1f} a second cannot take less than {}.",
                          counted(std::llround(floor.output_tokens.value_or(0)), "token"),
                          floor.runs > 1 ? fmt::format(", the median of {} runs,", floor.runs) : "",
                          floor.is_estimate ? "an estimated " : "",
                          floor.tokens_a_second.value_or(0), duration_text(*floor_ms)));
  report.line(fmt::format("A target of {} {}: it needs {:.1f} tokens a second.",
                          duration_text(floor.target_ms),
                          *floor_ms <= floor.target_ms ? "is within reach" : "cannot be reached",
                          floor.speed_needed().value_or(0)));
  if (!floor.is_of_completed_runs)
    report.line("No run completed, so a whole one would take longer.");
}

}  // namespace

Page page_of(const api::ProfileAnswer& answer, const Style& style) {
  const profile::Profile& profile = answer.profile;
  Report report(style, answer.wants_markdown);
  report.heading(fmt::format(
      "{} ({}): {}{}", profile.session.id, profile.session.host, name_of(profile.ending.status),
      profile.ending.status == profile::Status::failed ? ", " + profile.ending.failure : ""));
  report.line(
      fmt::format("{}, with {} output tokens. {}", counted(profile.generation.turns, "turn"),
                  count_or_unknown(profile.generation.output_tokens), cache_line(profile.cache)));
  add_time(profile.time, answer.is_brief, report);
  if (!answer.is_brief) {
    add_generation(profile, report);
    add_growth(profile.growth, report);
  }
  if (answer.floor) add_floor(*answer.floor, report);
  report.heading("What would save the most");
  for (const auto& [text, ms, tokens] : profile.findings)
    report.item(
        fmt::format("Up to {}: {}", ms > 0 ? duration_text(ms) : counted(tokens, "token"), text));
  if (profile.findings.empty()) report.line("Nothing stands out.");
  return report.page();
}

}  // namespace annals::render
