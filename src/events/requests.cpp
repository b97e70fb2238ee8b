#include "events/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace annals {
namespace {

constexpr std::size_t gist_characters = 300;
constexpr std::size_t gist_source_bytes = 4096;
constexpr std::size_t remark_bytes = 80;  // A longer prompt says something.
constexpr std::size_t plan_lead_in_bytes = 600;
constexpr std::size_t words_of_a_request = 3;

// Each list has a space on both sides of every word.
constexpr std::string_view assent_words =
    " yes yeah yea yep yup ya ok okay kk sure fine good great perfect nice cool right correct "
    "agreed agree approved approve accept confirm confirmed lgtm sgtm sounds looks makes sense "
    "exactly alright go ahead do continue proceed resume carry keep going next retry try again "
    "implement apply fix address tackle start execute done option options choice number step "
    "first second third last one two three four five both all rest plan suggestion suggestions "
    "oui vas continuer daccord ja weiter mach si sí vale dale sigue continúa continuar sim pode "
    "да давай продолжай хорошо 继续 继续吧 请继续 好的 可以 繼續 続けて 続けてください "
    "お願いします 계속 계속해 진행해줘 ";
constexpr std::string_view filler_words =
    " please pls plz thanks thank thx you lets let us can could we i like the an it its this that "
    "thats these those them and then now so to of on for with too also just is me my your sorry "
    "well give bitte por favor merci danke gracias ";
constexpr std::string_view greeting_words =
    " hi hello hey there morning bye no nope stop wait hmm "
    "bonjour salut hallo hola olá привет 你好 こんにちは 안녕하세요 ";
// These say nothing alone, but do in "fix test".
constexpr std::string_view idle_words = " test ping warmup clear exit quit ";
constexpr std::string_view chore_words = " commit push pr merge ";
constexpr std::string_view chore_detail_words =
    " create open make raise draft force branch changes change recent everything work up update "
    "changelog md pull request git ";

bool is_listed(std::string_view word, std::string_view list) {
  return contains(list, fmt::format(" {} ", word));
}

// Punctuation, arrows, emoji and their modifiers.
bool is_symbol(char32_t code) {
  return (code >= 0x80 && code < 0xC0) || (code >= 0x2000 && code < 0x3040) ||
         (code >= 0xFE00 && code < 0xFF10) || code == 0xFF1F || (code >= 0x1F000 && code < 0x20000);
}

// In lower case and without apostrophes, so "Let's" is "lets".
std::vector<std::string> words_of_remark(std::string_view text) {
  std::vector<std::string> words(1);
  while (!text.empty()) {
    const Character next = first_character(text);
    const bool is_letter = is_ascii(text.front()) ? is_alnum(text.front()) : !is_symbol(next.code);
    const bool is_apostrophe = next.code == '\'' || next.code == U'’';
    if (is_letter) {
      words.back() += to_lower(text.substr(0, next.bytes));
    } else if (!is_apostrophe && !words.back().empty()) {
      words.emplace_back();
    }
    text.remove_prefix(next.bytes);
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

// The "2" or "b" by which one picks from a list.
bool is_list_label(std::string_view word) {
  return count_characters(word) == 1 || (word.size() == 2 && std::ranges::all_of(word, is_digit));
}

// Whether it is short, and has no word but those of assent, fillers and those of `more_lists`.
bool has_only_stock_words(std::string_view text,
                          std::initializer_list<std::string_view> more_lists = {}) {
  if (text.size() > remark_bytes) return false;
  return std::ranges::all_of(words_of_remark(text), [&](const std::string& word) {
    return is_list_label(word) || is_listed(word, assent_words) || is_listed(word, filler_words) ||
           std::ranges::any_of(more_lists, [&](auto list) { return is_listed(word, list); });
  });
}

bool has_word_of(std::string_view remark, std::string_view list) {
  return std::ranges::any_of(words_of_remark(remark),
                             [&](const std::string& word) { return is_listed(word, list); });
}

std::string_view first_line_of(std::string_view text) { return text.substr(0, text.find('\n')); }

// The size of the element at the start of `text`, or zero. Hosts join the words of their tags with
// "-" or "_", which tells most of them from markup that a person pastes.
std::size_t injected_element_size(std::string_view text) {
  if (!text.starts_with('<')) return 0;
  const std::string_view name = text.substr(1, text.find_first_of("> \n") - 1);
  const bool is_injected = name.find_first_of("-_") != std::string_view::npos ||
                           is_one_of(to_lower(name), {"instructions", "system", "context", "image",
                                                      "attachment", "attachments", "skill"});
  if (!is_injected) return 0;
  const std::string closing = fmt::format("</{}>", name);
  const std::size_t end = text.find(closing);
  return end == std::string_view::npos ? 0 : end + closing.size();
}

// The size of a marker such as "[Image #1]" at the start of `text`, or zero.
std::size_t marker_size(std::string_view text) {
  if (!starts_with_one_of(text, {"[Image", "[image", "[Pasted ", "[Request interrupted",
                                 "[Attached", "[Attachment", "[attachment"}))
    return 0;
  const std::size_t end = first_line_of(text).find(']');
  return end == std::string_view::npos ? 0 : end + 1;
}

// The size of a line that only introduces injected text, or zero.
std::size_t notice_line_size(std::string_view text) {
  const bool is_notice = starts_with_one_of(
      text, {"Caveat: The messages below", "# AGENTS.md instructions", "Base directory for this"});
  return is_notice ? first_line_of(text).size() : 0;
}

// Some hosts put the request itself in an element, or under a heading after their context.
std::string_view marked_request(std::string_view text) {
  if (text.starts_with('<')) {
    for (const std::string_view name : {"user_query", "user_request", "user_message", "task"}) {
      const std::string opening = fmt::format("<{}>", name);
      const std::size_t begin = text.find(opening);
      if (begin == std::string_view::npos) continue;
      const std::string_view inside = text.substr(begin + opening.size());
      return trim(inside.substr(0, inside.find(fmt::format("</{}>", name))));
    }
  }
  const std::size_t heading = text.starts_with('#') ? text.find("\n## My request") : text.size();
  if (heading >= text.size()) return text;
  const std::string_view rest = text.substr(heading + 1);
  return trim(rest.substr(first_line_of(rest).size()));
}

// "/review" of "/review 158". Empty for a path, or any other text.
std::string_view slash_command_of(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
  if (word.size() < 2 || word.front() != '/') return {};
  const bool is_name = std::ranges::all_of(
      word.substr(1), [](char c) { return is_alnum(c) || c == '-' || c == '_' || c == ':'; });
  return is_name ? word : std::string_view();
}

// Empty if the line is no Markdown heading.
std::string_view heading_text(std::string_view line) {
  const std::size_t level = line.find_first_not_of('#');
  if (level == 0 || level == std::string_view::npos || line[level] != ' ') return {};
  return trim(line.substr(level));
}

// Without "Plan:" or "Implementation plan -". Empty for the name of a plan's usual section.
std::string_view without_plan_label(std::string_view heading) {
  const std::string lower = to_lower(heading);
  if (is_one_of(lower, {"context", "summary", "overview", "goal", "goals", "problem", "background",
                        "objective", "steps", "changes"}))
    return {};
  for (const std::string_view label : {"implementation plan", "plan"}) {
    if (!lower.starts_with(label)) continue;
    const std::string_view rest = trim(heading.substr(label.size()));
    if (rest.empty()) return {};
    if (starts_with_one_of(rest, {":", "- ", "–", "—"}))
      return trim(rest.substr(first_character(rest).bytes));
  }
  return heading;
}

// "You are a senior reviewer." casts the model in a role, and the request comes after it.
std::string_view without_role(std::string_view text) {
  if (!starts_with_one_of(text, {"You are a ", "You are an ", "You're a ", "You're an "}))
    return text;
  const std::size_t end = std::min(text.find(". "), text.find('\n'));
  return end == std::string_view::npos ? text : trim(text.substr(end + 1));
}

// Drops markers wherever they stand, and the signs of a heading or a terminal's prompt.
std::string as_one_line(std::string_view text) {
  text = text.substr(0, text.find("\n<system-reminder>"));
  if (text.size() > gist_source_bytes)
    text = text.substr(0, character_start(text, gist_source_bytes));
  if (!heading_text(first_line_of(text)).empty()) text.remove_prefix(text.find(' '));
  if (starts_with_one_of(text, {"❯ ", "› ", "• ", "> "})) text.remove_prefix(text.find(' '));
  std::string kept;
  while (!text.empty()) {
    const std::size_t marker = text.front() == '[' ? marker_size(text) : 0;
    if (marker == 0) kept += text.front();
    text.remove_prefix(std::max<std::size_t>(marker, 1));
  }
  return one_line(trim(kept), gist_characters);
}

}  // namespace

std::string_view without_preamble(std::string_view prompt) {
  std::string_view text = marked_request(trim(prompt));
  for (;;) {
    const std::size_t size =
        std::max({injected_element_size(text), marker_size(text), notice_line_size(text)});
    if (size == 0) return text;
    text = trim(text.substr(size));
  }
}

bool is_assent(std::string_view prompt) {
  const std::string_view text = without_preamble(prompt);
  if (text.empty() || text.size() > remark_bytes || text.starts_with('/')) return false;
  // No language makes a request in two characters, but most can agree in them.
  if (count_characters(text) <= 2) return text != "?" && !has_word_of(text, greeting_words);
  return has_only_stock_words(text);
}

bool is_chore(std::string_view prompt) {
  const std::string_view text = without_preamble(prompt);
  return has_only_stock_words(text, {chore_words, chore_detail_words}) &&
         has_word_of(text, chore_words);
}

bool is_bare_command(std::string_view prompt) {
  const std::string_view text = without_preamble(prompt);
  const std::string_view command = slash_command_of(text);
  if (command.empty()) return false;
  const std::string arguments = one_line(trim(text.substr(command.size())), gist_characters);
  // A language without spaces has few words, however much it says.
  return split(arguments, ' ').size() < words_of_a_request &&
         std::ranges::all_of(arguments, is_ascii);
}

std::string_view pasted_plan(std::string_view prompt) {
  const std::string_view text = without_preamble(prompt);
  const std::string opening = to_lower(trim(first_line_of(text).substr(0, plan_lead_in_bytes)));
  const bool names_plan = has_word_of(opening, " plan plano 计划 計画 план ");
  if (!names_plan || opening.size() == text.size()) return {};
  if (!heading_text(opening).empty()) return text;

  const std::string_view rest = trim(text.substr(first_line_of(text).size()));
  const bool introduces_it = opening.ends_with("plan:") && contains(opening, "implement");
  return introduces_it || !heading_text(first_line_of(rest)).empty() ? rest : std::string_view();
}

std::string plan_heading(std::string_view prompt) {
  // Under a heading that says only "Plan" or "Context", the next line has to stand in.
  for (std::string_view rest = pasted_plan(prompt); !rest.empty();) {
    const std::string_view line = trim(first_line_of(rest));
    const std::string_view heading = heading_text(line);
    const std::string_view said = without_plan_label(heading.empty() ? line : heading);
    if (!said.empty() && said != "---") return one_line(said, gist_characters);
    rest = trim(rest.substr(first_line_of(rest).size()));
  }
  return {};
}

std::string gist_of(std::string_view prompt) {
  if (std::string heading = plan_heading(prompt); !heading.empty()) return heading;
  const std::string_view text = without_preamble(prompt);
  if (is_bare_command(text)) return as_one_line(text);
  std::string gist = as_one_line(without_role(trim(text.substr(slash_command_of(text).size()))));
  const bool says_nothing = is_assent(gist) || has_only_stock_words(gist, {greeting_words}) ||
                            is_listed(to_lower(gist), idle_words);
  return says_nothing ? std::string() : gist;
}

}  // namespace annals
