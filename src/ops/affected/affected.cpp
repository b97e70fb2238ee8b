// `annals affected`: the tests that a change can reach, with the reasons.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/run/run.hpp"
#include "ops/context/caller.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t max_plan_bytes = std::int64_t{256} << 20;
constexpr std::size_t notes_shown = 8;

struct AffectedArguments {
  std::optional<std::string> base;
  std::vector<std::string> changed;
  bool types = false;
  bool paths = false;
  bool null = false;
  bool run = false;
  bool shadow = false;
  bool record = false;
  std::optional<std::string> record_file;
  bool source_only = false;
  std::optional<std::string> plan;
  bool native = false;
  bool stats = false;
};

constexpr auto affected_parameters = parameters_of<AffectedArguments>(
    option<&AffectedArguments::base>("base", "REV",
                                     "all changes since you branched from REV (default: HEAD)"),
    option<&AffectedArguments::changed>(
        "changed", "FILE", "take these files as the change, not what git says", Use::list),
    flag<&AffectedArguments::types>("types", "also follow imports of types"),
    flag<&AffectedArguments::paths>("paths", "print only the tests' paths, one a line"),
    flag<&AffectedArguments::null>("null", "as --paths, with NUL after each, for xargs -0"),
    flag<&AffectedArguments::run>("run", "run those tests, and exit as the runner does"),
    flag<&AffectedArguments::shadow>(
        "shadow", "run the project's whole test command, and report what the plan missed"),
    flag<&AffectedArguments::record>("record",
                                     "run all tests, and record what each uses, for later plans"),
    option<&AffectedArguments::record_file>("record-file", "FILE",
                                            "keep the record there, not in the store"),
    flag<&AffectedArguments::source_only>(
        "no-record", "plan from the source alone, and leave the record as it is"),
    option<&AffectedArguments::plan>(
        "plan", "FILE", "fail if the code has changed since this plan was saved with --json"),
    flag<&AffectedArguments::native>("native",
                                     "ask the runner for its settings, which runs project code"),
    flag<&AffectedArguments::stats>(
        "stats", "say how many files were read, and how many came from the cache"));

struct AffectedAnswer {
  impact::Plan plan;
  std::string fingerprint;
  std::string caller_folder;     // From the top of the repository.
  std::optional<char> path_end;  // Where only paths are wanted.
  std::optional<impact::CacheCounts> stats;
  std::optional<impact::RunReport> run;
  bool is_shadow = false;
  bool is_recording = false;
  bool has_record = false;

  static constexpr bool is_fenced = false;
  [[nodiscard]] int exit_status() const { return run ? run->status : 0; }
};

// The files of --changed, from the top of the repository.
std::vector<std::string> named_changes(Context& context, const AffectedArguments& arguments,
                                       const std::string& top) {
  std::vector<std::string> paths;
  for (const std::string& name : arguments.changed) {
    const std::string path = context.caller.project_file(name, top);
    if (name.empty() || !is_within(path, top))
      throw Error(ErrorCode::bad_input, fmt::format("\"{}\" is not a file in {}", name, top),
                  "--changed takes a path in this repository");
    paths.push_back(impact::joined("", path.substr(top.size())));
  }
  return paths;
}

void require_same_tree(std::string_view planned, std::string_view found) {
  if (planned != found)
    throw Error(ErrorCode::conflict,
                "the files have changed since the plan was made; no test was run",
                "make the plan again");
}

std::string fingerprint_in(const std::string& path) {
  json::Parser parser;
  const json::Value fingerprint =
      parser.parse(without_bom(read_file(path, max_plan_bytes))).root["fingerprint"];
  if (!fingerprint.is_text())
    throw Error(ErrorCode::bad_input, path + " is not a plan in UTF-8",
                "make one: annals affected --json > plan.json");
  return std::string(fingerprint.text());
}

// Code that no known test covers needs the user's command: without it, a pass would prove nothing.
std::vector<std::string> required_command(const impact::Plan& plan,
                                          const ImpactSettings& settings) {
  std::vector<std::string> command = impact::command_for_unjudged(plan, settings);
  if (plan.unjudged.empty() || !command.empty()) return command;
  throw Error(ErrorCode::refused, impact::describe_unjudged(plan) + "; no test was run",
              R"(in annals.toml, name what tests it: [impact] command = ["make", "test"]. )"
              "Or set impact.tests and impact.runner for JavaScript or Python, impact.inputs for "
              "a file that a test uses, or impact.ignore for one that needs no test");
}

