#include "history/index/derived_terms.hpp"

#include "base/text.hpp"
#include "history/index/edit_terms.hpp"
#include "history/index/failure_terms.hpp"

namespace annals::history {
namespace {

constexpr std::size_t shortest_commit_id = 7;

// "[main (root-commit) 4e1c9a7] Subject"
std::optional<Commit> commit_reported_by(std::string_view line) {
  const std::size_t end = line.find("] ");
  if (!line.starts_with('[') || end == std::string_view::npos ||
      line.rfind(' ', end) == std::string_view::npos)
    return std::nullopt;
  const std::string_view id = line.substr(0, end).substr(line.rfind(' ', end) + 1);
  if (id.size() < shortest_commit_id ||
      id.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return std::nullopt;
  return Commit{std::string(id), one_line(line.substr(end + 2), 200)};
}

}  // namespace

Term commit_term(std::string_view id) {
  return exact_term(std::string("@commit").append(id.substr(0, shortest_commit_id)));
}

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
  add_edit_terms(event, terms);
  add_failure_terms(event, terms);
  for (const Commit& commit : commits_in(event))
    terms.insert(terms.end(), {commit_term(), commit_term(commit.id)});
  return terms;
}

}  // namespace annals::history
