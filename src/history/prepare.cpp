#include "history/prepare.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "history/redaction.hpp"

namespace annals::history {
namespace {

// All that follows a move into an excluded folder may speak of it, wherever the session goes next.
const Exclusion* cut_at_excluded_move(logs::SessionEvents& read, Sites& sites) {
  for (const logs::Move& move : read.moves) {
    if (const Exclusion* exclusion = sites.exclusion_of(move.folder)) {
      read.events.resize(move.first_event);
      read.session.title.clear();
      return exclusion;
    }
  }
  return nullptr;
}

PreparedSession prepare_session(logs::SessionEvents& read, Sites& sites, OpenCalls& calls,
                                TermCounter& counter) {
  const Site& site = sites.of(read.session);
  if (site.exclusion) return {std::move(read.session), &site, &*site.exclusion};
  const Exclusion* exclusion = cut_at_excluded_move(read, sites);
  PreparedSession session{std::move(read.session), &site, exclusion};
  redact_fields(site.redactor, session.info);
  session.entries.reserve(read.events.size());
  for (logs::Event& event : read.events) {
    Entry& entry = session.entries.emplace_back(Entry{std::move(event)});
    redact_fields(site.redactor, entry.event);
    calls.pair(entry);
    counter.analyse(entry);
  }
  session.blocks = pack_blocks(session.entries);
  return session;
}

LogNotes notes_of(const logs::Batch& batch, const redact::Redactor& redactor) {
  LogNotes notes{.skipped_lines = std::ranges::count_if(batch.problems, &logs::Problem::skipped),
                 .problems = batch.problems};
  for (const auto& [type, count] : batch.unknown_records) {
    std::string name = type;
    redactor.apply(name);
    notes.unknown_records[one_line(name, 80)] += count;
  }
  return notes;
}

}  // namespace

Sites::Sites(Store& store, const Workspace& caller)
    : config_(&store.config()),
      placer_(store, caller),
      user_redactor_(config_->redaction),
      exclusions_(store) {
  for (db::Rows rows = store.db().query("SELECT alias, name FROM session_aliases"); rows.next();)
    known_ids_[rows.hash(0)] = rows.bytes(1);
}

const Site& Sites::of(const logs::SessionInfo& session) {
  const std::scoped_lock lock(mutex_);
  std::tuple key{session.cwd, session.workspace, session.remote, WorkspaceId{0}};
  if (!sites_.contains(key)) {
    const std::string& folder = session.workspace.empty() ? session.cwd : session.workspace;
    sites_.emplace(key, site_at(placer_.place(folder, session.remote), session));
  }
  const Site& present = sites_.at(key);
  const std::optional<Workspace> earlier =
      placer_.earlier_workspace(present.placement, session.created, session.remote);
  if (!earlier) return present;
  std::get<WorkspaceId>(key) = earlier->id;
  if (!sites_.contains(key)) sites_.emplace(key, site_at({*earlier}, session));
  return sites_.at(key);
}

Site Sites::site_at(Placement placement, const logs::SessionInfo& session) {
  Site site{std::move(placement), user_redactor_};
  for (const std::string& folder : {session.cwd, session.workspace}) {
    if (!site.exclusion) site.exclusion = exclusions_.find(folder, site.placement, session.remote);
  }
  Workspace& workspace = site.placement.workspace;
  if (!site.exclusion) site.redactor = redactor_of(workspace);
  site.redactor.apply(workspace.path);
  site.redactor.apply(workspace.remote);
  return site;
}

const Exclusion* Sites::exclusion_of(const std::string& folder) {
  if (exclusions_.is_empty()) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (!moves_.contains(folder))
    moves_[folder] = exclusions_.find(folder, placer_.place(folder), "");
  const std::optional<Exclusion>& exclusion = moves_.at(folder);
  return exclusion ? &*exclusion : nullptr;
}

const redact::Redactor& Sites::redactor_of(WorkspaceId id) {
  const std::scoped_lock lock(mutex_);
  return redactor_of(placer_.workspace_with(id).value_or(Workspace{.id = id}));
}

const redact::Redactor& Sites::redactor_of(const Workspace& workspace) {
  if (!redactors_.contains(workspace.id))
    redactors_.emplace(workspace.id, redactor_for(*config_, placer_.governing_folders(workspace)));
  return redactors_.at(workspace.id);
}

PreparedBatch prepare(logs::Batch batch, Sites& sites, OpenCalls& calls, TermCounter& counter) {
  if (batch.restarted) calls = {};
  PreparedBatch prepared{.notes = notes_of(batch, sites.user_redactor()),
                         .restarted = batch.restarted,
                         .is_last = batch.is_last};
  bool folder_holds_secret = false;
  for (logs::SessionEvents& read : batch.sessions) {
    const std::string folder = read.session.cwd;
    prepared.sessions.push_back(prepare_session(read, sites, calls, counter));
    folder_holds_secret = folder_holds_secret || prepared.sessions.back().info.cwd != folder;
  }
  // The cursor names the folder. If that cannot be stored, the log is read anew when it grows.
  if (!folder_holds_secret) prepared.position = {std::move(batch.cursor), calls};
  return prepared;
}

}  // namespace annals::history
