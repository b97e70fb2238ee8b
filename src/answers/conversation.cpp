#include "answers/conversation.hpp"

#include <algorithm>
#include <utility>

#include "answers/command_line.hpp"
#include "base/text.hpp"
#include "events/requests.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t latest_prompts_kept = 3;
constexpr std::size_t terse_characters = 20;
constexpr std::size_t words_of_a_short_prompt = 10;

// Whether the word refers to work that is already done.
bool points_back(std::string_view word) {
  return is_one_of(
      word.substr(0, word.find_first_of(",.?!'")),
      {"it", "that", "this", "them", "those", "these", "they", "again", "too", "also", "well",
       "instead", "still", "same", "did", "commit", "push", "summarize", "summarise"});
}

// "Thanks" and "continue" answer no proposal.
bool accepts_proposal(std::string_view prompt) {
  if (!is_assent(prompt)) return false;
  const std::string lower = to_lower(prompt);
  return !starts_with_one_of(lower,
                             {"thank", "contin", "please contin", "resume", "retry", "keep"});
}

bool opens_politely(std::string_view lower) {
  return starts_with_one_of(lower, {"can ", "could ", "would you", "please"});
}

// Whether it asks for an answer. "Can you add a test?" asks for work.
bool is_question(std::string_view prompt) {
  const std::string lower = to_lower(gist_of(prompt));
  if (opens_politely(lower)) return contains(lower, " tell me ") || contains(lower, " explain ");
  return lower.ends_with('?') || lower.ends_with("？") ||
         starts_with_one_of(lower, {"what ", "what's ", "why ", "how ", "who "});
}

// Whether it needs the talk before it: "make it wider", "are you sure?", "yes, but skip 3".
bool is_follow_up(std::string_view gist) {
  const std::string lower = to_lower(gist);
  // Other scripts say more in fewer characters, so this counts bytes.
  if (lower.size() < terse_characters) return true;
  const std::vector<std::string_view> words = split(lower, ' ');
  const std::string_view opening = words.front().substr(0, words.front().find_first_of(",."));
  if (is_one_of(opening, {"yes", "yeah", "yep", "yup", "no", "nope", "but", "and", "also"}) &&
      words.size() <= 2 * words_of_a_short_prompt)
    return true;
  if (words.size() > words_of_a_short_prompt) return false;
  const bool asks = lower.ends_with('?') && !opens_politely(lower);
  return asks || std::ranges::any_of(words, points_back);
}

// Without the lines in which a host tells its model how to use the summary, and without the
// model's notes towards it, which say the same at greater length.
std::string_view summary_in(std::string_view text) {
  text = trim(text);
  if (starts_with_one_of(text, {"This session is being continued", "Another language model"}))
    text = trim(text.substr(std::min(text.find('\n'), text.size())));
  if (starts_with_one_of(text, {"Analysis:", "<analysis>"})) {
    const std::size_t summary = std::min(text.find("\nSummary:"), text.find("\n<summary>"));
    if (summary != std::string_view::npos) text.remove_prefix(summary + 1);
  }
  for (const std::string_view label : {"Summary:", "<summary>"}) {
    if (text.starts_with(label)) text.remove_prefix(label.size());
  }
  for (const std::string_view trailer :
       {"\n</summary>", "\nIf you need specific details from before",
        "\nPlease continue the conversation from", "\nContinue the conversation from"})
    text = text.substr(0, text.rfind(trailer));
  return trim(text);
}

}  // namespace

void ConversationReader::add(std::int64_t seq, const Event& event) {
  if (event.kind == EventKind::prompt) add_prompt(seq, without_preamble(event.text));
  if (event.kind == EventKind::tool_call || event.kind == EventKind::tool_result) add_work(event);
  if (event.kind == EventKind::reply && !trim(event.text).empty())
    conversation_.last_reply = {std::string(trim(event.text)), seq};
  if (event.kind == EventKind::compaction && !summary_in(event.text).empty())
    conversation_.summary = {std::string(summary_in(event.text)), seq};
}

ConversationReader::Weight ConversationReader::weight_of(std::string_view prompt) {
  if (!pasted_plan(prompt).empty() || is_bare_command(prompt)) return Weight::request;
  const std::string gist = gist_of(prompt);
  if (gist.empty()) return Weight::idle;
  if (is_chore(prompt)) return Weight::chore;
  return is_follow_up(gist) ? Weight::follow_up : Weight::request;
}

void ConversationReader::set_goal(Passage goal, Weight weight) {
  if (conversation_.agreed_to.seq < goal.seq) conversation_.agreed_to = {};
  conversation_.goal = std::move(goal);
  goal_weight_ = weight;
  goal_led_to_work_ = false;
}

void ConversationReader::add_work(const Event& event) {
  if (goal_led_to_work_ && question_.text.empty()) return;
  const CommandLine command(event.command);
  const bool has_edited =
      event.kind == EventKind::tool_result && !event.failed && !event.files_edited.empty();
  const bool changes_things = has_edited || command.changes_things;
  if (changes_things && !question_.text.empty())
    set_goal(std::exchange(question_, {}), Weight::request);
  if (changes_things || !command.checks.empty()) goal_led_to_work_ = true;
}

void ConversationReader::add_prompt(std::int64_t seq, std::string_view prompt) {
  if (prompt.empty()) return;
  // The plan itself has a place of its own in a brief.
  const std::string heading = plan_heading(prompt);
  const Passage said{heading.empty() ? std::string(prompt) : "Implement the plan: " + heading, seq};

  const Weight weight = weight_of(prompt);
  // After "yes, do it" a change is still the question's. After "continue" it is the goal's.
  if (!accepts_proposal(prompt) || contains(to_lower(prompt), "continue")) question_ = {};
  const bool is_aside = goal_led_to_work_ && heading.empty() && is_question(prompt);
  if (is_aside) {
    if (weight == Weight::request) question_ = said;
  } else if (conversation_.goal.text.empty() || weight == Weight::request ||
             weight > goal_weight_) {
    set_goal(said, weight);
  }
  if (accepts_proposal(prompt) && conversation_.last_reply.seq > last_prompt_seq_)
    conversation_.agreed_to = conversation_.last_reply;
  last_prompt_seq_ = seq;

  if (conversation_.first_prompt_seq == 0) {
    conversation_.first_prompt_seq = seq;
    return;
  }
  std::vector<Passage>& latest = conversation_.latest_prompts;
  if (latest.size() == latest_prompts_kept) latest.erase(latest.begin());
  latest.push_back(said);
}

}  // namespace annals::answers
