// `annals doctor`
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "agent/hook_records.hpp"
#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "db/copy.hpp"
#include "history/import/backlog.hpp"
#include "history/index/vectors.hpp"
#include "history/index/word_index.hpp"
#include "history/redaction.hpp"
#include "history/salvage.hpp"
#include "history/store/health.hpp"
#include "hosts/discover.hpp"
#include "model/catalogue.hpp"
#include "ops/context/store_layout.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/output/layout.hpp"
#include "ops/profile/record.hpp"
#include "ops/upkeep/reports.hpp"
#include "setup/setup.hpp"

namespace annals::ops {
namespace {

struct DoctorArguments {
  bool rebuild_index = false;
};

constexpr auto doctor_parameters =
    parameters_of<DoctorArguments>(flag<&DoctorArguments::rebuild_index>(
        "rebuild-index", "rebuild the word index first; the model's vectors are then rebuilt too"));

struct HostHealth {
  struct Folder {
    std::string path;
    bool exists = false;
    std::int64_t logs = 0;
  };
  std::string name;
  std::string title;
  std::vector<Folder> folders;
  std::int64_t sessions = 0;
  std::int64_t skipped_lines = 0;
  std::map<std::string, std::int64_t> unknown_records;

  [[nodiscard]] bool was_found() const {
    return sessions + skipped_lines > 0 || !unknown_records.empty() ||
           std::ranges::any_of(folders, &Folder::exists);
  }
};

struct DoctorReport {
  std::string store;
  std::int64_t format_version = 0;
  std::int64_t store_bytes = 0;
  bool is_writable = true;
  std::vector<std::string> damage;  // Empty if the store is sound.
  std::vector<history::Loss> lost_sessions;
  std::string config;  // Empty if there is no file.
  std::int64_t sessions_under_old_rules = 0;
  std::vector<HostHealth> hosts;
  std::vector<setup::HookCheck> hooks;
  std::vector<std::string> hook_problems;
  std::string last_said;  // By a hook, in this workspace.
  std::vector<std::string> named_paths;
  std::vector<history::LogNotes> troubled_logs;
  std::vector<std::string> failures;
  Coverage coverage;

