#include "agent/callers.hpp"

#include <algorithm>

#include "base/os/state_file.hpp"
#include "history/import/own_output.hpp"

namespace annals::agent {
namespace {

// A person may take a while to permit the call.
constexpr std::int64_t note_life_ms = 10 * minute_ms;
// A note older than this gives way to a newer one that also matches.
constexpr std::int64_t fresh_note_ms = 10 * second_ms;
constexpr std::int64_t callers_patience_ms = 120;
constexpr std::size_t max_notes = 64;

struct CallerNote {
  Identity identity;
  Time time = 0;
  std::string call_id;
  Hash arguments = 0;
  bool is_shell = false;
  Hash workspace = 0;

  static auto fields(auto& self) {
    return std::tie(self.identity.actor, self.identity.run, self.time, self.call_id, self.arguments,
                    self.is_shell, self.workspace);
  }
};

class CallerNotes {
 public:
  static std::string path_in(const std::string& store) { return store + "/hooks/callers"; }

  explicit CallerNotes(const std::string& store)
      : file_(path_in(store), 1, Stop().within(callers_patience_ms)),
        notes_(file_.load<std::vector<CallerNote>>()) {
    std::erase_if(notes_, [](const CallerNote& note) { return now() - note.time > note_life_ms; });
  }
  std::vector<CallerNote>& all() { return notes_; }
  void save() { file_.save(notes_); }

 private:
  StateFile file_;
  std::vector<CallerNote> notes_;  // The oldest first.
};

}  // namespace

void note_caller(const std::string& store, const std::string& workspace,
                 const hosts::HookPayload& payload) {
  using hosts::Moment;
  const Event& call = payload.call;
  const bool is_of_tool =
      payload.moment == Moment::before_tool || payload.moment == Moment::after_tool;
  const bool may_change_notes =
      is_of_tool ? history::calls_annals(call) : exists(CallerNotes::path_in(store));
  if (!may_change_notes) return;
  CallerNotes notes(store);
  // A tool hook replaces or ends the note of its own call. Any other hook ends all the actor's
  // notes.
  std::erase_if(notes.all(), [&](const CallerNote& note) {
    return note.identity.actor == payload.actor() &&
           (!is_of_tool || (note.call_id == call.call_id && note.arguments == payload.arguments));
  });
  if (payload.moment == Moment::before_tool) {
    if (notes.all().size() >= max_notes) notes.all().erase(notes.all().begin());
    notes.all().push_back({.identity = {.actor = payload.actor(), .run = payload.session},
                           .time = now(),
                           .call_id = call.call_id,
                           .arguments = payload.arguments,
                           .is_shell = !call.command.empty(),
                           .workspace = hash_text(workspace)});
  }
  notes.save();
}

std::optional<Identity> take_mcp_caller(const std::string& store, std::string_view call_id,
                                        Hash arguments, const std::string& workspace) {
  if (!exists(CallerNotes::path_in(store))) return std::nullopt;
  CallerNotes notes(store);
  std::vector<CallerNote>& all = notes.all();
  auto best = call_id.empty() ? all.end() : std::ranges::find(all, call_id, &CallerNote::call_id);
  const bool is_named = best != all.end();
  // Equal calls arrive in the order of their hooks, but an old note may be of one that was denied.
  for (auto note = all.begin(); note != all.end() && !is_named; ++note) {
    const bool is_another_call = !call_id.empty() && !note->call_id.empty();
    if (note->is_shell || is_another_call || note->arguments != arguments ||
        note->workspace != hash_text(workspace))
      continue;
    if (best == all.end() || now() - best->time > fresh_note_ms) best = note;
  }
  if (best == all.end()) return std::nullopt;
  Identity identity = best->identity;
  all.erase(best);
  notes.save();
  return identity;
}

std::optional<Identity> shell_caller(const std::string& store, const std::string& run,
                                     const std::string& workspace) {
  if (!exists(CallerNotes::path_in(store))) return std::nullopt;
  std::optional<Identity> caller;
  CallerNotes notes(store);
  for (const CallerNote& note : notes.all()) {
    if (!note.is_shell ||
        (run.empty() ? note.workspace != hash_text(workspace) : note.identity.run != run))
      continue;
    if (caller && caller->actor != note.identity.actor) {
      throw Error(
          ErrorCode::ambiguous,
          "several agents are running annals at this moment, and their host does not say which one "
          "you are",
          "repeat it with --actor and the name that your working context gives you, or try again");
    }
    caller = note.identity;
  }
  return caller;
}

}  // namespace annals::agent
