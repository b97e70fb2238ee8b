#include "agent/recall_advice.hpp"

#include <algorithm>
#include <utility>

#include "agent/file_notes.hpp"
#include "agent/recall.hpp"
#include "answers/file_names.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/changes.hpp"

namespace annals::agent {
namespace {

constexpr std::int64_t recall_ms = 1500;
constexpr std::size_t max_prompt_bytes = std::size_t{64} << 10;

// The call's files that are not yet in `edited`, from the top of the worktree. It adds them there.
std::vector<std::string> newly_edited_files(const hosts::HookPayload& payload,
                                            const std::string& workspace,
                                            std::vector<Hash>& edited) {
  const history::Session session{.info = {.cwd = payload.cwd}, .root = workspace};
  answers::FileNames names;
  std::vector<std::string> files;
  for (const FileChange& change : changes_of(payload.call)) {
    if (change.path.empty()) continue;
    std::string path = names.of(change.path, session);
    if (std::ranges::count(edited, hash_text(path)) > 0) continue;
    edited.push_back(hash_text(path));
    files.push_back(std::move(path));
  }
  return files;
}

}  // namespace

void tell_of_earlier_sessions(const hosts::HookPayload& payload, const HookSurroundings& around,
                              RecallState& state, AdviceText& advice) {
  constexpr std::string_view introduction =
      "Annals: earlier work in this project may bear on this prompt. Check it against the code.";
  const SessionInfo own{.host = std::string(around.host->name), .id = payload.session};
  RecallRequest request{.prompt = valid_utf8(payload.prompt.substr(0, max_prompt_bytes)),
                        .own_session = history::session_key(own),
                        .told = state.sessions,
                        .stop = Stop().within(recall_ms)};
  if (!is_worth_recalling_for(request.prompt)) return;
  around.redactor.apply(request.prompt);

  // The last session is dropped until the rest fit the allowance.
  for (std::vector<Recalled> found = recall(request, around.worktree); !found.empty();
       found.pop_back()) {
    std::string lines;
    for (const Recalled& one : found) lines += one.lines + "\n";
    if (!advice.add_recalled(introduction, lines)) continue;
    for (const Recalled& one : found) state.sessions.push_back(one.session);
    return;
  }
}

void tell_of_edited_files(const hosts::HookPayload& payload, const HookSurroundings& around,
                          RecallState& state, AdviceText& advice) {
  if (around.read_team_board || !exists(board::Store::path_in(around.store))) return;
  const std::vector<std::string> files =
      newly_edited_files(payload, around.workspace, state.edited_files);
  if (files.empty()) return;

  board::Store store(around.store, hook_patience_ms);
  const db::Transaction snapshot = store.db().snapshot();
  const board::Scope scope = store.scope_of(around.workspace);
  std::vector<board::FactId> noted = state.noted_facts;
  std::string lines;
  for (const std::string& path : files) {
    for (const FileNote& note : notes_on_file(store, scope, around.worktree.top, path)) {
      if (std::ranges::count(noted, note.fact) > 0) continue;
      noted.push_back(note.fact);
      lines += note.line;
    }
  }
  if (!lines.empty() &&
      advice.add_recalled("Annals: the board has notes on what you are editing.", lines))
    state.noted_facts = std::move(noted);
}

}  // namespace annals::agent
