// `annals setup`
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "ops/context/caller.hpp"
#include "ops/core/operation.hpp"
#include "ops/model/offer.hpp"
#include "ops/output/json.hpp"
#include "setup/setup.hpp"

namespace annals::ops {
namespace {

struct SetupArguments {
  std::string host;
  bool remove = false;
  bool writable_store = false;
  bool dry_run = false;
};

constexpr auto setup_parameters = parameters_of<SetupArguments>(
    positional<&SetupArguments::host>(
        "host", "HOST", "claude, codex, gemini, dsh, ... (default: all that are installed)",
        Use::optional),
    flag<&SetupArguments::remove>("remove", "take Annals out again"),
    flag<&SetupArguments::writable_store>("writable-store",
                                          "let commands in the host's sandbox write the store"),
    dry_run_parameter<&SetupArguments::dry_run>);

struct SetupReport {
  std::vector<hosts::HostPlan> plans;
  bool is_removal = false;
  bool is_dry_run = false;
  bool was_shown = false;  // The changes, in a question.
  bool mentions_model = false;

  static constexpr bool is_fenced = false;

  [[nodiscard]] int exit_status() const {
    const auto has_fault = [](const hosts::HostPlan& plan) { return !plan.fault.empty(); };
    return std::ranges::any_of(plans, has_fault) ? 1 : 0;
  }
};

std::string description_of(const std::vector<hosts::HostPlan>& plans) {
  std::string text;
  for (const hosts::HostPlan& plan : plans) {
    for (const hosts::SettingsEdit& edit : plan.edits) text += edit.description();
  }
  return text;
}

SetupReport set_up_agents(Context& context, const SetupArguments& arguments) {
  if (context.caller.options().demo)
    throw Error(ErrorCode::usage, "the demo has no agent to set up");
  const Client& client = context.caller.client();
  SetupReport report{.is_removal = arguments.remove, .is_dry_run = arguments.dry_run};
  hosts::SetupRequest request{
      .environment = client.environment,
      .program = setup::lasting_path(path_of_this_program(), client.environment),
      .store = context.caller.store_folder(),
      .removes = report.is_removal,
      .opens_sandbox = arguments.writable_store};
  const std::string host = to_lower(arguments.host);
  report.plans = setup::plan(host, request);
  if (report.is_dry_run || description_of(report.plans).empty()) return report;

  report.was_shown = client.ask && !context.caller.options().yes;
  // Opening a sandbox is a question of its own, and --yes does not answer it.
  const bool has_sandbox = std::ranges::any_of(report.plans, &hosts::HostPlan::could_open_sandbox);
  if (report.was_shown && has_sandbox &&
      client.ask(
          fmt::format("Let commands in your agents' sandboxes write to {}? The board needs that.",
                      request.store))) {
    request.opens_sandbox = true;
    report.plans = setup::plan(host, request);
  }
  context.caller.confirm("\n" + description_of(report.plans) + "Make these changes?");
  hosts::carry_out(report.plans);
  return report;
}

SetupReport run_setup(Context& context, const SetupArguments& arguments) {
  SetupReport report = set_up_agents(context, arguments);
  if (!report.is_removal && !report.is_dry_run) report.mentions_model = offer_model(context.caller);
  return report;
}

Json to_json(const SetupReport& report) {
  Json hosts = Json::array();
  for (const hosts::HostPlan& plan : report.plans) {
    Json files = Json::array();
    for (const hosts::SettingsEdit& edit : plan.edits)
      files.push_back(
          {{"path", edit.path}, {"changes", edit.changes}, {"backup", or_null(edit.backup)}});
    hosts.push_back({{"host", plan.host},
                     {"changed", !files.empty()},
                     {"files", files},
                     {"notes", plan.notes},
                     {"fault", or_null(plan.fault)}});
  }
  return {{"hosts", hosts}, {"dry_run", report.is_dry_run}};
}

const char* outcome_of_setup(const hosts::HostPlan& plan, bool is_removal) {
  if (!plan.fault.empty()) return "not changed";
  if (plan.edits.empty()) return is_removal ? "not set up" : "already set up";
  return is_removal ? "removed" : "set up";
}

TextOutput to_text(const SetupReport& report, const Style& style) {
  TextOutput output;
  for (const hosts::HostPlan& plan : report.plans) {
    output.result += fmt::format("{}: {}{}\n", style.bold(plan.title),
                                 report.is_dry_run && !plan.edits.empty() ? "would be " : "",
                                 outcome_of_setup(plan, report.is_removal));
    for (const hosts::SettingsEdit& edit : plan.edits) {
      if (!report.was_shown) output.result += safe(edit.description());
      if (!edit.backup.empty())
        output.result += fmt::format("  the old file is {}\n", safe_line(edit.backup));
    }
    if (!plan.fault.empty()) output.result += "  " + safe(plan.fault) + "\n";
    for (const std::string& note : plan.notes) output.result += "  " + safe(note) + "\n";
  }
  if (report.mentions_model) {
    output.notes = fmt::format(
        "To search by meaning too, with a small local model: {} model install\n", style.program);
  }
  return output;
}

}  // namespace

extern constinit const Operation setup_operation{
    .name = "setup",
    .summary = "Add Annals' hooks and MCP server to your agents",
    .examples = "setup\nsetup codex --dry-run\nsetup claude --remove",
    .is_local = true,
    .handler = handler<run_setup, setup_parameters>,
};

}  // namespace annals::ops
