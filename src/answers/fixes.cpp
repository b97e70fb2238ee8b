#include "answers/fixes.hpp"

#include <algorithm>

#include "answers/file_names.hpp"
#include "base/text.hpp"
#include "history/index/failure_terms.hpp"
#include "history/store/transcript.hpp"

namespace annals::answers {
namespace {

constexpr std::int64_t max_entries_to_a_success = 3000;
constexpr std::int64_t max_entries_back_to_a_call = 300;

// The command of the call that this result answers; empty if it is not found.
std::string command_of(history::Transcript& transcript, std::int64_t result) {
  const std::string id = transcript.at(result).event.call_id;
  for (std::int64_t at = result - 1;
       at >= std::max<std::int64_t>(0, result - max_entries_back_to_a_call); --at) {
    if (transcript.kind_at(at) == EventKind::tool_call && transcript.at(at).event.call_id == id)
      return std::string(trim(transcript.at(at).event.command));
  }
  return {};
}

void add_once(std::vector<std::string>& list, std::string item) {
  if (!item.empty() && std::ranges::count(list, item) == 0) list.push_back(std::move(item));
}

// Returns the position of the success, and fills in the steps before it.
std::optional<std::int64_t> follow_to_success(history::Transcript& transcript, std::int64_t failure,
                                              Fix& fix) {
  FileNames names;
  std::map<std::string, std::string> commands;  // By call.
  for (std::int64_t at = failure + 1;
       at < std::min(transcript.size(), failure + max_entries_to_a_success); ++at) {
    const history::Entry& entry = transcript.at(at);
    const Event& event = entry.event;
    if (event.kind == EventKind::tool_call) commands[event.call_id] = trim(event.command);
    if (event.kind != EventKind::tool_result || event.failed) continue;
    // A command that was only started in the background has not passed.
    if (commands[event.call_id] == fix.command &&
        !event.text.starts_with("Command running in background"))
      return at;
    if (!entry.is_own) add_once(fix.commands, commands[event.call_id]);
    for (const std::string& path : event.files_edited)
      add_once(fix.files, names.of(path, fix.session));
  }
  return std::nullopt;
}

std::vector<Fix> fixes_in(history::Store& store, const history::Findings& failures,
                          const FixRequest& request) {
  const history::Session session = history::load_session(store, failures.session);
  std::vector<Fix> fixes;
  if (request.is_strict && history::is_from_elsewhere(store, session)) return fixes;
  history::Transcript transcript(store, session.id);
  // By command, how far it has been followed. Failures before that belong to the same fix.
  std::map<std::string, std::int64_t> followed_until;
  for (const std::int64_t failure : failures.positions) {
    if (request.stop.requested()) break;
    const Event& result = transcript.at(failure).event;
    if (!result.failed || !request.error.is_in(result.text, request.is_strict)) continue;
    Fix fix{.session = session,
            .failed_seq = transcript.seq_at(failure),
            .time = result.time,
            .command = command_of(transcript, failure)};
    if (fix.command.empty() || failure < followed_until[fix.command]) continue;
    const std::optional<std::int64_t> success = follow_to_success(transcript, failure, fix);
    followed_until[fix.command] = success.value_or(failure + max_entries_to_a_success / 2);
    if (!success) continue;
    fix.passed_seq = transcript.seq_at(*success);
    fixes.push_back(std::move(fix));
  }
  return fixes;
}

}  // namespace

std::vector<Fix> find_fixes(history::Store& store, const FixRequest& request) {
  std::vector<Fix> fixes;
  for (const history::Findings& failures :
       history::find_entries(store, request.scope, history::terms_for_failures(request.error))) {
    if (static_cast<std::size_t>(std::ranges::count_if(fixes, &Fix::has_steps)) >= request.limit ||
        request.stop.requested())
      break;
    std::ranges::move(fixes_in(store, failures, request), std::back_inserter(fixes));
  }
  std::ranges::stable_sort(fixes, std::greater(),
                           [](const Fix& fix) { return std::pair(fix.has_steps(), fix.time); });
  fixes.resize(std::min(fixes.size(), request.limit));
  return fixes;
}

}  // namespace annals::answers
