#include "setup/setup.hpp"

#include <fmt/core.h>

#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "hosts/hook_payload.hpp"
#include "hosts/hosts.hpp"
#include "hosts/settings/hook_entries.hpp"
#include "hosts/settings/settings.hpp"
#include "setup/skill.hpp"

namespace annals::setup {
namespace {

using hosts::Host;
using hosts::HostPlan;
using hosts::SetupRequest;

constexpr std::int64_t check_limit_ms = 5000;

std::vector<std::string> programs_on_path(std::string_view name, const Environment& environment) {
  std::vector<std::string> paths;
  for (const std::string_view folder : split(environment.get("PATH"), ':')) {
    if (std::string path = fmt::format("{}/{}", folder, name);
        folder.starts_with('/') && stamp_of_file(path))
      paths.push_back(std::move(path));
  }
  return paths;
}

hosts::McpServer server_for(const SetupRequest& request) {
  hosts::McpServer server{request.program, {"mcp"}};
  // An agent may be started without the variables that chose another store.
  if (request.store != real_path(request.environment.folder("", ".local/share")) + "/annals")
    server.arguments.insert(server.arguments.end(), {"--store", request.store});
  std::vector<std::string> names{"XDG_CONFIG_HOME", "XDG_DATA_HOME"};
  for (const Host& host : hosts::all()) {
    if (host.hooks != nullptr) names.emplace_back(host.settings->variable);
  }
  for (const std::string& name : names) {
    if (!request.environment.get(name).empty())
      server.variables[name] = request.environment.get(name);
  }
  return server;
}

HostPlan plan_for(const Host& target, const SetupRequest& request) {
  hosts::Planner planner{target,
                         request,
                         target.settings->folder(request.environment),
                         server_for(request),
                         {std::string(target.name), std::string(target.title)}};
  if (planner.folder.empty())
    throw Error(ErrorCode::bad_input, "agents' settings cannot be found: HOME is not set");
  target.settings->plan(planner);
  if (target.settings->reads_skills) plan_skill(planner);
  planner.plan.could_open_sandbox =
      planner.plan.could_open_sandbox && !request.removes && !request.opens_sandbox;
  if (planner.plan.could_open_sandbox)
    planner.plan.notes.push_back(
        fmt::format("In its sandbox, annals commands can only read. To let them write the board: "
                    "annals setup {} --writable-store",
                    target.name));
  return planner.plan;
}

std::vector<std::string> registered_commands(const Host& host, const Environment& environment) {
  if (host.hooks == nullptr || host.settings->folder(environment).empty()) return {};
  return hosts::own_commands(hosts::read_hooks_file(host, environment), host.name);
}

std::string fault_of(const std::string& command, const Environment& environment) {
  const Captured run = capture(
      {.words = {"/bin/sh", "-c",
                 fmt::format(R"(echo '{{"hook_event_name":"{}"}}' | {})", check_event, command)},
       .environment = environment,
       .error_path = ""},
      Stop().within(check_limit_ms));
  if (run.status == 0 && trim(run.output) == "{}") return {};
  if (run.status == 0 && run.output.empty()) return "it gives no answer; is ANNALS_HOOKS off?";
  return fmt::format("it fails with status {} ({}); run annals setup again", run.status,
                     one_line(valid_utf8(run.output), 200));
}

}  // namespace

std::vector<HostPlan> plan(const std::string& host, const SetupRequest& request) {
  std::vector<HostPlan> plans;
  std::vector<std::string> names;
  for (const Host& target : hosts::all()) {
    if (target.settings == nullptr) continue;
    names.emplace_back(target.name);
    const bool is_wanted =
        host.empty() ? is_folder(target.settings->folder(request.environment)) ||
                           !programs_on_path(target.settings->program, request.environment).empty()
                     : host == target.name;
    if (!is_wanted) continue;
    try {
      plans.push_back(plan_for(target, request));
    } catch (const Error& error) {
      if (!host.empty()) throw;
      plans.push_back({.host = std::string(target.name),
                       .title = std::string(target.title),
                       .fault = error.what()});
    }
  }
  if (!plans.empty()) return plans;
  if (host.empty())
    throw Error(ErrorCode::not_found, "no agent was found",
                "name one: annals setup " + join(names, " | "));
  throw Error(
      ErrorCode::usage,
      hosts::host_named(host) != nullptr
          ? fmt::format("{} has neither hooks nor MCP; its logs are read without any set-up", host)
          : fmt::format("there is no host \"{}\"", host),
      "setup is for " + join(names, ", "));
}

std::string lasting_path(const std::string& program, const Environment& environment) {
  for (const std::string& path : programs_on_path("annals", environment)) {
    if (real_path(path) == program) return path;
  }
  return program;
}

bool is_redundant_plugin(const Environment& environment) try {
  const Host* host = hosts::host_named(environment.get("ANNALS_PLUGIN"));
  return host != nullptr && !registered_commands(*host, environment).empty();
} catch (const Error&) {
  return false;  // The host cannot read those settings either.
}

std::vector<HookCheck> check_hooks(const Environment& environment) {
  std::vector<HookCheck> checks;
  for (const Host& target : hosts::all()) {
    try {
      for (const std::string& command : registered_commands(target, environment))
        checks.push_back({std::string(target.name), command, fault_of(command, environment)});
    } catch (const Error& error) {
      checks.push_back({std::string(target.name), "", error.what()});
    }
  }
  return checks;
}

}  // namespace annals::setup
