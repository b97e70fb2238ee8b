// `annals profile`: where one run's time and tokens went, or those of a period.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/page/share.hpp"
#include "ops/profile/period.hpp"
#include "ops/profile/prefix.hpp"
#include "ops/profile/report.hpp"
#include "ops/profile/runs.hpp"
#include "ops/profile/work.hpp"

namespace annals::ops {
namespace {

using profile::duration_text;

struct ProfileArguments : SessionFilterArguments {
  std::vector<std::string> run;
  std::optional<Duration> target;
  std::optional<std::int64_t> clip;
  bool brief = false;
  bool markdown = false;
  bool html = false;
  std::optional<std::string> out;
};

constexpr auto profile_parameters = parameters_of<ProfileArguments>(
    positional<&ProfileArguments::run>("run", "RUN", "a session's id, or a log", Use::any_number),
    option<&ProfileArguments::since>("since", "TIME", "in place of a run, all since then: 7d"),
    until_parameter, host_parameter,
    option<&ProfileArguments::target>(
        "target", "TIME", "say whether the output could be generated in this time, as 15m"),
    option<&ProfileArguments::clip>(
        "clip", "BYTES", "say what clipping tool results to this would save (default 4000)"),
    flag<&ProfileArguments::brief>("brief", "only the totals, the slowest calls and the findings"),
    markdown_parameter<&ProfileArguments::markdown>, html_parameter<&ProfileArguments::html>,
    option<&ProfileArguments::out>("out", "FILE", "with --html, write the page to this file"));

struct ProfileAnswer {
  profile::Profile profile;
  std::optional<profile::Floor> floor;
  bool is_brief = false;
  bool wants_markdown = false;

  static constexpr bool stays_whole = true;
};

Json rounded_or_null(std::optional<double> number) {
  return number ? Json(std::round(*number * 100) / 100) : Json();
}

Json ms_of(std::optional<std::int64_t> ns) {
  return ns ? Json(std::llround(static_cast<double>(*ns) / 1e6)) : Json();
}

Json time_split_json(const profile::TimeSplit& time) {
  Json json{{"wall_ms", or_null(time.wall_ms())}};
  json.update(work_json(time.work));
  Json phases = Json::object();
  for (const auto& [name, work] : time.phases) phases[name] = work_json(work);
  json.update({{"idle_ms", or_null(time.idle_ms)},
               {"estimated", time.is_estimate},
               {"prefill_ms", ms_of(time.provider.prefill_ns)},
               {"generation_ms", ms_of(time.provider.generation_ns)},
               {"load_ms", ms_of(time.provider.load_ns)},
               {"by_phase", phases}});
  return json;
}

Json generation_json(const profile::Generation& sum) {
  return {{"output_tokens", or_null(sum.output_tokens)},
          {"duration_ms", or_null(sum.duration_ms)},
          {"turns", sum.turns},
          {"write_bytes", sum.bytes_written},
          {"edit_bytes", sum.bytes_edited}};
}

Json growth_json(const profile::Growth& growth) {
  Json largest = Json::array();
  for (const auto& [seq, call, bytes, resent, saved] : growth.largest)
    largest.push_back({{"seq", seq},
                       {"call", stored(call)},
                       {"bytes", bytes},
                       {"resent_tokens", resent},
                       {"saved_tokens", saved}});
  return {
      {"estimated", true},
      {"first_prompt_tokens", growth.is_from_usage ? Json(growth.first_prompt_tokens) : Json()},
      {"largest_prompt_tokens", growth.is_from_usage ? Json(growth.largest_prompt_tokens) : Json()},
      {"growth_tokens",
       {{"tool_results", growth.tool_results},
        {"model_text", growth.model_text},
        {"prompts", growth.prompts}}},
      {"resent_tokens", or_null(growth.resent_tokens)},
      {"clip_bytes", growth.clip_bytes},
      {"saved_tokens", or_null(growth.saved_tokens)},
      {"largest_results", largest}};
}

Json to_json(const ProfileAnswer& answer) {
  const profile::Profile& profile = answer.profile;
  Json generation = generation_json(profile.generation);
  generation.update({{"by_scope", Json::object()}, {"by_turn_type", Json::object()}});
  for (const auto& [scope, sum] : profile.by_scope)
    generation["by_scope"][scope] = generation_json(sum);
  for (const auto& [type, sum] : profile.by_turn_type)
    generation["by_turn_type"][std::string(name_of(type))] = generation_json(sum);
  Json json{{"session", profile.session.id},
            {"host", profile.session.host},
            {"status", name_of(profile.ending.status)},
            {"failure", or_null(profile.ending.failure)},
            {"cost", run_cost_json(profile.spending)},
            {"time", time_split_json(profile.time)},
            {"slowest_calls", json_array(profile.slowest, slow_call_json)},
            {"generation", generation},
            {"history", growth_json(profile.growth)},
            {"cache", Json::array()},
            {"findings", Json::array()}};
  Json& timeline = json["timeline"] = Json::array();
  for (const auto& [provider_ms, tools_ms, idle_ms] : profile.time.timeline)
    timeline.push_back(
        {{"provider_ms", provider_ms}, {"tools_ms", tools_ms}, {"idle_ms", idle_ms}});
  Json& cache = json["cache"];
  for (const profile::CacheUse& use : profile.cache) cache.push_back(cache_json(use));
  for (const auto& [text, ms, tokens] : profile.findings)
    json["findings"].push_back({{"text", text},
                                {"saves_ms", ms > 0 ? Json(ms) : Json()},
                                {"saves_tokens", tokens > 0 ? Json(tokens) : Json()}});
  if (const auto& floor = answer.floor) {
    json["floor"] = {
        {"target_ms", floor->target_ms},
        {"floor_ms", or_null(floor->floor_ms())},
        {"reachable", floor->floor_ms() ? Json(floor->floor_ms() <= floor->target_ms) : Json()},
        {"output_tokens", rounded_or_null(floor->output_tokens)},
        {"tokens_per_second", rounded_or_null(floor->tokens_a_second)},
        {"needed_tokens_per_second", rounded_or_null(floor->speed_needed())},
        {"runs", floor->runs},
        {"completed", floor->is_of_completed_runs},
        {"estimated", floor->is_estimate}};
  }
  return json;
}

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
        {fmt::format("· {}", name), duration_text(ns / ns_a_ms), "", bar(ns / ns_a_ms, whole)});
  }
  if (!inner.empty()) shares.back() += " [" + join(inner, " · ") + "]";
  for (std::size_t at = 0; at < work.by_activity.size(); ++at)
    add(activity_label(at), work.by_activity.at(at));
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

