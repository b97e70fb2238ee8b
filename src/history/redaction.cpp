#include "history/redaction.hpp"

#include "history/import/sources.hpp"
#include "history/nested_secrets.hpp"
#include "history/scrub.hpp"
#include "history/store/entry_writer.hpp"
#include "history/store/titles.hpp"
#include "history/store/transcript.hpp"

namespace annals::history {
namespace {

constexpr std::int64_t ms_a_queue_step = 1000;

// One session's turn to be redacted again.
struct Pass {
  SessionId session = 0;
  redact::Redactor redactor;
  bool has_replaced = false;
  bool has_all_rules = true;  // Otherwise the session is still under older ones afterwards.
};

std::vector<SessionId> sessions_under_old_rules(Store& store, WorkspaceRules& rules) {
  std::vector<SessionId> outdated;
  for (db::Rows rows = store.db().query("SELECT id, rules, workspace FROM sessions");
       rows.next();) {
    if (rules.of(rows.hash(2)).version() != rows.hash(1)) outdated.push_back(rows.integer(0));
  }
  return outdated;
}

void redact_entries(Store& store, EntryWriter& writer, Pass& pass, RedactionReport& report) {
  for (const BlockHeader& block : blocks_of(store, pass.session)) {
    Place place{pass.session, block.first_position};
    for (Entry& entry : load_entries(store, block.id)) {
      const auto secrets = static_cast<std::int64_t>(redact_fields(pass.redactor, entry.event));
      pass.has_replaced = pass.has_replaced || secrets > 0;
      report.secrets += secrets;
      report.events += secrets > 0 ? 1 : 0;
      if (secrets > 0) writer.replace(place, std::move(entry));
      ++place.position;
    }
  }
}

// Runs after all sessions' entries are redacted: a fork's title may come from what is stored with
// its parent.
void redact_descriptions(Store& store, EntryWriter& writer, const std::vector<Pass>& passes,
                         RedactionReport& report) {
  writer.flush();
  for (const Pass& pass : passes) {
    Session& session = writer.session(pass.session);
    const auto secrets = static_cast<std::int64_t>(redact_fields(pass.redactor, session.info));
    report.secrets += secrets;
    // The stored title may end inside a secret, so it is cut anew.
    session.derived_title = derive_title(store, session, pass.redactor);
    if (pass.has_all_rules) session.rules = pass.redactor.version();
    // A read position holds the folder and the files of calls that await their results.
    if (pass.has_replaced || secrets > 0) clear_sources_of(store, session.key);
  }
  writer.flush();
}

std::int64_t redact_paths(Store& store, WorkspaceRules& rules) {
  std::int64_t secrets = 0;
  for (Workspace& workspace : known_workspaces(store)) {
    const redact::Redactor& redactor = rules.of(workspace.id);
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

Pass pass_for(Store& store, SessionId id, WorkspaceRules& rules) {
  const Session session = load_session(store, id);
  const redact::Redactor& all = rules.of(session.workspace);
  const bool has_moved =
      store.db().integer("SELECT has_moved FROM redaction_queue WHERE session = ?", id) != 0;
  // All rules apply if the session has changed workspace, or if only the built-in ones are new.
  // Otherwise the configured rules have changed too, and must wait for redact_store().
  if (has_moved || all.has_settings_of(session.rules)) return {id, all};
  const RedactionSettings built_in{.exceptions = store.config().redaction.exceptions};
  return {.session = id, .redactor = redact::Redactor(built_in), .has_all_rules = false};
}

void add_rules(std::vector<RedactionRule> more, std::vector<RedactionRule>& rules) {
  for (RedactionRule& rule : more) {
    if (std::ranges::count(rules, rule.pattern, &RedactionRule::pattern) == 0)
      rules.push_back(std::move(rule));
  }
}

void add_rules_of_worktrees(const std::string& workspace, std::vector<RedactionRule>& rules) {
  const std::optional<Repository> repository = repository_rooted_at(workspace);
  if (!repository) return;
  for (const std::string& worktree : worktrees_of(repository->git_folder)) {
    try {
      add_rules(load_workspace_rules(worktree), rules);
    } catch (const Error&) {
      continue;  // One stale branch must not keep the whole repository's sessions out.
    }
  }
}

}  // namespace

std::size_t redact_fields(const redact::Redactor& redactor, Event& event) {
  std::size_t secrets = 0;
  const auto apply = [&](std::string& text, std::span<TextRange* const> ranges = {}) {
    if (!text.empty()) secrets += redactor.apply(text, ranges);
  };
  // Values are redacted in place within the whole text, as rules match on the name before a value.
  // The redactor adjusts the ranges that point into it.
  std::vector<TextRange*> ranges;
  for (Argument& argument : event.arguments) {
    apply(argument.name);
    ranges.push_back(&argument.value);
  }
  for (FileEdit& edit : event.edits) {
    apply(edit.path);
    apply(edit.moved_to);
    ranges.insert(ranges.end(), {&edit.before, &edit.after});
  }
  if (event.unsearched_text.empty()) {
    apply(event.text, ranges);
  } else {
    apply(event.text);
    apply(event.unsearched_text, ranges);
  }
  secrets += redact_nested_secrets(redactor, event, ranges);
  for (std::string* field : {&event.tool, &event.command, &event.model}) apply(*field);
  for (std::string& path : event.files_read) apply(path);
  for (std::string& path : event.files_edited) apply(path);
  if (!event.marks.empty()) {
    std::vector<std::string> marks = list_of(*event.marks);
    for (std::string& mark : marks) apply(mark);
    event.marks.edit() = marks_in(marks);
  }
  return secrets;
}

std::size_t redact_fields(const redact::Redactor& redactor, SessionInfo& info) {
  std::size_t secrets = 0;
  for (std::string* field :
       {&info.cwd, &info.workspace, &info.title, &info.remote, &info.branch, &info.agent_type}) {
    if (!field->empty()) secrets += redactor.apply(*field);
  }
  return secrets;
}

std::size_t markers_in(const Event& event) {
  std::size_t markers = 0;
  for (const std::string* field : {&event.text, &event.tool, &event.command, &event.model})
    markers += redact::count_markers(*field);
  for (const auto* paths : {&event.files_read, &event.files_edited}) {
    for (const std::string& path : *paths) markers += redact::count_markers(path);
  }
  for (const std::string& mark : list_of(*event.marks)) markers += redact::count_markers(mark);
  return markers;
}

redact::Redactor redactor_for(const Config& config, const std::string& workspace) {
  return redactor_for(config, std::vector{workspace});
}

redact::Redactor redactor_for(const Config& config, const std::vector<std::string>& workspaces) {
  RedactionSettings settings = config.redaction;
  std::vector<RedactionRule> rules;
  for (const std::string& workspace : workspaces) {
    if (!workspace.starts_with('/')) continue;
    add_rules(load_workspace_rules(workspace), rules);
    add_rules_of_worktrees(workspace, rules);
  }
  settings.rules.insert(settings.rules.end(), rules.begin(), rules.end());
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

const redact::Redactor& WorkspaceRules::of(WorkspaceId id) {
  const auto [known, is_new] = redactors_.try_emplace(id);
  if (!is_new) return known->second;
  const Config& config = store_->config();
  try {
    const Workspace workspace = resolver_.workspace_with(id).value_or(Workspace());
    known->second = redactor_for(config, resolver_.governing_folders(workspace));
  } catch (const Error& error) {
    faults_.emplace_back(error.what());
    known->second = redact::Redactor(config.redaction);
  }
  return known->second;
}

RulesCheck check_rules(Store& store) {
  WorkspaceRules rules(store);
  const std::int64_t outdated = std::ssize(sessions_under_old_rules(store, rules));
  return {outdated, rules.faults()};
}

bool redaction_is_queued(Store& store) {
  return store.db().integer("SELECT 1 FROM redaction_queue LIMIT 1") != 0;
}

void redact_queued(Store& store, const Stop& stop) {
  if (!redaction_is_queued(store)) return;
  WorkspaceRules rules(store);
  while (redaction_is_queued(store) && !stop.requested()) {
    db::Transaction transaction = store.db().write();
    const Stop step = stop.within(ms_a_queue_step);
    EntryWriter writer(store);
    RedactionReport report;
    std::vector<Pass> passes;
    // The newest are the likeliest to be asked for meanwhile.
    for (const SessionId id : store.db().integers(
             "SELECT id FROM redaction_queue JOIN sessions ON id = session ORDER BY ended DESC")) {
      Pass pass = pass_for(store, id, rules);
      if (pass.redactor.version() != writer.session(id).rules) {
        redact_entries(store, writer, pass, report);
        passes.push_back(pass);
      }
      store.db().execute("DELETE FROM redaction_queue WHERE session = ?", id);
      if (step.requested()) break;
    }
    redact_descriptions(store, writer, passes, report);
    store.db().execute(
        "DELETE FROM redaction_queue WHERE session NOT IN (SELECT id FROM sessions)");
    // One scrub at the end serves all steps.
    const bool has_replaced = report.secrets > 0 || store.setting("queue_replaced") != 0;
    const bool is_last = !redaction_is_queued(store);
    store.set("queue_replaced", has_replaced && !is_last ? 1 : 0);
    if (has_replaced && is_last) mark_for_scrub(store);
    transaction.commit();
  }
}

RedactionReport redact_store(Store& store, bool dry_run) {
  store.tune_for(Job::bulk_write);
  db::Transaction transaction = store.db().write();
  WorkspaceRules rules(store);
  std::vector<Pass> passes;
  for (const SessionId id : sessions_under_old_rules(store, rules))
    passes.push_back({id, rules.of(load_session(store, id).workspace)});
  RedactionReport report{.sessions = std::ssize(passes)};

  EntryWriter writer(store);
  for (Pass& pass : passes) redact_entries(store, writer, pass, report);
  redact_descriptions(store, writer, passes, report);
  report.secrets += redact_paths(store, rules);
  if (dry_run) return report;  // The transaction rolls back.

  if (report.secrets > 0) mark_for_scrub(store);
  transaction.commit();
  report.is_scrubbed = finish_scrub(store, readers_patience_ms);
  return report;
}

}  // namespace annals::history
