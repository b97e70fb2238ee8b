// Where each host keeps its settings, and what Annals adds to them.
#include "setup/setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "hosts/hosts.hpp"
#include "redact/redactor.hpp"
#include "setup/hook_entries.hpp"

namespace annals::setup {
namespace {

constexpr std::int64_t check_limit_ms = 5000;

struct Target;

// One host's plan, in the making.
struct Work {
  const Target& target;
  const SetupRequest& request;
  std::string folder;
  Server server;
  HostPlan plan;

  void add(Edit edit) {
    for (std::string& change : edit.changes) redact::Redactor().apply(change);
    if (edit.before != edit.after) plan.edits.push_back(std::move(edit));
  }
  void set_own_hooks(Json& settings) const;
  void set_server(Json& settings, const char* table, const Json& entry) const;
  [[nodiscard]] Json usual_entry() const {
    return {{"command", server.program}, {"args", server.arguments}};
  }
  [[nodiscard]] std::string hooks_file() const;
};

struct Target {
  std::string_view host;
  std::string_view program;
  std::string_view variable;  // That moves the folder.
  std::string_view under_home;
  std::string_view below;  // The rest of the folder's path.
  void (*plan)(Work& work);
  std::string_view hooks_file;
  std::string_view events;
  int timeout = 10;

