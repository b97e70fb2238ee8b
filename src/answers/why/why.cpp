#include "answers/why/why.hpp"

#include <algorithm>
#include <numeric>

#include "answers/blame/blame.hpp"
#include "answers/blame/source_text.hpp"
#include "answers/why/reported_commits.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::answers {
namespace {

// A session's commits, up to and with the one that has this id.
std::vector<ReportedCommit> reports_until(EditLog& log, const std::string& id) {
  for (const history::Findings& holding :
       history::find_entries(log.store(), log.project().scope, {{history::commit_term(id)}})) {
    const std::vector<history::Findings> all =
        history::find_entries(log.store(), log.project().scope, {{history::commit_term()}});
    const auto own = std::ranges::find(all, holding.session, &history::Findings::session);
    if (own == all.end()) continue;
    std::vector<ReportedCommit> reports = reported_commits(log.store(), *own);
    const auto is_named = [&](const ReportedCommit& report) {
      return report.commit.id.starts_with(id) || id.starts_with(report.commit.id);
    };
    while (!reports.empty() && !is_named(reports.back())) reports.pop_back();
    if (!reports.empty()) return reports;
  }
  return {};
}

bool is_telling(std::string_view line) {
  constexpr int least_letters = 5;
  return std::ranges::count_if(line, [](char c) { return is_alnum(c) || !is_ascii(c); }) >=
         least_letters;
}

class Explainer {
 public:
  Explainer(Subject subject, EditLog& log, const verify::Worktree& worktree, const Stop& stop)
      : log_(&log),
        worktree_(&worktree),
        stop_(stop),
        git_(worktree),
        why_{.subject = std::move(subject)} {}

  Why run(std::size_t max_sessions) {
    switch (why_.subject.kind) {
      case Subject::Kind::file:
      case Subject::Kind::lines:
        find_edits_of_file();
        break;
      case Subject::Kind::folder:
        // One more than is wanted tells whether there are more.
        add_edits(log_->under_folder(why_.subject.path, max_sessions + 1));
        why_.is_there = true;
        break;
      case Subject::Kind::commit:
        why_.subject.revisions ? find_edits_of_diff(*why_.subject.revisions)
                               : find_edits_of_reported_commit();
        why_.is_there = why_.subject.revisions.has_value();
        break;
    }
    sort_edits();
    const std::vector<std::size_t> chosen = choose_sessions(max_sessions);
    why_.turns = turns_of(log_->store(), why_.edits, chosen);
    add_commits(chosen);
    return std::move(why_);
  }

 private:
  void add_edits(LoggedEdits edits) {
    std::ranges::move(edits, std::back_inserter(why_.edits));
    why_.lines_of_edit.resize(why_.edits.size());
  }

  // Adds the edits that wrote those lines, and those that `is_wanted_anyway`.
  void add_blame(Blame blamed, const std::vector<std::string>& lines,
                 const std::vector<LineRange>& ranges,
                 const std::function<bool(const LoggedEdit&)>& is_wanted_anyway) {
    if (!why_.share) why_.share.emplace();
    std::vector<std::int64_t> counts(blamed.edits.size());
    std::vector<bool> has_a_line(blamed.edits.size());
    for (const LineRange& range : ranges) {
      for (std::size_t line = range.first - 1; line < std::min(range.last, lines.size()); ++line) {
        const std::int64_t weight = trim(lines[line]).empty() ? 0 : 1;
        why_.share->in_all += weight;
        const std::optional<std::size_t> author = blamed.authors[line];
        if (!author) continue;
        why_.share->by_agents += weight;
        counts[*author] += weight;
        // A brace or a blank line that a commit adds may look like an older edit's.
        if (why_.subject.kind != Subject::Kind::commit || is_telling(lines[line]))
          has_a_line[*author] = true;
      }
    }
    for (std::size_t edit = 0; edit < blamed.edits.size(); ++edit) {
      if (!has_a_line[edit] && !is_wanted_anyway(blamed.edits[edit])) continue;
      why_.edits.push_back(std::move(blamed.edits[edit]));
      why_.lines_of_edit.push_back(counts[edit]);
    }
  }

  void find_edits_of_file() {
    Subject& subject = why_.subject;
    const bool is_whole = subject.kind == Subject::Kind::file;
    why_.is_there = stamp_of_file(whole_path(worktree_->top, subject.path)).has_value();
    const std::optional<std::string> content = read_source(worktree_->top, subject.path);
    if (is_whole && (!content || is_binary(*content))) {
      add_edits(log_->of_file(subject.path));
    } else {
      const std::vector<std::string> lines =
          lines_to_blame(worktree_->top, subject.path, git_.redactor());
      if (!is_whole) subject.lines = within(subject.lines, lines.size(), subject.path);
      add_blame(blame(*log_, *worktree_, subject.path, lines, stop_), lines, {subject.lines},
                [&](const LoggedEdit&) { return is_whole; });
      why_.was_stopped = stop_.requested();
    }
    if (why_.is_there) why_.tests = verify::reach_of(*worktree_, {subject.path}).plan;
  }

