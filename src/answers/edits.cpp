#include "answers/edits.hpp"

#include <algorithm>
#include <utility>

#include "answers/file_names.hpp"
#include "history/store/transcript.hpp"

namespace annals::answers {
namespace {

// The position of each edit of the file that did not fail. A call and its result both list the
// file, so they are paired by id and counted once.
std::vector<std::int64_t> edits_among(const std::vector<std::int64_t>& positions,
                                      history::Transcript& transcript,
                                      const std::function<bool(const std::string&)>& is_the_file) {
  std::vector<std::pair<std::string, std::int64_t>> calls;
  for (const std::int64_t position : positions) {
    const Event& event = transcript.at(position).event;
    if (std::ranges::none_of(event.files_edited, is_the_file)) continue;
    const auto is_same_call = [&](const auto& call) {
      return !event.call_id.empty() && call.first == event.call_id;
    };
    if (event.failed) std::erase_if(calls, is_same_call);
    if (!event.failed && std::ranges::none_of(calls, is_same_call))
      calls.emplace_back(event.call_id, position);
  }
  std::vector<std::int64_t> edits;
  std::ranges::transform(calls, std::back_inserter(edits),
                         [](const auto& call) { return call.second; });
  return edits;
}

std::vector<EditingTurn> turns_of(const std::vector<std::int64_t>& edits,
                                  history::Transcript& transcript) {
  std::vector<EditingTurn> turns;
  std::optional<std::int64_t> last_prompt;
  for (const std::int64_t edit : edits) {
    const std::optional<std::int64_t> prompt = transcript.prompt_before(edit);
    if (turns.empty() || prompt != last_prompt)
      turns.push_back({.seq = transcript.seq_at(edit),
                       .time = transcript.at(edit).event.time,
                       .prompt = prompt ? transcript.whole_at(*prompt).text : ""});
    last_prompt = prompt;
    ++turns.back().edits;
  }
  return turns;
}

// `results` are the positions of the results that report commits. Each is listed once.
std::vector<history::Commit> commits_after(const std::vector<std::int64_t>& edits,
                                           const std::vector<std::int64_t>& results,
                                           history::Transcript& transcript) {
  std::vector<history::Commit> commits;
  auto last = results.end();
  for (const std::int64_t edit : edits) {
    const auto next = std::ranges::upper_bound(results, edit);
    if (next != results.end() && std::exchange(last, next) != next)
      std::ranges::move(history::commits_in(transcript.at(*next).event),
                        std::back_inserter(commits));
  }
  return commits;
}

}  // namespace

std::vector<EditingSession> find_edits(history::Store& store, const history::Scope& scope,
                                       const std::string& path, std::size_t limit) {
  const std::vector<history::Findings> commits =
      history::find_entries(store, scope, {{history::commit_term()}});
  std::vector<EditingSession> found;
  FileNames names;
  for (const auto& [id, positions] :
       history::find_entries(store, scope, history::terms_for_edits(path))) {
    if (found.size() == limit) break;
    const history::Session session = history::load_session(store, id);
    history::Transcript transcript(store, id);
    const std::vector<std::int64_t> edits =
        edits_among(positions, transcript,
                    [&](const std::string& logged) { return names.of(logged, session) == path; });
    if (edits.empty()) continue;
    found.push_back({session, turns_of(edits, transcript)});
    if (const auto own = std::ranges::find(commits, id, &history::Findings::session);
        own != commits.end())
      found.back().commits = commits_after(edits, own->positions, transcript);
  }
  return found;
}

}  // namespace annals::answers