void add_slowest_calls(const std::vector<profile::SlowCall>& slowest, Report& report) {
  if (slowest.empty()) return;
  Report::Rows rows{{"EVENT", "TIME", "CALL"}};
  for (const profile::SlowCall& slow : slowest)
    rows.push_back({fmt::format("#{}", slow.seq), duration_text(slow.ms), slow.call});
  report.heading("The slowest calls");
  report.rows(rows, "rrl");
  report.line(permission_caveat);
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
  report.heading("Shortest possible time");
  const std::optional<std::int64_t> floor_ms = floor.floor_ms();
  if (!floor_ms) {
    report.line("Unknown: the log must give both the output tokens and the time that they took.");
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

TextOutput to_text(const ProfileAnswer& answer, const Style& style) {
  const profile::Profile& profile = answer.profile;
  Report report(style, answer.wants_markdown);
  report.heading(fmt::format(
      "{} ({}): {}{}", profile.session.id, profile.session.host, name_of(profile.ending.status),
      profile.ending.status == profile::Status::failed ? ", " + profile.ending.failure : ""));
  report.line(
      fmt::format("{}, with {} output tokens. {}", counted(profile.generation.turns, "turn"),
                  count_or_unknown(profile.generation.output_tokens), cache_line(profile.cache)));
  report.line(cost_sentence(profile.spending));
  add_time(profile.time, answer.is_brief, report);
  add_slowest_calls(profile.slowest, report);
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
  return report.output();
}

SharedPage share_profile(Context& context, const ProfileArguments& arguments,
                         const ProfileAnswer& answer) {
  Json answers;
  answers["profile"] = to_json(answer);
  answers["profile/prefix"] = to_json(prefix_of_run(context, arguments.run.front()));
  return share_page(context, arguments.out,
                    {.answers = std::move(answers), .folder = answer.profile.session.cwd});
}

Result run_period_profile(Context& context, const ProfileArguments& arguments) {
  if (!arguments.since.is_given() && !arguments.until.is_given())
    throw Error(ErrorCode::usage, "RUN is missing",
                "name a session, or look across sessions with annals profile --since 7d");
  if (arguments.target || arguments.clip || arguments.html)
    throw Error(ErrorCode::usage, "--target, --clip and --html go with a run, not with a period");
  PeriodAnswer answer = profile_of_period(context, arguments);
  answer.is_brief = arguments.brief;
  answer.wants_markdown = arguments.markdown;
  return answer;
}

Result run_profile(Context& context, const ProfileArguments& arguments) {
  if (arguments.markdown && arguments.html) throw conflicting_flags("markdown", "html");
  if (arguments.out && !arguments.html) throw Error(ErrorCode::usage, "--out goes with --html");
  if (arguments.markdown && context.caller.options().json)
    throw conflicting_flags("markdown", "json");
  if (arguments.run.empty()) return run_period_profile(context, arguments);
  if (arguments.since.is_given() || arguments.until.is_given() || !arguments.host.empty())
    throw Error(ErrorCode::usage, "--since, --until and --host choose sessions in place of RUN");
  if (arguments.target && arguments.target->ms == 0)
    throw Error(ErrorCode::usage, "--target must be more than zero");
  if (arguments.run.size() > 1 && !arguments.target)
    throw Error(ErrorCode::usage, "several runs go only with --target",
                "annals profile compare A --vs B compares runs");
  std::vector<profile::Profile> profiles =
      profiles_of(context, arguments.run, arguments.clip.value_or(profile::usual_clip_bytes));
  ProfileAnswer answer{.is_brief = arguments.brief, .wants_markdown = arguments.markdown};
  if (arguments.target) answer.floor = profile::floor_of(profiles, arguments.target->ms);
  // The other runs only add to the floor's medians.
  answer.profile = std::move(profiles.front());
  if (arguments.html) return share_profile(context, arguments, answer);
  return answer;
}

constexpr std::array profile_tools{
    McpTool{.name = "profile",
            .description = "Where a session's time and money went, and what would save the most.",
            .parameters = "run since target workspace",
            .fixed_flag = "brief",
            .position = 80}};

}  // namespace

extern constinit const Operation profile_operation{
    .name = "profile",
    .summary = "Show where the time and money of a run or a period went",
    .examples =
        "profile 89a489d2\nprofile 89a489d2 --target 15m\n"
        "profile .anvil/runs/42/events.jsonl --markdown\n"
        "profile --since 7d\nprofile --since 30d --markdown",
    .frontends = Frontends::all,
    .handler = handler<run_profile, profile_parameters>,
    .tools = profile_tools,
};

}  // namespace annals::ops
