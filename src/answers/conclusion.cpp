#include "answers/conclusion.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "answers/blame/edit_log.hpp"
#include "answers/blame/source_text.hpp"
#include "base/text.hpp"
#include "events/requests.hpp"
#include "history/index/edit_terms.hpp"

namespace annals::answers {
namespace {

constexpr std::int64_t entries_read_of_a_turn = 120;
constexpr std::size_t files_of_a_turn = 3;
// An edit is logged before it is made, and a formatter may follow it.
constexpr std::int64_t writing_slack_ms = minute_ms;

struct TurnEnd {
  std::int64_t position = 0;              // Just after it.
  std::optional<std::int64_t> last_word;  // The position of a reply that no call follows.
};

// Whether a prompt says that the answer before it was wrong.
bool is_objection(std::string_view prompt) {
  constexpr std::size_t opening_bytes = 200;
  const std::string opening = to_lower(without_preamble(prompt).substr(0, opening_bytes));
  constexpr std::array signs{"still ",   "revert",   "undo",    "wrong",     "n't work",
                             "not work", "n't help", "n't fix", "same error"};
  return starts_with_one_of(opening, {"no,", "no.", "no ", "nope", "not "}) ||
         std::ranges::any_of(signs, [&](const char* sign) { return contains(opening, sign); });
}

// The work goes on after an objection, and after an interruption that ends in "go on". Any other
// prompt may be about something else.
TurnEnd end_of_turn(history::Transcript& transcript, std::int64_t position) {
  TurnEnd end{.position = position};
  for (; end.position < transcript.size(); ++end.position) {
    const EventKind kind = transcript.kind_at(end.position);
    if (kind == EventKind::prompt && end.position > position) {
      const std::string& prompt = transcript.at(end.position).event.text;
      if (!is_objection(prompt) && (end.last_word || !is_assent(prompt))) break;
      end.last_word.reset();
    }
    if (kind == EventKind::reply) end.last_word = end.position;
    if (kind == EventKind::tool_call) end.last_word.reset();
  }
  return end;
}

bool holds_text(std::string_view file, std::string_view text) {
  std::string whole;
  std::string part;
  history::append_squeezed(whole, file);
  history::append_squeezed(part, text);
  return !part.empty() && contains(whole, part);
}

TouchedFile::State state_of_file(const std::string& top, const std::string& path,
                                 const FileChange& change, Time ended) {
  using State = TouchedFile::State;
  const std::optional<FileStamp> stamp = stamp_of_file(whole_path(top, path));
  if (!stamp) return State::gone;
  // The session itself may have taken the edit back in a later turn.
  const bool keeps_edit = holds_text(read_source(top, path).value_or(""), change.after);
  if (!keeps_edit && !trim(change.after).empty()) return State::changed;
  if (stamp->modified_ns / ns_a_ms <= ended + writing_slack_ms) return State::unchanged;
  return keeps_edit ? State::keeps_edit : State::changed;
}

}  // namespace

Conclusion conclusion_of(history::Store& store, const history::Session& session,
                         std::int64_t position, const std::string& top) {
  history::Transcript transcript(store, session.id);
  const auto [end, last_word] = end_of_turn(transcript, position);
  const std::int64_t begin =
      std::max(transcript.prompt_before(position + 1).value_or(0), end - entries_read_of_a_turn);
  Conclusion conclusion;
  if (last_word)
    conclusion.reply = {transcript.at(*last_word).event.text, transcript.seq_at(*last_word)};
  FileNames names;
  std::set<std::string> failed_calls;
  for (std::int64_t at = end - 1; at >= begin && conclusion.files.size() < files_of_a_turn; --at) {
    const Event& event = transcript.at(at).event;
    if (event.kind == EventKind::tool_result && event.failed) failed_calls.insert(event.call_id);
    if (event.kind != EventKind::tool_call || failed_calls.contains(event.call_id)) continue;
    for (const FileChange& change : changes_of(event)) {
      if (change.path.empty() || change.kind == FileChange::Kind::remove ||
          !change.moved_to.empty())
        continue;
      const std::string path = names.of(change.path, session);
      if (conclusion.files.size() < files_of_a_turn && is_in_project(path) &&
          std::ranges::count(conclusion.files, path, &TouchedFile::path) == 0)
        conclusion.files.push_back({path, state_of_file(top, path, change, session.ended)});
    }
  }
  return conclusion;
}

}  // namespace annals::answers
