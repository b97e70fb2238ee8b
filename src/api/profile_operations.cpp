#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "api/operation_rows.hpp"
#include "api/recording.hpp"
#include "api/web.hpp"
#include "base/text.hpp"
#include "history/redaction.hpp"
#include "profile/loading.hpp"

namespace annals::api {
namespace {

constexpr std::size_t log_problems_shown = 10;
constexpr Parameter runs_parameter{"run", Type::text, "RUN", "a session's id, or a log",
                                   Use::one_or_more};
constexpr Parameter markdown_parameter{"markdown", Type::flag, "", "print a summary in Markdown"};

profile::Run run_named(Context& context, const std::string& name, bool& has_caught_up) {
  const std::string path = context.caller().environment.expand_home(name);
  // Only a command line may name any file.
  if (context.caller().is_command_line &&
      (exists(path) || contains(name, "/") || contains(name, ".json"))) {
    std::vector<std::string> problems;
    profile::Run run = profile::logged_run(path, context.config(), problems);
    for (std::size_t at = 0; at < std::min(problems.size(), log_problems_shown); ++at)
      context.caller().warn(problems[at]);
    return run;
  }
  if (!std::exchange(has_caught_up, true)) context.catch_up();
  const db::Transaction snapshot = context.store().db().snapshot();
  return profile::stored_run(
      context.store(), history::find_session(context.store(), context.scope(), name),
      context.caller().is_confined ? context.scope() : history::Scope::everything());
}

std::vector<profile::Profile> profiles_of(Context& context, const std::vector<std::string>& names,
                                          std::int64_t clip_bytes = profile::usual_clip_bytes) {
  if (std::set(names.begin(), names.end()).size() < names.size())
    context.caller().warn("a run is named twice, and counts twice");
  bool has_caught_up = false;
  std::vector<profile::Profile> profiles;
  profiles.reserve(names.size());
  for (const std::string& name : names)
    profiles.push_back(profile::profile_of(run_named(context, name, has_caught_up), clip_bytes));
  return profiles;
}

constexpr auto profile_parameters = std::to_array<Parameter>({
    runs_parameter,
    {"target", Type::duration, "TIME",
     "say whether the output could be generated in this time, as 15m"},
    {"clip", Type::count, "BYTES",
     "say what clipping tool results to this would save (default 4000)"},
    {"brief", Type::flag, "", "only the totals and the findings"},
    markdown_parameter,
    html_parameter,
    {"out", Type::text, "FILE", "with --html, write the page to this file"},
});

Result run_prefix(Context& context, const Arguments& arguments);

Result run_profile(Context& context, const Arguments& arguments) {
  arguments.require_not_both("markdown", "html");
  if (arguments.has("out") && !arguments.has("html"))
    throw Error(ErrorCode::usage, "--out goes with --html");
  arguments.require_not_both("markdown", "json");
  const std::optional<std::int64_t> target_ms = arguments.duration_ms("target");
  if (target_ms == 0) throw Error(ErrorCode::usage, "--target must be longer than no time");
  if (arguments.list("run").size() > 1 && !target_ms)
    throw Error(ErrorCode::usage, "several runs go only with --target",
                "annals profile compare A --vs B compares runs");
  std::vector<profile::Profile> profiles = profiles_of(
      context, arguments.list("run"), arguments.count("clip").value_or(profile::usual_clip_bytes));
  ProfileAnswer answer{.is_brief = arguments.has("brief"),
                       .wants_markdown = arguments.has("markdown")};
  if (target_ms) answer.floor = profile::floor_of(profiles, *target_ms);
  answer.profile = std::move(profiles.front());
  if (arguments.has("html"))
    return share(
        context, arguments,
        {{"profile", std::move(answer)}, {"profile/prefix", run_prefix(context, arguments)}});
  return answer;
}

constexpr auto prefix_parameters = std::to_array<Parameter>(
    {{"run", Type::text, "RUN", "a recording's id; for the cache alone, any session or log",
      Use::required},
     markdown_parameter});

Result run_prefix(Context& context, const Arguments& arguments) {
  bool has_caught_up = false;
  const profile::Run run = run_named(context, arguments.text("run"), has_caught_up);
  return PrefixAnswer{run.session.id, profile::families_of(run), arguments.has("markdown")};
}

constexpr auto compare_parameters = std::to_array<Parameter>({
    runs_parameter,
    {"vs", Type::text, "RUN...", "the other side's runs", Use::list},
    {"varying", Type::text, "SETTING",
     "the one thing meant to differ: model, prompt_layout, a label, ..."},
    markdown_parameter,
});

Result run_compare(Context& context, const Arguments& arguments) {
  if (!arguments.has("vs")) throw Error(ErrorCode::usage, "--vs is missing");
  return ComparisonAnswer{profile::compare({profiles_of(context, arguments.list("run")),
                                            profiles_of(context, arguments.list("vs"))},
                                           arguments.text("varying")),
                          arguments.has("markdown")};
}

constexpr auto gate_parameters = std::to_array<Parameter>({
    runs_parameter,
    {"min-completed", Type::count, "N", "runs that must have completed (default: all)"},
    {"of", Type::count, "N", "runs that there must be (default: those named)"},
});

Result run_gate(Context& context, const Arguments& arguments) {
  const std::int64_t given = std::ssize(arguments.list("run"));
  const std::int64_t expected = arguments.count("of").value_or(given);
  const std::int64_t needed = arguments.count("min-completed").value_or(expected);
  if (given > expected)
    throw Error(ErrorCode::usage,
                fmt::format("{} are named, but --of says {}", counted(given, "run"), expected));
  return profile::gate(profiles_of(context, arguments.list("run")), needed, expected);
}

constexpr auto record_parameters = std::to_array<Parameter>({
    {"upstream", Type::text, "URL",
     "the model server: Ollama, llama.cpp, OpenAI-style or Anthropic"},
    {"port", Type::count, "N", "listen on this port of 127.0.0.1 (default: a free one)"},
    {"label", Type::text, "KEY=VALUE", "a setting of this run, for profile compare",
     Use::repeatable},
    {"clip-tool-results", Type::count, "BYTES", "cut each tool result to this on the way out"},
});

}  // namespace

profile::Recording recording_for(Context& context, const Arguments& arguments) {
  profile::Recording recording{
      context.store_folder(),
      context.config(),
      {.host = "record", .id = random_hex(8), .cwd = context.folder(), .created = now()},
      {},
      history::redactor_for(context.config(), context.root()),
      context.caller().warn};
  for (const std::string& label : arguments.list("label")) {
    const std::size_t equals = label.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw Error(ErrorCode::usage, fmt::format("--label takes KEY=VALUE, not \"{}\"", label));
    recording.settings.emplace_back(valid_utf8(label.substr(0, equals)),
                                    valid_utf8(label.substr(equals + 1)));
  }
  std::array<char, 256> machine{};
  gethostname(machine.data(), machine.size() - 1);
  recording.settings.emplace_back("machine", machine.data());
  recording.settings.emplace_back("clip_tool_results", arguments.text("clip-tool-results"));
  return recording;
}

constinit const Operation profile_operation{
    .name = "profile",
    .summary = "Show where a run's time and tokens went",
    .examples =
        "profile 89a489d2\nprofile .anvil/runs/42/events.jsonl --markdown\nprofile 89a489d2 "
        "89a489d2 --target 15m",
    .parameters = profile_parameters,
    .frontends = Frontends::all,
    .run = run_profile};

constinit const Operation profile_prefix_operation{.name = "profile prefix",
                                                   .summary = "Show why the prompt cache missed",
                                                   .examples = "profile prefix 89a489d2",
                                                   .parameters = prefix_parameters,
                                                   .frontends = Frontends::all,
                                                   .run = run_prefix};

constinit const Operation profile_compare_operation{
    .name = "profile compare",
    .summary = "Compare two sets of runs, and say what else differs",
    .examples = "profile compare a1 a2 --vs b1 b2 --varying prompt_layout",
    .parameters = compare_parameters,
    .frontends = Frontends::all,
    .run = run_compare};

constinit const Operation profile_gate_operation{
    .name = "profile gate",
    .summary = "Fail unless enough runs completed",
    .examples = "profile gate .anvil/runs/* --min-completed 3 --of 5",
    .parameters = gate_parameters,
    .frontends = Frontends::all,
    .run = run_gate};

constinit const Operation record_operation{
    .name = "record",
    .summary = "Record an agent's requests through a proxy on this machine",
    .examples =
        "record --upstream http://127.0.0.1:11434 --port 11435\nrecord --upstream "
        "https://api.anthropic.com --label layout=stable",
    .parameters = record_parameters,
    .is_local = true};

}  // namespace annals::api