void require_allowed_flags(const Caller& caller, const AffectedArguments& arguments) {
  if (arguments.run && arguments.shadow) throw conflicting_flags("run", "shadow");
  if (arguments.record && arguments.run) throw conflicting_flags("record", "run");
  if (arguments.record && arguments.shadow) throw conflicting_flags("record", "shadow");
  if (arguments.record && arguments.source_only) throw conflicting_flags("record", "no-record");
  if (arguments.base && !arguments.changed.empty()) throw conflicting_flags("base", "changed");
  const bool runs_code = arguments.run || arguments.shadow || arguments.record || arguments.native;
  if (!caller.client().is_command_line && (runs_code || arguments.plan || arguments.record_file))
    throw Error(ErrorCode::refused, "only a command line can run a project's code");
  if (caller.options().demo && runs_code)
    throw Error(ErrorCode::usage, "the demo's code cannot be run",
                "run annals affected in a project");
}

// A record that cannot be used only widens the plan.
std::optional<impact::Record> record_at(Caller& caller, const AffectedArguments& arguments,
                                        const std::string& path) {
  if (arguments.source_only) return std::nullopt;
  try {
    std::optional<impact::Record> record = impact::load_record(path);
    if (arguments.record) return std::nullopt;
    if (!record && arguments.record_file)
      caller.warn("there is no record at " + path + ", so tests are chosen from the source alone");
    return record;
  } catch (const Error& error) {
    // It may be any file of the user's, named by mistake.
    if (arguments.record && arguments.record_file && !impact::is_record_or_empty(path))
      throw Error(ErrorCode::refused, path + " is not a test record, and is left as it is",
                  "name another file");
    if (!arguments.record)
      caller.warn(fmt::format(
          "{}, so tests are chosen from the source alone; --record makes a new one", error.what()));
    return std::nullopt;
  }
}

impact::Extent extent_of(const AffectedArguments& arguments) {
  if (arguments.shadow) return impact::Extent::shadow;
  return arguments.record ? impact::Extent::all : impact::Extent::selected;
}

impact::TreeRequest tree_request(Context& context, const AffectedArguments& arguments) {
  impact::TreeRequest wanted{.top = context.caller.worktree().top,
                             .base = arguments.base.value_or(""),
                             .environment = context.caller.client().environment};
  if (arguments.base && wanted.base.empty())
    throw Error(ErrorCode::usage, "--base needs a commit or a branch");
  // The demo's code has no repository to ask for a change.
  if (context.caller.options().demo) wanted.changed = {"src/db/transaction.ts"};
  if (!arguments.changed.empty()) wanted.changed = named_changes(context, arguments, wanted.top);
  return wanted;
}

AffectedAnswer run_affected(Context& context, const AffectedArguments& arguments) {
  require_allowed_flags(context.caller, arguments);
  const bool is_demo = context.caller.options().demo;
  const std::string here = is_demo ? context.caller.worktree().top : context.caller.folder();
  if (!is_folder(here)) throw Error(ErrorCode::not_found, "there is no folder " + here);
  impact::TreeRequest wanted = tree_request(context, arguments);
  const std::string folder = impact::project_folder(wanted.top, here);
  const std::string store = context.caller.store_folder();
  const std::string record_path =
      arguments.record_file ? real_path(context.caller.expand_home(*arguments.record_file))
                            : impact::record_path(store, wanted.top, folder);
  const std::optional<impact::Record> record = record_at(context.caller, arguments, record_path);
  if (arguments.record_file && is_within(record_path, wanted.top))
    wanted.left_out = impact::joined("", record_path.substr(wanted.top.size()));
  const impact::PlanRequest request{
      .settings = load_impact_settings(wanted.top + (folder.empty() ? "" : "/" + folder),
                                       context.caller.config()),
      .failed_last_time = impact::failed_last_time(store, wanted.top),
      .record = record ? &*record : nullptr,
      .follows_types = arguments.types,
      .stop = context.caller.stop()};

  const impact::Tree tree(wanted);
  if (arguments.plan) {
    const std::string plan = context.caller.expand_home(*arguments.plan);
    require_same_tree(fingerprint_in(plan), tree.fingerprint());
  }
  for (const std::string& path : named_changes(context, arguments, wanted.top)) {
    if (!exists(wanted.top + "/" + path))
      context.caller.warn(path + " is not there, and is taken as deleted");
  }
  const impact::Project project(tree, folder, request.settings, arguments.native);
  impact::SummaryCache cache(store, request.settings);
  AffectedAnswer answer{.plan = impact::make_plan(project, request, cache),
                        .fingerprint = tree.fingerprint(),
                        .caller_folder = impact::joined("", here.substr(wanted.top.size()))};
  if (const impact::CacheCounts counts = cache.save(); arguments.stats) answer.stats = counts;
  if (arguments.paths || arguments.null) answer.path_end = arguments.null ? '\0' : '\n';
  answer.has_record = record.has_value();
  if (!arguments.run && !arguments.shadow && !arguments.record) return answer;

  // Planning takes time, in which an agent may have gone on editing.
  require_same_tree(tree.fingerprint(), impact::Tree(wanted).fingerprint());
  answer.run = impact::run_tests(
      project, answer.plan,
      {.store = store,
       .runner = request.settings.runner,
       .command = arguments.record ? std::vector<std::string>()
                                   : required_command(answer.plan, request.settings),
       .extent = extent_of(arguments),
       .record_path = arguments.record || (record && arguments.run) ? record_path : "",
       .record = request.record,
       .keeps_output_clear = context.caller.options().json,
       .stop = context.caller.stop()});
  if (!answer.run->unsaved.empty())
    context.caller.warn("the results will not be remembered: " + answer.run->unsaved);
  answer.is_shadow = arguments.shadow;
  answer.is_recording = arguments.record;
  return answer;
}

