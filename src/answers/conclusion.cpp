#include "answers/conclusion.hpp"

#include <algorithm>
#include <set>

#include "answers/blame/edit_log.hpp"
#include "answers/blame/source_text.hpp"
#include "base/text.hpp"
#include "history/index/edit_terms.hpp"

namespace annals::answers {
namespace {

constexpr std::int64_t entries_read_of_a_turn = 120;
constexpr std::size_t files_of_a_turn = 3;
constexpr int interruptions_followed = 2;
// An edit is logged before it is made, and a formatter may follow it.
constexpr std::int64_t writing_slack_ms = minute_ms;

struct TurnEnd {
  std::int64_t position = 0;              // Just after it.
  std::optional<std::int64_t> last_word;  // The position of a reply that no call follows.
};

// A turn that was interrupted has no last word, and its work mostly goes on in the next.
TurnEnd end_of_turn(const history::Transcript& transcript, std::int64_t position) {
  TurnEnd end{.position = position};
  for (int prompts = 0; end.position < transcript.size(); ++end.position) {
    const EventKind kind = transcript.kind_at(end.position);
    if (kind == EventKind::prompt && end.position > position &&
        (end.last_word || ++prompts > interruptions_followed))
      break;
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
  if (stamp->modified_ns / ns_a_ms <= ended + writing_slack_ms) return State::unchanged;
  return holds_text(read_source(top, path).value_or(""), change.after) ? State::keeps_edit
                                                                       : State::changed;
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
