#include <fmt/core.h>

#include "api/operation_rows.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "impact/core/paths.hpp"

namespace annals::api {
namespace {

constexpr std::int64_t max_plan_bytes = std::int64_t{256} << 20;

constexpr auto affected_parameters = std::to_array<Parameter>({
    {"base", Type::text, "REV", "compare with where HEAD left this branch (default: HEAD)"},
    {"changed", Type::text, "FILE", "take these files as the change, not what git says", Use::list},
    {"types", Type::flag, "", "also follow imports of types"},
    {"paths", Type::flag, "", "print only the tests' paths, one a line"},
    {"null", Type::flag, "", "as --paths, with NUL after each, for xargs -0"},
    {"run", Type::flag, "", "run those tests, and exit as the runner does"},
    {"shadow", Type::flag, "", "run all tests, and report any failure that the plan missed"},
    {"plan", Type::text, "FILE", "refuse if the tree differs from that of this earlier --json"},
    {"native", Type::flag, "", "ask the runner for its settings, which runs project code"},
    {"stats", Type::flag, "", "count scans and the cache's work"},
});

std::vector<std::string> named_changes(Context& context, const Arguments& arguments,
                                       const std::string& top) {
  std::vector<std::string> paths;
  for (const std::string& name : arguments.list("changed")) {
    const std::string path = context.project_file(name, top);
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

// Passing on the word of other tests, or of none, would be a lie.
std::vector<std::string> required_command(const impact::Plan& plan,
                                          const ImpactSettings& settings) {
  std::vector<std::string> command = impact::command_for_unjudged(plan, settings);
  if (plan.unjudged.empty() || !command.empty()) return command;
  throw Error(ErrorCode::refused, impact::describe_unjudged(plan) + "; no test was run",
              R"(in annals.toml, name what tests it: [impact] command = ["make", "test"]. )"
              "Or set impact.tests and impact.runner for JavaScript or Python, impact.inputs for "
              "a file that a test uses, or impact.ignore for one that needs no test");
}

Result run_affected(Context& context, const Arguments& arguments) {
  arguments.require_not_both("run", "shadow");
  arguments.require_not_both("base", "changed");
  if (!context.caller().is_command_line && (arguments.has("run") || arguments.has("shadow") ||
                                            arguments.has("native") || arguments.has("plan")))
    throw Error(ErrorCode::refused, "only a command line can run a project's code");
  const bool is_demo = arguments.has("demo");
  if (is_demo && (arguments.has("run") || arguments.has("shadow") || arguments.has("native")))
    throw Error(ErrorCode::usage, "the demo's code cannot be run",
                "run annals affected in a project");
  const std::string here = is_demo ? context.worktree().top : context.folder();
  if (!is_folder(here)) throw Error(ErrorCode::not_found, "there is no folder " + here);
  impact::TreeRequest wanted{.top = context.worktree().top,
                             .base = arguments.text("base"),
                             .environment = context.caller().environment};
  if (arguments.has("base") && wanted.base.empty())
    throw Error(ErrorCode::usage, "--base needs a commit or a branch");
  if (is_demo) wanted.changed = {"src/db/transaction.ts"};
  if (arguments.has("changed")) wanted.changed = named_changes(context, arguments, wanted.top);
  const std::string folder = impact::project_folder(wanted.top, here);
  const std::string store = context.store_folder();
  const impact::PlanRequest request{
      load_impact_settings(wanted.top + (folder.empty() ? "" : "/" + folder), context.config()),
      impact::failed_last_time(store, wanted.top), arguments.has("types"), context.stop()};

  const impact::Tree tree(wanted);
  if (arguments.has("plan")) {
    const std::string plan = context.caller().environment.expand_home(arguments.text("plan"));
    require_same_tree(fingerprint_in(plan), tree.fingerprint());
  }
  for (const std::string& path : named_changes(context, arguments, wanted.top)) {
    if (!exists(wanted.top + "/" + path))
      context.caller().warn(path + " is not there, and is taken as deleted");
  }
  const impact::Project project(tree, folder, request.settings, arguments.has("native"));
  impact::SummaryCache cache(store, request.settings);
  AffectedAnswer answer{.plan = impact::make_plan(project, request, cache),
                        .fingerprint = tree.fingerprint(),
                        .caller_folder = impact::joined("", here.substr(wanted.top.size()))};
  if (const impact::CacheCounts counts = cache.save(); arguments.has("stats"))
    answer.stats = counts;
  if (arguments.has("paths") || arguments.has("null"))
    answer.path_end = arguments.has("null") ? '\0' : '\n';
  if (!arguments.has("run") && !arguments.has("shadow")) return answer;

  require_same_tree(tree.fingerprint(), impact::Tree(wanted).fingerprint());
  answer.run = impact::run_tests(project, answer.plan,
                                 {.store = store,
                                  .runner = request.settings.runner,
                                  .command = required_command(answer.plan, request.settings),
                                  .is_shadow = arguments.has("shadow"),
                                  .keeps_output_clear = arguments.has("json"),
                                  .stop = context.stop()});
  if (!answer.run->unsaved.empty())
    context.caller().warn("the failures will not be remembered: " + answer.run->unsaved);
  answer.is_shadow = arguments.has("shadow");
  return answer;
}

}  // namespace

constinit const Operation affected_operation{
    .name = "affected",
    .summary = "Name or run the tests that a change can reach",
    .examples =
        "affected\naffected --base origin/main --run\naffected --changed src/pool.ts\naffected "
        "--null | xargs -0 -r npx vitest run",
    .parameters = affected_parameters,
    .frontends = Frontends::all,
    .is_local = true,
    .run = run_affected};

}  // namespace annals::api
