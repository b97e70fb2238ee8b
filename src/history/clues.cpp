#include "history/clues.hpp"

#include "base/files.hpp"
#include "base/text.hpp"

namespace annals::history {
namespace {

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

Term edit_term(std::string_view path) {
  return exact_term("@edit " + std::string(file_name(path)));
}
Term failure_term() { return exact_term("@failed"); }
Term commit_term() { return exact_term("@commit"); }

std::vector<Commit> commits_in(const logs::Event& result) {
  std::vector<Commit> commits;
  if (result.kind != logs::EventKind::tool_result || !result.files_read.empty() ||
      !contains(result.text, "] "))
    return commits;
  for (const std::string_view line : split(result.text, '\n')) {
    if (std::optional<Commit> commit = commit_reported_by(line))
      commits.push_back(std::move(*commit));
  }
  return commits;
}

std::vector<Term> clues_in(const logs::Event& event) {
  std::vector<Term> terms;
  terms.reserve(event.files_edited.size());
  for (const std::string& path : event.files_edited) terms.push_back(edit_term(path));
  if (event.kind == logs::EventKind::tool_result && event.failed) terms.push_back(failure_term());
  if (!commits_in(event).empty()) terms.push_back(commit_term());
  return terms;
}

}  // namespace annals::history
