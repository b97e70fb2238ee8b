// What git says of commits and their changes. Outside a repository, or before its first commit,
// everything here is empty.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "answers/blame/source_text.hpp"
#include "events/changes.hpp"
#include "redact/redactor.hpp"
#include "verify/changes.hpp"

namespace annals::answers {

struct GitCommit {
  std::string id;
  Time time = 0;
  std::string subject;
  std::vector<FileChange> changes;
};

// One commit, or what the commits of a range such as main..HEAD change together.
struct Revisions {
  std::string base;  // Empty for one commit.
  std::string head;
};

struct GitDiff {
  std::vector<FileChange> changes;
  std::map<std::string, std::vector<LineRange>> added;  // By path.
};

// Subjects and changes are redacted.
class GitHistory {
 public:
  explicit GitHistory(const verify::Worktree& worktree);

  [[nodiscard]] const redact::Redactor& redactor() const { return redactor_; }
  [[nodiscard]] std::optional<Revisions> resolve(const std::string& typed) const;
  // Those that are tracked or not ignored.
  [[nodiscard]] std::vector<std::string> files() const;
  [[nodiscard]] bool has_ever_had(const std::string& path) const;
  [[nodiscard]] std::string content_of(const std::string& commit, const std::string& path) const;

  // The newest first, with their changes to that file or folder.
  [[nodiscard]] std::vector<GitCommit> commits_changing(const std::string& path, Time since,
                                                        const std::string& head = "HEAD") const;
  // These two leave out the changes.
  [[nodiscard]] std::vector<GitCommit> commits_of(const Revisions& revisions) const;
  [[nodiscard]] std::vector<GitCommit> commits_behind(const std::string& path,
                                                      LineRange lines) const;
  [[nodiscard]] GitDiff diff_of(const Revisions& revisions) const;
  // The files of each of these commits that git has, by its whole id.
  [[nodiscard]] std::map<std::string, std::set<std::string>> files_of(
      const std::vector<std::string>& ids) const;

 private:
  [[nodiscard]] std::vector<std::string> ask(std::vector<std::string> words) const;
  [[nodiscard]] std::vector<GitCommit> log(const std::vector<std::string>& words) const;
  [[nodiscard]] std::string commit_named(const std::string& name) const;
  [[nodiscard]] std::string redacted(std::string_view text) const;

  verify::Worktree worktree_;
  redact::Redactor redactor_;
};

}  // namespace annals::answers