Json to_json(const AffectedAnswer& answer) {
  const impact::Plan& plan = answer.plan;
  Json reasons = Json::array();
  for (const auto& [test, cause, file, chain, message] : plan.reasons)
    reasons.push_back({{"test", or_null(test)},
                       {"kind", name_of(cause)},
                       {"evidence", evidence_for(cause)},
                       {"file", or_null(file)},
                       {"chain", chain},
                       {"message", message}});
  Json warnings = Json::array();
  for (const auto& [file, line, reason] : plan.warnings)
    warnings.push_back(
        {{"file", file}, {"line", line != 0 ? Json(line) : Json()}, {"message", reason}});
  Json json{{"mode", name_of(plan.mode)},
            {"tests", plan.tests},
            {"total_tests", plan.tests.size() + plan.others.size()},
            {"changed", plan.changed},
            {"untested", plan.untested},
            {"unjudged", plan.unjudged},
            {"reasons", std::move(reasons)},
            {"warnings", std::move(warnings)},
            {"fingerprint", answer.fingerprint}};
  if (answer.has_record)
    json["record"] = {{"vouched", plan.vouched.size()}, {"spared", plan.spared}};
  if (const auto& stats = answer.stats)
    json["stats"] = {{"scans", stats->scans},
                     {"hits", stats->hits},
                     {"writes", stats->writes},
                     {"corrupt", stats->corrupt},
                     {"evictions", stats->evictions}};
  if (const auto& run = answer.run)
    json["run"] = {{"exit_status", run->status},
                   {"failed", run->failed},
                   {"missed", run->missed},
                   {"unknown", run->unknown},
                   {"recorded", run->recorded ? Json(*run->recorded) : Json()}};
  return json;
}

std::string reason_line(const impact::Reason& reason, const Style& style) {
  const std::size_t skipped = !reason.chain.empty() && reason.chain.front() == reason.test ? 1 : 0;
  const std::string chain = join(
      {reason.chain.begin() + static_cast<std::ptrdiff_t>(skipped), reason.chain.end()}, " → ");
  std::string text = reason.message;
  if (reason.cause == impact::Cause::changed) text = "changed";
  if (reason.cause == impact::Cause::imports) text = "→ " + chain;
  if (reason.cause == impact::Cause::recorded) text = "recorded: " + text;
  if (reason.cause != impact::Cause::imports && reason.chain.size() > 1)
    text += fmt::format(" (through {})", chain);
  return "  " + style.dim(safe_line(text)) + "\n";
}

bool has_tests(const impact::Plan& plan) { return !plan.tests.empty() || !plan.others.empty(); }

std::string plan_text(const impact::Plan& plan, const Style& style) {
  if (!has_tests(plan)) return {};
  std::string text = plan.mode == impact::Mode::full ? style.bold("All tests") + "\n" : "";
  const auto add_reasons = [&](const std::string& test) {
    const auto reasons = std::ranges::equal_range(plan.reasons, test, {}, &impact::Reason::test);
    for (const impact::Reason& reason : reasons | std::views::take(notes_shown))
      text += reason_line(reason, style);
    if (reasons.size() > notes_shown)
      text += "  " + more_in_json_note(reasons.size() - notes_shown);
  };
  add_reasons("");
  for (const std::string& test : plan.tests) {
    text += style.name(safe_line(test)) + "\n";
    if (plan.mode != impact::Mode::full) add_reasons(test);
  }
  return text;
}

std::string first_few(std::string_view label, const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines | std::views::take(notes_shown))
    text += fmt::format("{}: {}\n", label, line);
  if (lines.size() > notes_shown) text += more_in_json_note(lines.size() - notes_shown);
  return text;
}

