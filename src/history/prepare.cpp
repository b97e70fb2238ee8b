#include "history/prepare.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "history/redaction.hpp"

namespace annals::history {
namespace {

PreparedSession prepare_session(logs::SessionEvents& read, const Site& site, OpenCalls& calls,
                                TermCounter& counter) {
  PreparedSession session{std::move(read.session), &site};
  if (site.is_excluded) return session;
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

Sites::Sites(Store& store)
    : config_(&store.config()), placer_(store), user_redactor_(config_->redaction) {}

const Site& Sites::of(const logs::SessionInfo& session) {
  const std::scoped_lock lock(mutex_);
  const std::string& folder = session.workspace.empty() ? session.cwd : session.workspace;
  const std::array key{session.cwd, session.workspace, session.remote};
  const auto known = by_folders_and_remote_.find(key);
  if (known != by_folders_and_remote_.end()) return known->second;

  Site site{placer_.place(folder, session.remote), user_redactor_};
  Workspace& workspace = site.placement.workspace;
  site.is_excluded = is_excluded(*config_, folder) || is_excluded(*config_, session.cwd) ||
                     is_excluded(*config_, workspace.path);
  if (!site.is_excluded) site.redactor = redactor_for(*config_, workspace.path);
  site.redactor.apply(workspace.path);
  site.redactor.apply(workspace.remote);
  return by_folders_and_remote_[key] = std::move(site);
}

PreparedBatch prepare(logs::Batch batch, Sites& sites, OpenCalls& calls, TermCounter& counter) {
  if (batch.restarted) calls = {};
  PreparedBatch prepared{.notes = notes_of(batch, sites.user_redactor()),
                         .restarted = batch.restarted,
                         .is_last = batch.is_last};
  bool folder_holds_secret = false;
  for (logs::SessionEvents& read : batch.sessions) {
    const std::string folder = read.session.cwd;
    prepared.sessions.push_back(prepare_session(read, sites.of(read.session), calls, counter));
    folder_holds_secret = folder_holds_secret || prepared.sessions.back().info.cwd != folder;
  }
  // The cursor names the folder. If that cannot be stored, the log is read anew when it grows.
  if (!folder_holds_secret) prepared.position = {std::move(batch.cursor), calls};
  return prepared;
}

}  // namespace annals::history