  static constexpr bool stays_whole = true;
  [[nodiscard]] int exit_status() const { return damage.empty() ? 0 : 1; }
};

HostHealth check_host(Context& context, const hosts::Host& host,
                      const std::vector<history::LogNotes>& notes) {
  HostHealth health{.name = std::string(host.name), .title = std::string(host.title)};
  for (const std::string& folder : hosts::folders_of(host, context.caller.environment())) {
    hosts::Discovery found;
    hosts::discover_host_folder(host, folder, found);
    health.folders.push_back(
        {.path = folder, .exists = exists(folder), .logs = std::ssize(found.sources)});
  }
  // Some hosts keep their logs in the project, and not in a folder of their own.
  hosts::Discovery beside_code;
  for (const std::string& project :
       history::project_folders(context.stores.history(), context.stores.workspace())) {
    hosts::discover_in_workspace(host, project, beside_code);
  }
  for (const hosts::Source& log : beside_code.sources)
    health.folders.push_back({.path = log.path, .exists = true, .logs = 1});
  health.sessions = std::ssize(history::select_sessions(
      context.stores.history(), {.scope = history::Scope::everything(), .host = health.name}));
  for (const history::LogNotes& log : notes) {
    if (log.host != host.name) continue;
    health.skipped_lines += log.skipped_lines;
    for (const auto& [type, count] : log.unknown_records) health.unknown_records[type] += count;
  }
  return health;
}

// Before they are opened, which makes new databases of them.
void warn_of_missing_data(Context& context, bool is_named) {
  const std::string folder = context.caller.store_folder();
  const std::vector<std::string> names = databases_in(folder);
  if (is_named && names.empty())
    context.caller.warn(folder + " held no store, so this is a new one");
  for (const std::string& name : names) {
    const std::string path = fmt::format("{}/{}", folder, name);
    if (File::open_to_read(path).stamp().size == 0)
      context.caller.warn(path + " is empty; if it held anything, restore it from a backup");
  }
}

void find_damage(Context& context, DoctorReport& report) {
  for (const std::string& name : databases_in(report.store)) {
    const std::string path = fmt::format("{}/{}", report.store, name);
    const bool is_history = path == history::Store::path_in(report.store);
    try {
      if (const std::string fault = db::find_damage_in(path); !fault.empty())
        throw Error(ErrorCode::damaged, fault);
      if (!is_history) continue;
      history::verify_contents(context.stores.history());
      history::verify_vectors(context.stores.history());
    } catch (const Error& error) {
      if (error.code() != ErrorCode::damaged) throw;
      report.damage.push_back(fmt::format("{}: {}", error.what(),
                                          error.hint().empty() ? db::salvage_hint : error.hint()));
      if (!is_history) continue;
      // Only salvaging tells which sessions are lost.
      context.stores.use_salvaged_history();
      report.lost_sessions = context.stores.losses();
    }
  }
}

std::vector<std::string> server_faults(Context& context) {
  std::vector<std::string> faults;
  for (const std::string& url : {context.stores.server().url, context.stores.server().replica}) {
    try {
      if (!url.empty()) std::ignore = context.stores.open_server(url);
    } catch (const Error& error) {
      faults.emplace_back(error.what());
    }
  }
  return faults;
}

DoctorReport run_doctor(Context& context, const DoctorArguments& arguments) {
  const std::vector<std::string> of_server = server_faults(context);
  context.stores.stay_local();
  if (!context.caller.options().demo)
    warn_of_missing_data(context, context.caller.options().store.has_value());
  if (arguments.rebuild_index) {
    history::Store& store = context.stores.history();
    const File importer = context.importer.lock_for_import();
    store.tune_for(history::Job::bulk_write);
    db::Transaction transaction = store.db().write();
    history::rebuild_word_index(store);
    history::delete_all_vectors(store);
    transaction.commit();
  }
  const std::string config = user_config_path(context.caller.environment());
  DoctorReport report{.store = context.caller.store_folder(),
                      .config = exists(config) ? config : ""};
  try {
    report.format_version = context.stores.history().db().version();
    report.is_writable = context.stores.history().db().is_writable();
  } catch (const Error& error) {
    // find_damage() reports it below.
    if (error.code() != ErrorCode::damaged || error.hint() != db::salvage_hint) throw;
  }
  find_damage(context, report);
  if (!report.damage.empty()) return report;  // Writing could make it worse.

  history::Store& store = context.stores.history();
  report.hooks = setup::check_hooks(context.caller.environment());
  report.hook_problems = agent::latest_hook_problems(store.folder());
  report.last_said = agent::last_message(store.folder(), context.caller.root());
  report.failures = context.importer.catch_up().failures;
  report.failures.insert(report.failures.end(), of_server.begin(), of_server.end());
  if (model::check_models(model::models_folder(store.folder()), model::Rehash::changed_files) ==
      model::ModelState::damaged)
    report.failures.emplace_back("the model is damaged; annals model install mends it");
  report.coverage = coverage_of(context, false);
  const db::Transaction snapshot = store.db().snapshot();
  report.store_bytes = history::size_on_disk(store);
  report.named_paths = history::named_paths(store);
  report.troubled_logs = history::all_log_notes(store);
  for (const hosts::Host& host : hosts::all()) {
    report.hosts.push_back(check_host(context, host, report.troubled_logs));
  }
  // Hosts that only logs in Annals' own format name.
  for (const std::string& name : history::stored_hosts(store)) {
    if (hosts::host_named(name) != nullptr) continue;
    const std::string title = name == recording_host ? "Recorded with annals record" : name;
    report.hosts.push_back(check_host(context, {.name = name, .title = title}, {}));
  }
  const history::RulesCheck rules = history::check_rules(store);
  report.sessions_under_old_rules = rules.sessions_under_old_rules;
  report.failures.insert(report.failures.end(), rules.faults.begin(), rules.faults.end());
  return report;
}

Json host_json(const HostHealth& host) {
  Json folders = Json::array();
  for (const HostHealth::Folder& folder : host.folders) {
    folders.push_back({{"path", folder.path}, {"exists", folder.exists}, {"logs", folder.logs}});
  }
  return {{"host", host.name},
          {"folders", folders},
          {"sessions", host.sessions},
          {"skipped_lines", host.skipped_lines},
          {"unknown_records", host.unknown_records}};
}

Json to_json(const DoctorReport& report) {
  Json hooks = Json::array();
  for (const auto& [host, command, fault] : report.hooks)
    hooks.push_back(
        {{"host", host}, {"command", command}, {"ok", fault.empty()}, {"fault", or_null(fault)}});
  return with_coverage(
      {{"ok", report.damage.empty()},
       {"store",
        {{"path", report.store},
         {"format_version", report.format_version},
         {"bytes", report.store_bytes},
         {"writable", report.is_writable},
         {"damage", report.damage},
         {"lost_sessions", json_array(report.lost_sessions, loss_json)}}},
       {"config", or_null(report.config)},
       {"sessions_under_old_rules", report.sessions_under_old_rules},
       {"hosts", json_array(report.hosts, host_json)},
       {"hooks", hooks},
       {"hook_problems", report.hook_problems},
       {"last_said", report.last_said.empty() ? Json() : Json(stored(report.last_said))},
       {"named_paths", report.named_paths},
       {"problems", problems_in(report.troubled_logs)},
       {"unreadable", report.failures}},
      report.coverage);
}

std::string host_lines(const HostHealth& host, const Style& style) {
  std::string text = fmt::format("\n{}: {}\n", style.bold(safe_line(host.title)),
                                 counted(host.sessions, "session"));
  for (const HostHealth::Folder& folder : host.folders) {
    text += fmt::format("  {}  {}\n", safe_line(folder.path),
                        style.dim(folder.exists ? counted(folder.logs, "log") : "not there"));
  }
  if (host.skipped_lines > 0)
    text += "  " + style.bad(counted(host.skipped_lines, "line") + " skipped") + "\n";
  for (const auto& [type, count] : host.unknown_records) {
    text += fmt::format("  unknown record type {}: {}\n", safe_line(type), with_commas(count));
  }
  return text;
}

// If no host was found, where they were looked for is the answer. Otherwise their names will do.
std::string absent_hosts_lines(const std::vector<HostHealth>& hosts, const Style& style) {
  std::vector<std::string> titles;
  std::string places;
  for (const HostHealth& host : hosts) {
    if (host.was_found() || host.folders.empty()) continue;
    titles.push_back(host.title);
    for (const HostHealth::Folder& folder : host.folders)
      places += "  " + safe_line(folder.path) + "\n";
  }
  if (titles.empty()) return {};
  if (std::ranges::none_of(hosts, &HostHealth::was_found))
    return fmt::format("\n{} None of these is there:\n{}",
                       style.bold("No agent's logs were found."), places);
  return "\n" + wrapped(style.bold("Not found") + ": ",
                        join(titles, ", ") + ". --json lists where their logs would be.", style);
}

TextOutput to_text(const DoctorReport& report, const Style& style) {
  std::string text = fmt::format("{}: {}\n", style.bold("Store"), safe_line(report.store));
  if (!report.damage.empty()) {
    return {text + listed("Damaged", report.damage, style) +
            lost_sessions(report.lost_sessions, style)};
  }
  text += fmt::format("  no damage found, {}, format version {}{}\n", byte_size(report.store_bytes),
                      report.format_version, report.is_writable ? "" : ", read-only here");
  if (report.sessions_under_old_rules > 0) {
    text +=
        fmt::format("  {} stored under other redaction rules; run {} redact\n",
                    counted(report.sessions_under_old_rules, "session"), safe_line(style.program));
  }
  text += fmt::format("{}: {}\n", style.bold("Settings"),
                      report.config.empty() ? "defaults" : safe_line(report.config));
  for (const HostHealth& host : report.hosts) {
    if (host.was_found()) text += host_lines(host, style);
  }
  text += absent_hosts_lines(report.hosts, style);

  std::vector<std::string> problems = report.failures;
  for (const history::LogNotes& log : report.troubled_logs) {
    for (const hosts::Problem& problem : log.problems) {
      problems.push_back(fmt::format("{}: {}", log.place_of(problem), problem.reason));
    }
  }
  std::vector<std::string> hooks;
  hooks.reserve(report.hooks.size());
  for (const setup::HookCheck& hook : report.hooks)
    hooks.push_back(fmt::format("{}: {}: {}", hook.host, hook.command,
                                hook.fault.empty() ? "runs" : hook.fault));
  if (hooks.empty()) hooks.emplace_back("none is registered; annals setup adds them");
  text +=
      listed("Hooks", hooks, style) + listed("Hooks' latest problems", report.hook_problems, style);
  std::vector<std::string> said;
  for (const std::string_view line : split(report.last_said, '\n')) {
    if (!line.empty()) said.emplace_back(line);
  }
  text += listed("What a hook last said here", said, style);
  return {.result = text + listed("Other paths that are imported", report.named_paths, style) +
                    listed("Problems", problems, style),
          .notes = coverage_notes(report.coverage)};
}

}  // namespace

extern constinit const Operation doctor_operation{
    .name = "doctor",
    .summary = "Check the store, and show which logs were found and what was not understood",
    .examples = "doctor\ndoctor --rebuild-index",
    .handler = handler<run_doctor, doctor_parameters>,
};

}  // namespace annals::ops
