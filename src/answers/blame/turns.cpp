#include "answers/blame/turns.hpp"

#include "base/text.hpp"
#include "events/requests.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t reason_characters = 400;
// A shorter reply only announces a step: "Now the tests:".
constexpr std::size_t least_explaining_bytes = 80;
constexpr int replies_looked_at = 4;
constexpr int prompts_looked_at = 8;

// Of the nearest such entry in that direction, within the turn.
std::optional<std::int64_t> nearest(const history::Transcript& transcript, std::int64_t position,
                                    std::int64_t step, EventKind kind) {
  for (position += step; position >= 0 && position < transcript.size(); position += step) {
    const EventKind found = transcript.kind_at(position);
    if (found == kind) return position;
    if (found == EventKind::prompt) break;
  }
  return std::nullopt;
}

// Some hosts log a model call before what it said, and some after.
std::string model_at(history::Transcript& transcript, std::int64_t position) {
  std::optional<std::int64_t> call = nearest(transcript, position, -1, EventKind::model_call);
  if (!call) call = nearest(transcript, position, 1, EventKind::model_call);
  if (!call) return {};
  // Calls that the reply made on the side follow its own.
  while (*call > 0 && transcript.kind_at(*call - 1) == EventKind::model_call) --*call;
  return transcript.whole_at(*call).model;
}

// A reply ends with what it offers to do, so its last paragraphs are kept.
std::string proposal_in(std::string_view reply) {
  reply = trim(reply);
  std::size_t start = reply.size();
  while (start > 0 && reply.size() - start < reason_characters / 2) {
    const std::size_t gap = reply.rfind('\n', start - 1);
    const std::size_t earlier = gap == std::string_view::npos ? 0 : gap;
    if (start < reply.size() && reply.size() - earlier > reason_characters) break;
    start = earlier;
  }
  if (reply.size() - start > reason_characters)
    start = character_start(reply, reply.size() - reason_characters);
  return (start > 0 ? "… " : "") + one_line(reply.substr(start), reason_characters);
}

std::string explanation_at(history::Transcript& transcript, std::int64_t edit) {
  std::optional<std::int64_t> reply = nearest(transcript, edit, -1, EventKind::reply);
  if (!reply) reply = nearest(transcript, edit, -1, EventKind::reasoning);
  if (!reply) reply = nearest(transcript, edit, 1, EventKind::reply);
  if (!reply) return {};
  std::string closest = one_line(transcript.whole_at(*reply).text, reason_characters);
  for (int looked = 1; closest.size() < least_explaining_bytes && looked < replies_looked_at;
       ++looked) {
    reply = nearest(transcript, *reply, -1, EventKind::reply);
    if (!reply) break;
    const std::string earlier = transcript.whole_at(*reply).text;
    if (earlier.size() >= least_explaining_bytes)
      return one_line(earlier, reason_characters - least_explaining_bytes) + " … " + closest;
  }
  if (closest.size() >= least_explaining_bytes) return closest;
  // Nothing before it explains, but the turn's last reply sums it up.
  std::optional<std::int64_t> last;
  for (reply = nearest(transcript, edit, 1, EventKind::reply); reply;
       reply = nearest(transcript, *reply, 1, EventKind::reply))
    last = reply;
  const std::string summary =
      last ? one_line(transcript.whole_at(*last).text, reason_characters - least_explaining_bytes)
           : "";
  return summary.size() > closest.size() ? closest + " … " + summary : closest;
}

Reasons reasons_for(history::Transcript& transcript, std::optional<std::int64_t> prompt,
                    std::int64_t edit) {
  Reasons reasons{.explanation = explanation_at(transcript, edit)};
  if (!prompt) return reasons;
  reasons.prompt = transcript.whole_at(*prompt).text;
  if (is_assent(reasons.prompt)) {
    if (const auto reply = nearest(transcript, *prompt, -1, EventKind::reply))
      reasons.proposal = proposal_in(transcript.whole_at(*reply).text);
  }
  for (int looked = 0; prompt && reasons.request.empty() && looked < prompts_looked_at; ++looked) {
    const std::string text = transcript.whole_at(*prompt).text;
    reasons.request = gist_of(text);
    reasons.is_plan = !plan_heading(text).empty();
    prompt = transcript.prompt_before(*prompt);
  }
  if (reasons.request.empty()) reasons.request = one_line(reasons.prompt, reason_characters);
  return reasons;
}

}  // namespace

std::vector<EditingTurn> turns_of(history::Store& store, const LoggedEdits& edits,
                                  const std::vector<std::size_t>& chosen) {
  std::map<history::SessionId, std::vector<std::size_t>> by_session;
  for (const std::size_t index : chosen) by_session[edits[index].place.session].push_back(index);
  std::vector<EditingTurn> turns;
  for (const auto& [session, indexes] : by_session) {
    history::Transcript transcript(store, session);
    std::map<std::optional<std::int64_t>, std::size_t> turn_of_prompt;
    for (const std::size_t index : indexes) {
      const LoggedEdit& edit = edits[index];
      const std::optional<std::int64_t> prompt = transcript.prompt_before(edit.place.position);
      const auto [turn, is_new] = turn_of_prompt.try_emplace(prompt, turns.size());
      if (is_new)
        turns.push_back(
            {.session = session,
             .seq = edit.seq,
             .time = edit.time,
             .model = edit.model.empty() ? model_at(transcript, edit.place.position) : edit.model,
             .reasons = reasons_for(transcript, prompt, edit.place.position)});
      turns[turn->second].edits.push_back(index);
    }
  }
  std::ranges::sort(turns, {}, [](const EditingTurn& turn) { return turn.edits.front(); });
  return turns;
}

}  // namespace annals::answers
