#include "answers/fix_steps.hpp"

#include <algorithm>
#include <set>

#include "base/os/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t max_diagnosis_characters = 400;
constexpr int bearing_of_a_file = 2;

// What an error quotes or spells as code: `total`, 'tax', cart.Total, unit_price, "undefined: x".
std::vector<std::string> names_in_error(const history::ErrorLine& error) {
  static const Pattern name(
      R"([`'"‘][^`'"\s]+[`'"’]|\b\w*(?:[a-z][A-Z]|[A-Za-z]_[A-Za-z])\w*|\b[A-Z][a-z]+\b[.(]|: [\w.]+(?: \(\w+\))?$)");
  std::vector<std::string> names;
  for (auto match = name.find(error.text); match; match = name.find(error.text, match->end)) {
    for (std::string& word : history::plain_words_of(match->in(error.text))) {
      if (std::ranges::count(error.telling, word) > 0) names.push_back(std::move(word));
    }
  }
  return names;
}

bool mentions_any(std::string_view text, const std::vector<std::string>& words) {
  const std::string lower = to_lower(text);
  const auto is_part_of_word = [&](std::size_t at) {
    return at < lower.size() && is_alnum(lower[at]);
  };
  return std::ranges::any_of(words, [&](const std::string& word) {
    for (std::size_t at = lower.find(word); at != std::string::npos;
         at = lower.find(word, at + 1)) {
      if (!is_part_of_word(at - 1) && !is_part_of_word(at + word.size())) return true;
    }
    return false;
  });
}

bool is_prose(const FixEdit& edit) {
  return edit.path.ends_with(".md") || edit.path.ends_with(".rst");
}

int worth_as_diagnosis(std::string_view paragraph, const std::vector<std::string>& names) {
  static const Pattern cause(
      R"(\b(?:because|since|root cause|caused|due to|the (?:real |actual )?(?:issue|problem|bug|error|failure)|)"
      R"(no longer|instead of|missing|unused|still|never|needs?|expects?|doesn't|isn't|wasn't|does not|is not)\b)",
      true);
  static const Pattern trouble(R"(\b(?:fix|fail|error|lint|issue|wrong))", true);
  return (cause.is_in(paragraph) ? 3 : 0) + (mentions_any(paragraph, names) ? 3 : 0) +
         (trouble.is_in(paragraph) ? 1 : 0);
}

}  // namespace

void add_edit(std::vector<FixEdit>& edits, FixEdit edit) {
  const auto earlier = std::ranges::find_if(edits, [&](const FixEdit& one) {
    return one.path == edit.path && !edit.before.empty() && contains(one.after, edit.before);
  });
  if (earlier == edits.end()) {
    edits.push_back(std::move(edit));
    return;
  }
  earlier->after.replace(earlier->after.find(edit.before), edit.before.size(), edit.after);
  earlier->position = edit.position;
  if (earlier->before == earlier->after) edits.erase(earlier);
}

int bearing_of(const FixEdit& edit, const Clues& clues) {
  const bool is_of_file = std::ranges::any_of(clues.paths, [&](const std::string& path) {
    return file_name(path) == file_name(edit.path);
  });
  const std::vector<std::string> names = names_in_error(clues.error);
  const auto has_name = [&](std::string_view text, std::string_view other) {
    return std::ranges::any_of(lines_not_in(text, other),
                               [&](std::string_view line) { return mentions_any(line, names); });
  };
  const bool is_of_name = has_name(edit.before, edit.after) || has_name(edit.after, edit.before);
  return (is_of_file ? bearing_of_a_file : 0) + (is_of_name ? 1 : 0);
}

std::vector<FixEdit> edits_that_bear(std::vector<FixEdit> edits, const Clues& clues) {
  // A large edit holds any word, so of equals the smaller says more about a compiler's error.
  if (clues.error.kind == Diagnostic::Kind::source)
    std::ranges::stable_sort(edits, {}, [](const FixEdit& edit) { return edit.after.size(); });
  std::vector<std::pair<int, FixEdit>> ranked;
  for (FixEdit& edit : edits) {
    const int bearing = bearing_of(edit, clues);
    // Documents are often edited on the way, and seldom make a check pass.
    ranked.emplace_back(is_prose(edit) && bearing < bearing_of_a_file ? -1 : bearing,
                        std::move(edit));
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& one) { return one.first; });
  const int best = ranked.empty() ? 0 : ranked.front().first;
  const int least = std::min(best, clues.error.kind == Diagnostic::Kind::source ? 1 : 0);
  // An edit of the right file that misses the name is then the fix of another error.
  const bool needs_name = least == 1 && best > bearing_of_a_file;
  edits.clear();
  for (auto& [bearing, edit] : ranked) {
    if (bearing >= least && (!needs_name || bearing != bearing_of_a_file))
      edits.push_back(std::move(edit));
  }
  return edits;
}

std::string diagnosis_among(const std::vector<Remark>& remarks, const Clues& clues,
                            std::int64_t position) {
  const std::vector<std::string> names = names_in_error(clues.error);
  std::string_view best;
  int best_worth = 0;
  for (const Remark& remark : remarks) {
    if (remark.position > position && !best.empty()) break;
    const int worth_before = best_worth;
    std::string_view rest = remark.text;
    for (bool is_ahead = false; !rest.empty();) {
      const std::string_view paragraph = rest.substr(0, rest.find("\n\n"));
      const int worth = 2 * worth_as_diagnosis(paragraph, names) - (remark.is_reasoning ? 1 : 0);
      // Of equals, the later remark knows more, and a remark's first paragraph says most.
      if (worth > best_worth || (worth > 0 && worth == worth_before && !is_ahead)) {
        best = paragraph.ends_with(':') ? rest : paragraph;
        best_worth = worth;
        is_ahead = true;
      }
      rest = trim(rest.substr(paragraph.size()));
    }
  }
  return one_line(best, max_diagnosis_characters);
}

std::vector<std::string_view> lines_not_in(std::string_view text, std::string_view other) {
  std::multiset<std::string_view> others;
  for (const std::string_view line : split(other, '\n')) others.insert(trim(line));
  std::vector<std::string_view> lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty() && others.extract(trim(line)).empty()) lines.push_back(trim(line));
  }
  return lines;
}

}  // namespace annals::answers