  void find_edits_of_diff(const Revisions& revisions) {
    commits_ = git_.commits_of(revisions);
    why_.share.emplace();
    if (commits_.empty()) return;
    const Time until =
        std::ranges::max(commits_, {}, &GitCommit::time).time + commit_clock_slack_ms;
    GitDiff diff = git_.diff_of(revisions);
    for (const FileChange& change : diff.changes) diff.added.try_emplace(change.path);
    const auto only_deletes = [&](const LoggedEdit& edit) {
      return holds_deletion(diff.changes, edit.change);
    };
    for (const auto& [path, ranges] : diff.added) {
      const std::vector<std::string> lines =
          redacted_lines(git_.content_of(revisions.head, path), git_.redactor());
      Blame blamed = blame_at(*log_, path, lines, until);
      drop_edits_committed_before(blamed,
                                  revisions.base.empty() ? revisions.head + "^" : revisions.base);
      add_blame(std::move(blamed), lines, ranges, only_deletes);
    }
  }

  // A line that a person moves, indents or brings back is still an old edit's text, but that edit
  // is not behind this commit.
  void drop_edits_committed_before(Blame& blamed, const std::string& base) const {
    std::map<std::string, std::vector<std::size_t>> by_path;
    for (std::size_t edit = 0; edit < blamed.edits.size(); ++edit)
      by_path[blamed.edits[edit].change.path].push_back(edit);
    std::set<std::size_t> kept;
    for (const auto& [path, edits] : by_path) {
      const Time since = blamed.edits[edits.front()].time - commit_clock_slack_ms;
      const std::vector<GitCommit> earlier =
          is_in_project(path) ? git_.commits_changing(path, since, base) : std::vector<GitCommit>();
      for (const std::size_t edit : not_held_by(earlier, blamed.edits, edits)) kept.insert(edit);
    }
    for (std::optional<std::size_t>& author : blamed.authors) {
      if (author && !kept.contains(*author)) author.reset();
    }
    for (std::size_t edit = 0; edit < blamed.edits.size(); ++edit) {
      // Emptied, it cannot count as a deletion either.
      if (!kept.contains(edit)) blamed.edits[edit].change = {};
    }
  }

  void find_edits_of_reported_commit() {
    const std::vector<ReportedCommit> reports = reports_until(*log_, why_.subject.path);
    if (reports.empty()) return;
    const ReportedCommit& report = reports.back();
    LoggedEdits edits = log_->before(report.place);
    std::erase_if(edits, [&](const LoggedEdit& edit) {
      const auto takes_it = [&](const ReportedCommit& one) {
        return one.place.position > edit.place.position && one.may_include(edit.change.path);
      };
      return std::ranges::find_if(reports, takes_it) != reports.end() - 1;
    });
    add_edits(std::move(edits));
    why_.commits = {{.id = report.commit.id,
                     .subject = report.commit.subject,
                     .time = report.time,
                     .is_in_git = false}};
  }

  void sort_edits() {
    std::vector<std::size_t> order(why_.edits.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::size_t one, std::size_t other) {
      return why_.edits[one].is_before(why_.edits[other]);
    });
    LoggedEdits edits;
    std::vector<std::int64_t> lines;
    for (const std::size_t index : order) {
      edits.push_back(std::move(why_.edits[index]));
      lines.push_back(why_.lines_of_edit[index]);
    }
    why_.edits = std::move(edits);
    why_.lines_of_edit = std::move(lines);
  }

  // Returns the indexes of their edits.
  std::vector<std::size_t> choose_sessions(std::size_t max_sessions) {
    std::set<history::SessionId> ids;
    for (const LoggedEdit& edit : why_.edits) ids.insert(edit.place.session);
    for (const history::SessionId id : ids) why_.sessions.push_back(log_->session(id));
    std::ranges::sort(why_.sessions, std::greater(),
                      [](const history::Session& one) { return std::pair(one.ended, one.key); });
    why_.has_more_sessions = why_.sessions.size() > max_sessions;
    for (; why_.sessions.size() > max_sessions; why_.sessions.pop_back())
      ids.erase(why_.sessions.back().id);
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < why_.edits.size(); ++index) {
      if (ids.contains(why_.edits[index].place.session)) chosen.push_back(index);
    }
    return chosen;
  }

  void add_commits(const std::vector<std::size_t>& chosen) {
    const Subject& subject = why_.subject;
    if (subject.kind == Subject::Kind::commit) {
      for (const GitCommit& commit : commits_) why_.commits.push_back(untied_commit(commit));
      if (why_.commits.size() == 1) why_.commits.front().edits = chosen;
      return;
    }
    if (!chosen.empty()) {
      const Time since = why_.edits[chosen.front()].time - commit_clock_slack_ms;
      why_.commits =
          tie_commits(git_.commits_changing(subject.path, since), why_.edits, chosen, *log_, git_);
    }
    if (subject.kind != Subject::Kind::lines) return;
    // The file's other commits say nothing of these lines.
    std::erase_if(why_.commits, [](const TiedCommit& commit) { return commit.edits.empty(); });
    for (const GitCommit& commit : git_.commits_behind(subject.path, subject.lines)) {
      if (std::ranges::none_of(why_.commits, [&](const TiedCommit& known) {
            return commit.id.starts_with(known.id);
          }))
        why_.commits.push_back(untied_commit(commit));
    }
  }

  EditLog* log_;
  const verify::Worktree* worktree_;
  Stop stop_;
  GitHistory git_;
  std::vector<GitCommit> commits_;  // That are asked about.
  Why why_;
};

}  // namespace

Why explain(Subject subject, std::size_t max_sessions, EditLog& log,
            const verify::Worktree& worktree, const Stop& stop) {
  return Explainer(std::move(subject), log, worktree, stop).run(max_sessions);
}

bool is_reported_commit(EditLog& log, const std::string& id) {
  return !reports_until(log, id).empty();
}

}  // namespace annals::answers