  [[nodiscard]] std::string folder(const Environment& environment) const {
    const std::string start = environment.folder(variable, under_home);
    return start.empty() ? "" : real_path(start) + std::string(below);
  }
};

std::string Work::hooks_file() const { return fmt::format("{}/{}", folder, target.hooks_file); }

void Work::set_own_hooks(Json& settings) const {
  std::string command = fmt::format("{} hook {}", shell_quoted(server.program), target.host);
  for (std::size_t at = 1; at < server.arguments.size(); ++at)
    command += " " + shell_quoted(server.arguments[at]);
  set_hooks(settings, {target.host, target.events, target.timeout}, request.removes ? "" : command);
}

// What the user has added to the entry stays.
void Work::set_server(Json& settings, const char* table, const Json& entry) const {
  if (!request.removes) {
    Json& own = settings[table]["annals"];
    for (const auto& member : entry.items()) {
      if (!own.contains(member.key()) || member.key() == "command" || member.key() == "args")
        own[member.key()] = member.value();
    }
  } else if (settings.contains(table) && settings[table].contains("annals")) {
    settings[table].erase("annals");
    if (settings[table].empty()) settings.erase(table);
  }
}

void set_claude_sandbox(Json& settings, Work& work) {
  const Json::json_pointer list("/sandbox/filesystem/allowWrite");
  const bool is_listed = settings.contains(list) && settings[list].is_array() &&
                         std::ranges::count(settings[list], Json(work.request.store)) > 0;
  const Json::json_pointer is_on("/sandbox/enabled");
  work.plan.could_open_sandbox = !is_listed && settings.contains(is_on) && settings[is_on] == true;
  if (!work.request.removes && work.request.opens_sandbox && !is_listed)
    settings[list].push_back(work.request.store);
  if (!work.request.removes || !is_listed) return;
  std::erase(settings[list].get_ref<Json::array_t&>(), Json(work.request.store));
  for (Json::json_pointer at = list; !at.empty() && settings[at].empty(); at = at.parent_pointer())
    settings[at.parent_pointer()].erase(at.back());
}

void plan_claude(Work& work) {
  work.add(edit_json(work.hooks_file(), [&](Json& settings) {
    if (!work.request.removes || !own_commands(settings, work.target.host).empty())
      set_claude_sandbox(settings, work);
    work.set_own_hooks(settings);
  }));
  work.add(edit_json(
      real_path(work.request.environment.folder(work.target.variable, "")) + "/.claude.json",
      [&](Json& settings) { work.set_server(settings, "mcpServers", work.usual_entry()); }));
}

void plan_codex(Work& work) {
  work.add(edit_json(work.hooks_file(), [&](Json& settings) { work.set_own_hooks(settings); }));
  if (!work.request.removes)
    work.plan.notes.emplace_back(
        "Codex skips new or changed hooks until you trust them: start it, and type /hooks.");
  bool is_store_writable = false;
  work.add(edit_codex_config(work.folder + "/config.toml", work.server, work.request,
                             is_store_writable));
  work.plan.could_open_sandbox = !is_store_writable;
}

void plan_gemini(Work& work) {
  work.add(edit_json(work.hooks_file(), [&](Json& settings) {
    work.set_own_hooks(settings);
    work.set_server(settings, "mcpServers", work.usual_entry());
  }));
}

void plan_dsh(Work& work) {
  work.add(edit_json(work.hooks_file(), [&](Json& settings) { work.set_own_hooks(settings); }));
  work.add(edit_dsh_patch(work.folder + "/cordis.patch.yml", work.server, work.hooks_file(),
                          work.request));
}

void plan_server_alone(Work& work, const char* file, const char* table, const Json& entry) {
  work.add(edit_json(work.folder + file,
                     [&](Json& settings) { work.set_server(settings, table, entry); }));
}

void plan_opencode(Work& work) {
  Json command = work.server.arguments;
  command.insert(command.begin(), work.server.program);
  plan_server_alone(work, "/opencode.json", "mcp", {{"type", "local"}, {"command", command}});
}

void plan_copilot(Work& work) {
  Json entry = work.usual_entry();
  entry.update({{"type", "local"}, {"tools", Json::array({"*"})}});
  plan_server_alone(work, "/mcp-config.json", "mcpServers", entry);
}

void plan_cursor(Work& work) {
  plan_server_alone(work, "/mcp.json", "mcpServers", work.usual_entry());
}

void plan_cline(Work& work) {
  plan_server_alone(work, "/data/settings/cline_mcp_settings.json", "mcpServers",
                    work.usual_entry());
}

constexpr auto targets = std::to_array<Target>({
    {"claude", "claude", "CLAUDE_CONFIG_DIR", ".claude", "", plan_claude, "settings.json",
     "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure SubagentStart "
     "SubagentStop Stop"},
    {"codex", "codex", "CODEX_HOME", ".codex", "", plan_codex, "hooks.json",
     "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop"},
    {"gemini", "gemini", "GEMINI_CLI_HOME", "", "/.gemini", plan_gemini, "settings.json",
     "SessionStart BeforeAgent BeforeTool AfterTool AfterAgent", 10'000},
    {"dsh", "dsh", "DSH_HOME", ".dsh", "", plan_dsh, "annals-hooks.json",
     "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop"},
    {"opencode", "opencode", "XDG_CONFIG_HOME", ".config", "/opencode", plan_opencode},
    {"copilot", "copilot", "COPILOT_HOME", ".copilot", "", plan_copilot},
    {"cursor", "cursor-agent", "", ".cursor", "", plan_cursor},
    {"cline", "cline", "CLINE_DIR", ".cline", "", plan_cline},
});

std::vector<std::string> programs_on_path(std::string_view name, const Environment& environment) {
  std::vector<std::string> paths;
  for (const std::string_view folder : split(environment.get("PATH"), ':')) {
    if (std::string path = fmt::format("{}/{}", folder, name);
        folder.starts_with('/') && stamp_of_file(path))
      paths.push_back(std::move(path));
  }
  return paths;
}

Server server_for(const SetupRequest& request) {
  Server server{request.program, {"mcp"}};
  // An agent may be started without the variables that chose another store.
  if (request.store != real_path(request.environment.folder("", ".local/share")) + "/annals")
    server.arguments.insert(server.arguments.end(), {"--store", request.store});
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME",
                           "GEMINI_CLI_HOME", "DSH_HOME"}) {
    if (!request.environment.get(name).empty())
      server.variables[name] = request.environment.get(name);
  }
  return server;
}

HostPlan plan_for(const Target& target, const SetupRequest& request) {
  Work work{target,
            request,
            target.folder(request.environment),
            server_for(request),
            {std::string(target.host), std::string(hosts::host_named(target.host)->title)}};
  if (work.folder.empty())
    throw Error(ErrorCode::bad_input, "agents' settings cannot be found: HOME is not set");
  target.plan(work);
  work.plan.could_open_sandbox =
      work.plan.could_open_sandbox && !request.removes && !request.opens_sandbox;
  if (work.plan.could_open_sandbox)
    work.plan.notes.push_back(
        fmt::format("In its sandbox, annals commands can only read. To let them write the board: "
                    "annals setup {} --writable-store",
                    target.host));
  return work.plan;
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
  for (const Target& target : targets) {
    names.emplace_back(target.host);
    const bool is_wanted = host.empty()
                               ? is_folder(target.folder(request.environment)) ||
                                     !programs_on_path(target.program, request.environment).empty()
                               : host == target.host;
    if (is_wanted) plans.push_back(plan_for(target, request));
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

std::vector<HookCheck> check_hooks(const Environment& environment) {
  std::vector<HookCheck> checks;
  for (const Target& target : targets) {
    const std::string folder = target.folder(environment);
    if (target.hooks_file.empty() || folder.empty()) continue;
    const std::string file = fmt::format("{}/{}", folder, target.hooks_file);
    try {
      for (const std::string& command : own_commands(read_json(file), target.host))
        checks.push_back({std::string(target.host), command, fault_of(command, environment)});
    } catch (const Error& error) {
      checks.push_back({std::string(target.host), "", error.what()});
    }
  }
  return checks;
}

}  // namespace annals::setup
