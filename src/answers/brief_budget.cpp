#include "answers/brief_budget.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace annals::answers {
namespace {

// Each part may take a number of shares, and fitting finds how many characters a share can have.
constexpr std::size_t plan_shares = 24;
constexpr std::size_t summary_shares = 12;
constexpr std::size_t message_shares = 3;
constexpr std::size_t share_a_row = 20;
// However large the budget, so that a pasted log does not bury the rest.
constexpr std::size_t most_message_characters = 1500;
constexpr std::size_t most_prompt_characters = 400;
constexpr std::size_t least_characters = 60;

constexpr std::string_view fence = "```";

bool ends_in_code_block(std::string_view markdown) {
  const auto fences = std::ranges::count_if(
      split(markdown, '\n'), [](std::string_view line) { return trim(line).starts_with(fence); });
  return fences % 2 == 1;
}

// These two cut between lines or, if that would lose most of the piece, between words.
std::size_t end_of_head(std::string_view head) {
  for (const char gap : {'\n', ' '}) {
    const std::size_t end = head.rfind(gap);
    if (end != std::string_view::npos && end > head.size() / 2) return end;
  }
  return head.size();
}

std::size_t start_of_tail(std::string_view tail) {
  for (const char gap : {'\n', ' '}) {
    if (const std::size_t start = tail.find(gap); start < tail.size() / 2) return start + 1;
  }
  return 0;
}

// Leaves out the middle: a text opens with its subject, and closes with what is to be done next.
std::string without_middle(std::string_view text, std::size_t characters) {
  const std::size_t length = count_characters(text);
  characters = std::max(characters, least_characters);
  if (length <= characters + least_characters) return std::string(text);
  if (characters < 3 * least_characters) return one_line(text, characters);

  std::string_view head = first_characters(text, characters / 2);
  std::string_view tail = text.substr(first_characters(text, length - characters / 2).size());
  head = head.substr(0, end_of_head(head));
  tail.remove_prefix(start_of_tail(tail));
  bool tail_starts_in_code = ends_in_code_block(text.substr(0, text.size() - tail.size()));
  if (tail_starts_in_code && trim(tail).starts_with(fence)) {
    tail = trim(trim(tail).substr(fence.size()));
    tail_starts_in_code = false;
  }

  const std::size_t left_out = length - count_characters(head) - count_characters(tail);
  return fmt::format("{}\n{}[{} left out]\n{}{}", head, ends_in_code_block(head) ? "```\n" : "",
                     counted(static_cast<std::int64_t>(left_out), "character"),
                     tail_starts_in_code ? "```\n" : "", tail);
}

template <class Item>
void keep_rows(Few<Item>& few, std::size_t rows) {
  const std::int64_t in_all = std::ssize(few.items) + few.more;
  few = first_of(std::move(few.items), rows, in_all);
}

Brief shortened(Brief brief, std::size_t share) {
  brief.plan.text = without_middle(brief.plan.text, plan_shares * share);
  Conversation& talk = brief.conversation;
  talk.summary.text = without_middle(talk.summary.text, summary_shares * share);
  for (Passage* message : {&talk.goal, &talk.agreed_to, &talk.last_reply})
    message->text =
        without_middle(message->text, std::min(message_shares * share, most_message_characters));
  for (Passage& prompt : talk.latest_prompts)
    prompt.text =
        one_line(prompt.text, std::clamp(share, least_characters, most_prompt_characters));

  const std::size_t rows = 1 + share / share_a_row;
  for (Few<std::string>* list : {&brief.files, &brief.not_run, &brief.uncommitted})
    keep_rows(*list, rows);
  keep_rows(brief.todos, 3 * rows);
  keep_rows(brief.failing, rows);
  for (FailingCheck& check : brief.failing.items)
    check.errors.resize(std::min(check.errors.size(), rows));
  keep_rows(brief.tasks, rows);
  keep_rows(brief.blockers, rows);
  keep_rows(brief.decisions, rows);
  return brief;
}

}  // namespace

Brief fit_brief(const Brief& brief, std::size_t budget, const BriefMeasure& size_of) {
  // With a share of this size, nothing that the budget governs is cut.
  std::size_t too_large = std::max(
      {brief.plan.text.size(), brief.conversation.summary.text.size(), most_message_characters});
  if (Brief whole = shortened(brief, too_large); budget == 0 || size_of(whole) <= budget)
    return whole;
  std::size_t fitting = 0;
  while (fitting + 1 < too_large) {
    const std::size_t share = (fitting + too_large) / 2;
    (size_of(shortened(brief, share)) <= budget ? fitting : too_large) = share;
  }
  return shortened(brief, fitting);
}

}  // namespace annals::answers
