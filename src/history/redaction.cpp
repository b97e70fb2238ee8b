#include "history/redaction.hpp"

#include <map>

#include "history/ledger.hpp"
#include "history/scrub.hpp"
#include "history/sources.hpp"
#include "history/transcript.hpp"

namespace annals::history {
namespace {

struct Outdated {
  SessionId session;
  redact::Redactor redactor;
};

std::vector<Outdated> sessions_under_old_rules(Store& store, std::vector<std::string>& faults) {
  std::vector<Outdated> outdated;
  std::map<std::string, redact::Redactor> by_workspace;
  db::Rows rows = store.db().query(
      "SELECT s.id, rules, path FROM sessions s LEFT JOIN workspaces w ON w.id = workspace");
  while (rows.next()) {
    const auto [known, is_new] = by_workspace.try_emplace(rows.text(2));
    if (is_new) known->second = valid_rules_for(store.config(), known->first, faults);
    if (known->second.version() != rows.hash(1))
      outdated.push_back({rows.integer(0), known->second});
  }
  return outdated;
}

void redact_entries(Store& store, Ledger& ledger, const Outdated& outdated,
                    RedactionReport& report) {
  for (const BlockHeader& block : blocks_of(store, outdated.session)) {
    Place place{outdated.session, block.first_position};
    for (Entry& entry : load_entries(store, block.id)) {
      if (const std::size_t secrets = redact_fields(outdated.redactor, entry.event)) {
        report.secrets += static_cast<std::int64_t>(secrets);
        ++report.events;
        ledger.replace(place, std::move(entry));
      }
      ++place.position;
    }
  }
}

// The stored start of the prompt may end inside a secret, so it is cut anew.
void renew_first_prompt(Store& store, Session& session) {
  for_each_entry(store, session, [&session](std::int64_t /*seq*/, const Entry& entry) {
    if (entry.event.kind != logs::EventKind::prompt) return true;
    session.first_prompt = start_of_prompt(entry.event.text);
    return false;
  });
}

std::int64_t redact_paths(Store& store, std::vector<std::string>& faults) {
  std::int64_t secrets = 0;
  for (WorkspaceSummary& summary : list_workspaces(store)) {
    Workspace& workspace = summary.workspace;
    const redact::Redactor redactor = valid_rules_for(store.config(), workspace.path, faults);
    secrets += static_cast<std::int64_t>(redactor.apply(workspace.path) +
                                         redactor.apply(workspace.remote));
    store.db().execute("UPDATE workspaces SET path = ?, remote = ? WHERE id = ?", workspace.path,
                       workspace.remote, workspace.id);
  }
  const redact::Redactor redactor(store.config().redaction);
  for (const std::string& path : named_paths(store)) {
    if (std::string copy = path; redactor.apply(copy) == 0) continue;
    secrets += store.db().execute("DELETE FROM named_paths WHERE path = ?", path);
  }
  return secrets;
}

}  // namespace

redact::Redactor redactor_for(const Config& config, const std::string& workspace) {
  RedactionSettings settings = config.redaction;
  if (workspace.starts_with('/')) {
    for (RedactionRule& rule : load_workspace_rules(workspace))
      settings.rules.push_back(std::move(rule));
  }
  return redact::Redactor(settings);
}

redact::Redactor valid_rules_for(const Config& config, const std::string& workspace,
                                 std::vector<std::string>& faults) {
  try {
    return redactor_for(config, workspace);
  } catch (const Error& error) {
    faults.emplace_back(error.what());
    return redact::Redactor(config.redaction);
  }
}

RulesCheck check_rules(Store& store) {
  RulesCheck check;
  check.sessions_under_old_rules = std::ssize(sessions_under_old_rules(store, check.faults));
  return check;
}

RedactionReport redact_store(Store& store, bool dry_run) {
  store.tune_for(Job::bulk_write);
  db::Transaction transaction = store.db().write();
  std::vector<std::string> faults;  // check_rules() reports them.
  const std::vector<Outdated> sessions = sessions_under_old_rules(store, faults);
  RedactionReport report{.sessions = std::ssize(sessions)};

  Ledger ledger(store);
  for (const Outdated& outdated : sessions) redact_entries(store, ledger, outdated, report);
  ledger.flush();
  for (const Outdated& outdated : sessions) {
    Session& session = ledger.session(outdated.session);
    report.secrets += static_cast<std::int64_t>(redact_fields(outdated.redactor, session.info));
    renew_first_prompt(store, session);
    session.rules = outdated.redactor.version();
    clear_sources_of(store, session.key);
  }
  ledger.flush();
  report.secrets += redact_paths(store, faults);
  if (dry_run) return report;

  if (report.secrets > 0) mark_for_scrub(store);
  transaction.commit();
  finish_upkeep(store);
  return report;
}

}  // namespace annals::history
