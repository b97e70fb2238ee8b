#include "answers/git_status.hpp"

#include "base/error.hpp"
#include "base/git/command.hpp"
#include "base/git/repository.hpp"
#include "base/os/files.hpp"
#include "history/redaction.hpp"

namespace annals::answers {
namespace {

GitStatus ask_git(const std::string& checkout, const Environment& environment) {
  constexpr std::string_view branch_mark = "## ";
  GitStatus status;
  for (std::string& record : git_records(
           checkout, {"status", "--porcelain", "--branch", "-z", "--no-renames"}, environment)) {
    if (record.starts_with(branch_mark)) {
      status.branch = record.substr(branch_mark.size());
    } else {
      status.changes.push_back(std::move(record));
    }
  }
  if (status.branch.starts_with("No commits yet")) return status;
  const std::vector<std::string> commits = git_records(
      checkout, {"log", "-1", "-z", "--no-show-signature", "--format=%h %s"}, environment);
  if (!commits.empty()) status.head = commits.front();
  return status;
}

}  // namespace

GitStatus git_status_of(const history::Session& session, const Config& config,
                        const Environment& environment) try {
  const std::string& folder = session.info.cwd;
  if (folder.empty()) return {.unknown_because = "the log names no folder"};
  if (!is_folder(folder))
    return {.unknown_because = "the session's folder is gone, or is on another machine"};
  const std::optional<Repository> repository = find_repository(real_path(folder));
  if (!repository) return {.unknown_because = "the session's folder is in no git repository"};

  const redact::Redactor redactor =
      history::redactor_for(config, std::vector{repository->root, repository->checkout});
  GitStatus status = ask_git(repository->checkout, environment);
  redactor.apply(status.branch);
  redactor.apply(status.head);
  for (std::string& change : status.changes) redactor.apply(change);
  return status;
} catch (const Error& error) {
  std::string cause = error.what();
  redact::Redactor(config.redaction).apply(cause);
  return {.unknown_because = std::move(cause)};
}

}  // namespace annals::answers