std::string notes_on(const AffectedAnswer& answer) {
  const impact::Plan& plan = answer.plan;
  std::vector<std::string> warnings;
  // A real project has hundreds. --json lists also those that had no part in this plan.
  std::set<std::string_view> concerned(plan.changed.begin(), plan.changed.end());
  for (const impact::Reason& reason : plan.reasons) {
    if (reason.cause == impact::Cause::warning) concerned.insert(reason.file);
  }
  for (const auto& [file, line, reason] : plan.warnings) {
    if (line != 0 && !concerned.contains(file)) continue;
    warnings.push_back(
        fmt::format("{}{}: {}", file, line != 0 ? fmt::format(":{}", line) : "", reason));
  }
  std::string notes = first_few("warning", warnings) + first_few("no test reaches", plan.untested) +
                      first_few("no known test can judge", plan.unjudged);
  if (has_tests(plan)) {
    notes += fmt::format("{} of {}, for {}.\n", with_commas(std::ssize(plan.tests)),
                         counted(std::ssize(plan.tests) + std::ssize(plan.others), "test file"),
                         counted(std::ssize(plan.changed), "changed file"));
  } else {
    notes +=
        "No tests were found. Annals knows JavaScript, TypeScript, Python, Go, Rust, CMake, Maven "
        "and Gradle.\n";
  }
  if (has_tests(plan) && plan.mode == impact::Mode::full && (answer.run || answer.path_end))
    notes += fmt::format("All are selected: {}.\n", plan.reasons.front().message);
  if (answer.has_record && !plan.changed.empty())
    notes +=
        fmt::format("The record from --record is up to date for {}, so {} fewer are selected.\n",
                    counted(std::ssize(plan.vouched), "test file"), with_commas(plan.spared));
  if (plan.changed.empty() && plan.mode == impact::Mode::none)
    notes += "To include committed changes, add --base BRANCH.\n";
  if (const auto& stats = answer.stats)
    notes += fmt::format("Scans {}, hits {}, writes {}, corrupt {}, evictions {}.\n", stats->scans,
                         stats->hits, stats->writes, stats->corrupt, stats->evictions);
  return notes;
}

TextOutput recording_text(const impact::Plan& plan, const impact::RunReport& run) {
  const std::int64_t recorded = run.recorded.value_or(0);
  TextOutput output{.result = fmt::format("Recorded what {} of {} use.\n", with_commas(recorded),
                                          counted(std::ssize(plan.suites), "test file"))};
  if (recorded < std::ssize(plan.suites))
    output.notes =
        "The rest will be chosen from the source alone: they failed, were skipped, start a "
        "process, or have a runner that cannot be recorded.\n";
  return output;
}

TextOutput to_text(const AffectedAnswer& answer, const Style& style) {
  if (answer.is_recording && answer.run) return recording_text(answer.plan, *answer.run);
  TextOutput output{.notes = notes_on(answer)};
  if (answer.run) {
    for (const std::string& test : answer.run->missed)
      output.result += style.bad("The plan missed a failure: ") + safe_line(test) + "\n";
    if (answer.is_shadow && answer.run->missed.empty())
      output.result = "The plan missed no failure.\n";
    for (const std::string& test : answer.run->unknown)
      output.result += style.bad("Annals did not know this test: ") + safe_line(test) + "\n";
    if (!answer.run->unknown.empty())
      output.notes += "Name such tests with impact.tests in annals.toml.\n";
  } else if (answer.path_end) {
    for (const std::string& test : answer.plan.tests) {
      const std::string path = impact::as_argument(answer.caller_folder, test);
      output.result += (*answer.path_end == '\0' ? path : safe(path)) + *answer.path_end;
    }
  } else {
    output.result = plan_text(answer.plan, style);
  }
  return output;
}

constexpr std::array affected_tools{
    McpTool{.name = "affected",
            .description = "Name the test files that the uncommitted changes can reach, and why, "
                           "for JavaScript, Python, Go and Rust. It runs nothing.",
            .parameters = "base changed workspace",
            .position = 70}};

}  // namespace

extern constinit const Operation affected_operation{
    .name = "affected",
    .summary = "Name or run the tests that a change can reach",
    .examples =
        "affected\naffected --base origin/main --run\naffected --record\n"
        "affected --changed src/pool.ts\naffected --null | xargs -0 -r npx vitest run",
    .frontends = Frontends::all,
    .is_local = true,
    .streams = true,
    .handler = handler<run_affected, affected_parameters>,
    .tools = affected_tools,
};

}  // namespace annals::ops
