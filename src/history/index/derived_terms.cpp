#include "history/index/derived_terms.hpp"

#include <fmt/core.h>
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::history {
namespace {

constexpr std::size_t pairs_looked_up = 6;

// Derived terms start with '@', which no word contains, so they cannot match ordinary text.
Term failure_term() { return exact_term("@failed"); }
Term pair_term(const std::string& first, const std::string& second) {
  return exact_term(fmt::format("@failed {} {}", first, second));
}

// An edit is listed by its file's name and innermost folder only, as logs name one file by many
// paths. A folder of "" stands for one that is not known, and "*" for any.
Term edit_term(std::string_view folder, std::string_view path) {
  return exact_term(fmt::format("@edit {}/{}", folder, file_name(path)));
}

std::string_view last_folder_in(std::string_view path) {
  const std::string_view folder =
      contains(path, "/") ? file_name(path.substr(0, path.rfind('/'))) : "";
  return folder == "." || folder == ".." ? "" : folder;
}

void add_word_pairs(std::string_view output, std::vector<Term>& terms) {
  for (const std::string_view line : split(output, '\n')) {
    const std::vector<std::string> words = plain_words_of(line);
    for (std::size_t at = 1; at < words.size(); ++at)
      terms.push_back(pair_term(words[at - 1], words[at]));
  }
}

// "[main (root-commit) 4e1c9a7] Subject"
std::optional<Commit> commit_reported_by(std::string_view line) {
  const std::size_t end = line.find("] ");
  if (!line.starts_with('[') || end == std::string_view::npos ||
      line.rfind(' ', end) == std::string_view::npos)
    return std::nullopt;
  const std::string_view id = line.substr(0, end).substr(line.rfind(' ', end) + 1);
  if (id.size() < 7 || id.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return std::nullopt;
  return Commit{std::string(id), one_line(line.substr(end + 2), 200)};
}

}  // namespace

DerivedTerms terms_for_edits(std::string_view path) {
  const std::string_view folder = last_folder_in(path);
  return {folder.empty() ? std::vector{edit_term("*", path)}
                         : std::vector{edit_term(folder, path), edit_term("", path)}};
}

DerivedTerms terms_for_failures(const ErrorLine& error) {
  DerivedTerms terms;
  // The last few pairs of neighbouring words must all be present.
  for (std::size_t at = error.words.size(); at > 1 && terms.size() < pairs_looked_up; --at)
    terms.push_back({pair_term(error.words[at - 2], error.words[at - 1])});
  if (!terms.empty()) return terms;
  // A one-word error has no pair: look for any failure that holds the word.
  std::string word = error.words.front();
  std::erase(word, '_');  // As the index lists an identifier.
  return {{failure_term()}, {Vocabulary().term_of_whole(word)}};
}

Term commit_term() { return exact_term("@commit"); }

std::vector<Commit> commits_in(const Event& result) {
  std::vector<Commit> commits;
  // Text that was read from a file only quotes a commit.
  if (result.kind != EventKind::tool_result || !result.files_read.empty() ||
      !contains(result.text, "] "))
    return commits;
  for (const std::string_view line : split(result.text, '\n')) {
    if (std::optional<Commit> commit = commit_reported_by(line))
      commits.push_back(std::move(*commit));
  }
  return commits;
}

std::vector<Term> derived_terms_of(const Event& event) {
  std::vector<Term> terms;
  for (const std::string& path : event.files_edited)
    terms.insert(terms.end(), {edit_term("*", path), edit_term(last_folder_in(path), path)});
  if (event.kind == EventKind::tool_result && event.failed) {
    terms.push_back(failure_term());
    add_word_pairs(event.text, terms);
  }
  if (!commits_in(event).empty()) terms.push_back(commit_term());
  return terms;
}

}  // namespace annals::history
