#include "history/import/prepare.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "history/redaction.hpp"

namespace annals::history {
namespace {

// All that follows a move into an excluded folder may speak of it, wherever the session goes next.
const Exclusion* cut_at_excluded_move(hosts::SessionEvents& read, WorkspacePolicies& policies) {
  for (const hosts::Move& move : read.moves) {
    if (const Exclusion* exclusion = policies.exclusion_of(move.folder)) {
      read.events.resize(move.first_event);
      read.session.title.clear();
      return exclusion;
    }
  }
  return nullptr;
}

PreparedSession prepare_session(hosts::SessionEvents& read, WorkspacePolicies& policies,
                                OpenCalls& calls, TermCounter& counter) {
  const WorkspacePolicy& policy = policies.of(read.session);
  if (policy.exclusion)
    return {.info = std::move(read.session), .policy = &policy, .exclusion = &*policy.exclusion};
  const Exclusion* exclusion = cut_at_excluded_move(read, policies);
  PreparedSession session{
      .info = std::move(read.session), .policy = &policy, .exclusion = exclusion};
  redact_fields(policy.redactor, session.info);
  session.entries.reserve(read.events.size());
  for (Event& event : read.events) {
    Entry& entry = session.entries.emplace_back(Entry{std::move(event)});
    redact_fields(policy.redactor, entry.event);
    calls.pair(entry);
    counter.analyse(entry);
  }
  session.blocks = pack_blocks(session.entries);
  return session;
}

LogNotes notes_of(const hosts::Batch& batch, const redact::Redactor& redactor) {
  LogNotes notes{.skipped_lines = std::ranges::count_if(batch.problems, &hosts::Problem::skipped),
                 .problems = batch.problems};
  for (const auto& [type, count] : batch.unknown_records) {
    std::string name = type;
    redactor.apply(name);
    notes.unknown_records[one_line(name, 80)] += count;
  }
  return notes;
}

}  // namespace

WorkspacePolicies::WorkspacePolicies(Store& store, const Workspace& caller)
    : config_(&store.config()),
      resolver_(store, caller),
      user_redactor_(config_->redaction),
      exclusions_(store) {
  for (db::Rows rows = store.db().query("SELECT alias, name FROM session_aliases"); rows.next();)
    known_ids_[rows.hash(0)] = rows.bytes(1);
}

const WorkspacePolicy& WorkspacePolicies::of(const SessionInfo& session) {
  const std::scoped_lock lock(mutex_);
  std::tuple key{session.cwd, session.workspace, session.remote, WorkspaceId{0}};
  if (!policies_.contains(key)) {
    const std::string& folder = session.workspace.empty() ? session.cwd : session.workspace;
    policies_.emplace(key, policy_at(resolver_.place(folder, session.remote), session));
  }
  const WorkspacePolicy& present = policies_.at(key);
  const std::optional<Workspace> earlier =
      resolver_.earlier_workspace(present.placement, session.created, session.remote);
  if (!earlier) return present;
  std::get<WorkspaceId>(key) = earlier->id;
  if (!policies_.contains(key)) policies_.emplace(key, policy_at({*earlier}, session));
  return policies_.at(key);
}

WorkspacePolicy WorkspacePolicies::policy_at(Placement placement, const SessionInfo& session) {
  WorkspacePolicy policy{std::move(placement), user_redactor_};
  for (const std::string& folder : {session.cwd, session.workspace}) {
    if (!policy.exclusion)
      policy.exclusion = exclusions_.find(folder, policy.placement, session.remote);
  }
  Workspace& workspace = policy.placement.workspace;
  if (!policy.exclusion) policy.redactor = redactor_of(workspace);
  policy.redactor.apply(workspace.path);
  policy.redactor.apply(workspace.remote);
  return policy;
}

const Exclusion* WorkspacePolicies::exclusion_of(const std::string& folder) {
  if (exclusions_.is_empty()) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (!moves_.contains(folder))
    moves_[folder] = exclusions_.find(folder, resolver_.place(folder), "");
  const std::optional<Exclusion>& exclusion = moves_.at(folder);
  return exclusion ? &*exclusion : nullptr;
}

const redact::Redactor& WorkspacePolicies::redactor_of(WorkspaceId id) {
  const std::scoped_lock lock(mutex_);
  return redactor_of(resolver_.workspace_with(id).value_or(Workspace{.id = id}));
}

const redact::Redactor& WorkspacePolicies::redactor_of(const Workspace& workspace) {
  if (!redactors_.contains(workspace.id))
    redactors_.emplace(workspace.id,
                       redactor_for(*config_, resolver_.governing_folders(workspace)));
  return redactors_.at(workspace.id);
}

PreparedBatch prepare(hosts::Batch batch, WorkspacePolicies& policies, OpenCalls& calls,
                      TermCounter& counter) {
  if (batch.restarted) calls = {};
  PreparedBatch prepared{.notes = notes_of(batch, policies.user_redactor()),
                         .restarted = batch.restarted,
                         .is_last = batch.is_last};
  bool folder_holds_secret = false;
  for (hosts::SessionEvents& read : batch.sessions) {
    const std::string folder = read.session.cwd;
    prepared.sessions.push_back(prepare_session(read, policies, calls, counter));
    folder_holds_secret = folder_holds_secret || prepared.sessions.back().info.cwd != folder;
  }
  // The cursor names the folder. If that cannot be stored, the log is read anew when it grows.
  if (!folder_holds_secret) prepared.position = {std::move(batch.cursor), calls};
  return prepared;
}

}  // namespace annals::history
