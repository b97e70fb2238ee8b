#include "history/index/derived_terms.hpp"

#include <fmt/core.h>
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/index/failure_terms.hpp"

namespace annals::history {
namespace {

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
  add_failure_terms(event, terms);
  if (!commits_in(event).empty()) terms.push_back(commit_term());
  return terms;
}

}  // namespace annals::history
