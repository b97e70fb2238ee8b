#include <fmt/core.h>

#include "agent/hook_records.hpp"
#include "api/operation_rows.hpp"
#include "api/store_layout.hpp"
#include "db/copy.hpp"
#include "history/import/backlog.hpp"
#include "history/index/word_index.hpp"
#include "history/store/health.hpp"
#include "hosts/discover.hpp"

namespace annals::api {
namespace {

HostHealth check_host(Context& context, const hosts::Host& host,
                      const std::vector<history::LogNotes>& notes) {
  HostHealth health{std::string(host.name), std::string(host.title)};
  for (const std::string& folder : hosts::folders_of(host, context.environment())) {
    hosts::Discovery found;
    hosts::discover_host_folder(host, folder, found);
    health.folders.push_back({folder, exists(folder), std::ssize(found.sources)});
  }
  hosts::Discovery beside_code;
  for (const std::string& project :
       history::project_folders(context.store(), context.workspace())) {
    hosts::discover_in_workspace(host, project, beside_code);
  }
  for (const hosts::Source& log : beside_code.sources)
    health.folders.push_back({log.path, true, 1});
  health.sessions = std::ssize(history::select_sessions(
      context.store(), {.scope = history::Scope::everything(), .host = health.name}));
  for (const history::LogNotes& log : notes) {
    if (log.host != host.name) continue;
    health.skipped_lines += log.skipped_lines;
    for (const auto& [type, count] : log.unknown_records) health.unknown_records[type] += count;
  }
  return health;
}

// Before they are opened, which makes new databases of them.
void warn_of_missing_data(Context& context, bool is_named) {
  const std::string folder = context.store_folder();
  const std::vector<std::string> names = databases_in(folder);
  if (is_named && names.empty())
    context.caller().warn(folder + " held no store, so this is a new one");
  for (const std::string& name : names) {
    const std::string path = fmt::format("{}/{}", folder, name);
    if (File::open_to_read(path).stamp().size == 0)
      context.caller().warn(path + " is empty; if it held anything, restore it from a backup");
  }
}

void find_damage(Context& context, DoctorReport& checkup) {
  for (const std::string& name : databases_in(checkup.store)) {
    const std::string path = fmt::format("{}/{}", checkup.store, name);
    const bool is_history = path == history::Store::path_in(checkup.store);
    try {
      if (const std::string fault = db::find_damage_in(path); !fault.empty())
        throw Error(ErrorCode::damaged, fault);
      if (is_history) history::verify_contents(context.store());
    } catch (const Error& error) {
      if (error.code() != ErrorCode::damaged) throw;
      checkup.damage.push_back(fmt::format("{}: {}", error.what(),
                                           error.hint().empty() ? db::salvage_hint : error.hint()));
      if (!is_history) continue;
      context.use_salvaged_copy();
      checkup.lost_sessions = context.losses();
    }
  }
}

std::vector<std::string> server_faults(Context& context) {
  std::vector<std::string> faults;
  for (const std::string& url : {context.server().url, context.server().replica}) {
    try {
      if (!url.empty()) std::ignore = context.open_server(url);
    } catch (const Error& error) {
      faults.emplace_back(error.what());
    }
  }
  return faults;
}

constexpr auto doctor_parameters = std::to_array<Parameter>({
    {"rebuild-index", Type::flag, "", "first make the word index anew from the stored events"},
});

Result run_doctor(Context& context, const Arguments& arguments) {
  const std::vector<std::string> of_server = server_faults(context);
  context.stay_local();
  if (!arguments.has("demo")) warn_of_missing_data(context, arguments.has("store"));
  if (arguments.has("rebuild-index")) {
    history::Store& store = context.store();
    const File importer = context.lock_for_import();
    store.tune_for(history::Job::bulk_write);
    db::Transaction transaction = store.db().write();
    history::rebuild_word_index(store);
    transaction.commit();
  }
  const std::string config = user_config_path(context.environment());
  DoctorReport checkup{.store = context.store_folder(), .config = exists(config) ? config : ""};
  try {
    checkup.format_version = context.store().db().version();
    checkup.is_writable = context.store().db().is_writable();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged || error.hint() != db::salvage_hint) throw;
  }
  find_damage(context, checkup);
  if (!checkup.damage.empty()) return checkup;  // Writing could make it worse.

  history::Store& store = context.store();
  checkup.hooks = setup::check_hooks(context.environment());
  checkup.hook_problems = agent::latest_hook_problems(store.folder());
  checkup.failures = context.catch_up().failures;
  checkup.failures.insert(checkup.failures.end(), of_server.begin(), of_server.end());
  checkup.coverage = coverage_of(context, false);
  const db::Transaction snapshot = store.db().snapshot();
  checkup.store_bytes = history::size_on_disk(store);
  checkup.named_paths = history::named_paths(store);
  checkup.troubled_logs = history::all_log_notes(store);
  for (const hosts::Host& host : hosts::all()) {
    checkup.hosts.push_back(check_host(context, host, checkup.troubled_logs));
  }
  for (const std::string& name : history::stored_hosts(store)) {
    if (hosts::host_named(name) == nullptr)
      checkup.hosts.push_back(check_host(context, {name, name}, {}));
  }
  const history::RulesCheck rules = history::check_rules(store);
  checkup.sessions_under_old_rules = rules.sessions_under_old_rules;
  checkup.failures.insert(checkup.failures.end(), rules.faults.begin(), rules.faults.end());
  return checkup;
}

}  // namespace

constinit const Operation doctor_operation{
    .name = "doctor",
    .summary = "Check the store, and show which logs were found and what was not understood",
    .examples = "doctor\ndoctor --rebuild-index",
    .parameters = doctor_parameters,
    .run = run_doctor};

}  // namespace annals::api
