#include "answers/why/commit_ties.hpp"

#include <algorithm>

#include "answers/blame/matching.hpp"
#include "answers/why/reported_commits.hpp"
#include "base/text.hpp"

namespace annals::answers {
namespace {

// The squeezed text of the lines of `one` that `other` lacks.
std::vector<std::string> lines_only_in(const std::string& one, const std::string& other) {
  const std::vector<std::string_view> lines = split(one, '\n');
  const std::vector<bool> is_only_here = added_lines(split(other, '\n'), lines);
  const SqueezedLines squeezed(lines);
  std::vector<std::string> found;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    if (is_only_here[line] && !squeezed.line(line).empty()) found.emplace_back(squeezed.line(line));
  }
  return found;
}

// Whether most of the text of the lines is in `text`.
bool is_mostly_in(const std::vector<std::string>& lines, std::string_view text) {
  std::size_t found = 0;
  std::size_t missing = 0;
  for (const std::string& line : lines) (contains(text, line) ? found : missing) += line.size();
  return found > missing;
}

// What one commit added to and took out of one file, squeezed.
struct CommittedText {
  std::string added;
  std::string removed;

  CommittedText(const std::vector<FileChange>& committed, const std::string& path) {
    for (const FileChange& change : committed) {
      if (change.path != path) continue;
      added += SqueezedLines({change.after}).text();
      removed += SqueezedLines({change.before}).text();
    }
  }

  [[nodiscard]] bool holds(const FileChange& edit) const {
    if (added.empty() && removed.empty()) return false;
    const std::vector<std::string> written = lines_only_in(edit.after, edit.before);
    return written.empty() ? is_mostly_in(lines_only_in(edit.before, edit.after), removed)
                           : is_mostly_in(written, added);
  }
};

// Returns the edits that no commit holds.
std::vector<std::size_t> tie_by_content(const std::vector<GitCommit>& commits,
                                        const LoggedEdits& edits, std::vector<std::size_t> untied,
                                        std::vector<TiedCommit>& tied) {
  for (std::size_t at = commits.size(); at-- > 0;) {
    std::map<std::string, CommittedText> by_path;
    std::erase_if(untied, [&](std::size_t index) {
      const LoggedEdit& edit = edits[index];
      if (edit.time > commits[at].time + commit_clock_slack_ms) return false;
      const std::string& path = edit.change.path;
      if (!by_path.try_emplace(path, commits[at].changes, path).first->second.holds(edit.change))
        return false;
      tied[at].edits.push_back(index);
      return true;
    });
  }
  return untied;
}

void tie_by_reports(const LoggedEdits& edits, const std::vector<std::size_t>& untied, EditLog& log,
                    const GitHistory& git, std::vector<TiedCommit>& tied) {
  if (untied.empty()) return;
  std::map<history::SessionId, std::vector<ReportedCommit>> reports;
  for (const std::size_t index : untied) reports.try_emplace(edits[index].place.session);
  std::vector<std::string> ids;
  for (const history::Findings& results : history::find_entries(
           log.store(), history::Scope::everything(), {{history::commit_term()}})) {
    if (!reports.contains(results.session)) continue;
    reports[results.session] = reported_commits(log.store(), results);
    for (const ReportedCommit& report : reports[results.session]) ids.push_back(report.commit.id);
  }
  const std::map<std::string, std::set<std::string>> files_in_git = git.files_of(ids);

  for (const std::size_t index : untied) {
    const LoggedEdit& edit = edits[index];
    for (const ReportedCommit& report : reports[edit.place.session]) {
      if (report.place.position < edit.place.position) continue;
      const std::string& id = report.commit.id;
      const auto in_git = files_in_git.lower_bound(id);
      const bool is_in_git = in_git != files_in_git.end() && in_git->first.starts_with(id);
      const std::string& path = edit.change.path;
      if (is_in_git ? !in_git->second.contains(path) : !report.may_include(path)) continue;
      auto commit = std::ranges::find_if(tied, [&](const TiedCommit& known) {
        return known.id.starts_with(id) || id.starts_with(known.id);
      });
      if (commit == tied.end())
        commit = tied.insert(commit, {.id = id,
                                      .subject = report.commit.subject,
                                      .time = report.time,
                                      .is_in_git = is_in_git});
      commit->edits.push_back(index);
      break;
    }
  }
}

}  // namespace

TiedCommit untied_commit(const GitCommit& commit) {
  constexpr std::size_t short_id_digits = 10;
  return {
      .id = commit.id.substr(0, short_id_digits), .subject = commit.subject, .time = commit.time};
}

bool holds_deletion(const std::vector<FileChange>& committed, const FileChange& edit) {
  // A shorter text is deleted too often to tell one edit from another.
  constexpr std::size_t least_deleted_bytes = 30;
  if (edit.kind == FileChange::Kind::remove)
    return std::ranges::any_of(committed, [&](const FileChange& change) {
      return change.kind == edit.kind && change.path == edit.path;
    });
  return lines_only_in(edit.after, edit.before).empty() &&
         join(lines_only_in(edit.before, edit.after), "").size() >= least_deleted_bytes &&
         CommittedText(committed, edit.path).holds(edit);
}

std::vector<std::size_t> not_held_by(const std::vector<GitCommit>& commits,
                                     const LoggedEdits& edits, std::vector<std::size_t> chosen) {
  std::vector<TiedCommit> tied(commits.size());
  return tie_by_content(commits, edits, std::move(chosen), tied);
}

std::vector<TiedCommit> tie_commits(const std::vector<GitCommit>& commits, const LoggedEdits& edits,
                                    const std::vector<std::size_t>& chosen, EditLog& log,
                                    const GitHistory& git) {
  std::vector<TiedCommit> tied;
  tied.reserve(commits.size());
  for (const GitCommit& commit : commits) tied.push_back(untied_commit(commit));
  tie_by_reports(edits, tie_by_content(commits, edits, chosen, tied), log, git, tied);
  for (TiedCommit& commit : tied) std::ranges::sort(commit.edits);
  std::ranges::stable_sort(tied, std::greater(), &TiedCommit::time);
  return tied;
}

}  // namespace annals::answers
