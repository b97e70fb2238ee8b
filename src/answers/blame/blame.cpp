#include "answers/blame/blame.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>
#include <unordered_set>

#include "answers/blame/commit_times.hpp"
#include "answers/blame/matching.hpp"
#include "answers/blame/source_text.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::answers {
namespace {

// Less text in common with another file is taken for chance, unless it is much of this one.
constexpr std::size_t least_moved_bytes = 60;
constexpr std::size_t least_name_bytes = 5;
constexpr std::size_t max_earlier_names = 8;
// A command may edit and commit before it is logged, and a container has a clock of its own.
constexpr std::int64_t logging_delay_ms = 10 * minute_ms;

// Only where `from` stands as whole words.
std::string with_words_replaced(std::string_view text, std::string_view from, std::string_view to) {
  const auto joins = [](char one, char other) {
    return (is_alnum(one) || one == '_') && (is_alnum(other) || other == '_');
  };
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = text.find(from); at != std::string_view::npos;
       at = text.find(from, std::max(done, at + 1))) {
    const std::size_t end = at + from.size();
    if ((at > 0 && joins(text[at - 1], from.front())) ||
        (end < text.size() && joins(from.back(), text[end])))
      continue;
    result.append(text.substr(done, at - done)).append(to);
    done = end;
  }
  return result.append(text.substr(done));
}

std::string squeezed(std::string_view text) { return std::string(SqueezedLines({text}).text()); }

bool is_prose(std::string_view path) { return path.ends_with(".md") || path.ends_with(".txt"); }

class Blamer {
 public:
  Blamer(EditLog& log, std::string path, const std::vector<std::string_view>& lines, Time until,
         std::shared_future<CommitTimes> committed = {})
      : log_(&log),
        path_(std::move(path)),
        until_(until),
        committed_(std::move(committed)),
        lines_(lines),
        matcher_(lines),
        claims_(lines.size()) {}

  Blame run() {
    follow_name(path_, until_);
    follow_moved_text();
    follow_substitutions();
    return result();
  }

 private:
  struct Claim {
    std::size_t edit = 0;
    LineMatch match;
  };

  [[nodiscard]] const SqueezedLines& file() const { return matcher_.file(); }

  // Text repeats, so a later edit, even on a branch that was dropped, may look like an old line's.
  [[nodiscard]] bool was_committed_before(std::size_t line, const LoggedEdit& edit) const {
    if (!committed_.valid()) return false;
    const Time committed = committed_.get()[line];
    return committed != 0 && committed + logging_delay_ms < edit.time;
  }

  [[nodiscard]] std::vector<LineMatch> matches_of(const LoggedEdit& edit) const {
    std::vector<LineMatch> matches = matcher_.match(edit.change);
    std::erase_if(matches,
                  [&](const LineMatch& match) { return was_committed_before(match.line, edit); });
    return matches;
  }

  // The oldest first.
  LoggedEdits prepared(LoggedEdits edits, Time until) {
    std::erase_if(edits, [&](const LoggedEdit& edit) { return edit.time > until; });
    std::ranges::stable_sort(edits, &LoggedEdit::is_before);
    log_->fill_in_overwritten_text(edits);
    return edits;
  }

  // Of two edits that clearly wrote a line, the later one put it there. Where the evidence is
  // weak, more matching text decides.
  [[nodiscard]] bool beats(const Claim& one, const Claim& other) const {
    if (one.match.evidence != other.match.evidence)
      return one.match.evidence > other.match.evidence;
    if (one.match.evidence == LineMatch::Evidence::repeated && one.match.bytes != other.match.bytes)
      return one.match.bytes > other.match.bytes;
    const bool is_later = !edits_[one.edit].is_before(edits_[other.edit]);
    return is_later != only_keeps_lines(is_later ? one : other, is_later ? other : one);
  }

  // Writing a whole file again does not make its old lines new, unless they had been taken out.
  [[nodiscard]] bool only_keeps_lines(const Claim& later, const Claim& earlier) const {
    const LoggedEdit& write = edits_[later.edit];
    if (write.change.kind != FileChange::Kind::write ||
        write.change.path != edits_[earlier.edit].change.path)
      return false;
    const std::string_view line = trim(lines_[later.match.line]);
    return std::ranges::none_of(edits_, [&](const LoggedEdit& edit) {
      return edits_[earlier.edit].is_before(edit) && edit.is_before(write) &&
             (edit.change.kind == FileChange::Kind::remove ||
              (contains(edit.change.before, line) && !contains(edit.change.after, line)));
    });
  }

  // Squeezing hides an edit that only adds parentheses or quotes, so the line's own text decides.
  [[nodiscard]] bool shows_only_punctuation(const FileChange& change, std::size_t line) const {
    return contains(lines_[line], change.after) &&
           squeezed(change.before) == squeezed(change.after);
  }

  void add(LoggedEdit edit, const std::vector<LineMatch>& matches) {
    edits_.push_back(std::move(edit));
    for (const LineMatch& match : matches) {
      Claim claim{edits_.size() - 1, match};
      if (match.evidence == LineMatch::Evidence::part_of_line &&
          shows_only_punctuation(edits_.back().change, match.line))
        claim.match.evidence = LineMatch::Evidence::distinct;
      std::optional<Claim>& standing = claims_[match.line];
      if (!standing || beats(claim, *standing)) standing = claim;
    }
  }

  // The edits of the file under this name, and under those from which a session moved it.
  void follow_name(const std::string& name, Time until) {
    if (names_.size() > max_earlier_names || !names_.insert(name).second) return;
    for (LoggedEdit& edit : prepared(log_->of_file(name), until)) {
      if (edit.change.moved_to == name) follow_name(edit.change.path, edit.time);
      const std::vector<LineMatch> matches = matches_of(edit);
      add(std::move(edit), matches);
    }
  }

  // A small edit quotes no whole line. It wrote one that holds its new words, if an earlier edit
  // shows that line with the old ones, or if it renamed something that is now gone from the file.
  void follow_substitutions() {
    std::unordered_set<std::string> logged_lines;
    for (std::size_t index = 0; index < edits_.size(); ++index) {
      const FileChange& change = edits_[index].change;
      const std::string_view before = trim(change.before);
      const std::string_view after = trim(change.after);
      if (before.empty() || after.empty() || contains(before, "\n") || contains(after, "\n"))
        continue;
      const auto has_old_words = [&](std::string_view line) {
        return with_words_replaced(line, before, after) != line;
      };
      const bool is_rename = change.is_everywhere && after.size() >= least_name_bytes &&
                             std::ranges::none_of(lines_, has_old_words);
      for (std::size_t line = 0; line < lines_.size(); ++line) {
        if (claims_[line] || !contains(lines_[line], after)) continue;
        const std::string old = with_words_replaced(lines_[line], after, before);
        if (old == lines_[line] || was_committed_before(line, edits_[index])) continue;
        if (logged_lines.empty()) logged_lines = squeezed_lines_of_edits();
        if (is_rename || logged_lines.contains(squeezed(old)))
          claims_[line] = Claim{index, {.line = line}};
      }
    }
  }

  [[nodiscard]] std::unordered_set<std::string> squeezed_lines_of_edits() const {
    std::unordered_set<std::string> lines;
    for (const LoggedEdit& edit : edits_) {
      for (const std::string* text : {&edit.change.before, &edit.change.after}) {
        for (const std::string_view line : split(*text, '\n')) lines.insert(squeezed(line));
      }
    }
    return lines;
  }

  // Whether text that was written to `other` can have been moved here.
  [[nodiscard]] bool may_be_source(const std::string& other) const {
    if (names_.contains(other)) return false;
    if (other.empty()) return true;
    // Outside the project, only the same file in a worktree that Annals does not know.
    if (!is_in_project(other)) return file_name(other) == file_name(path_);
    return !is_prose(other) || is_prose(path_);  // A plan that quotes code did not write it.
  }

  [[nodiscard]] std::vector<LineMatch> new_matches_of(const LoggedEdit& edit,
                                                      const std::vector<bool>& is_open) const {
    std::vector<LineMatch> matches = matches_of(edit);
    std::erase_if(matches, [&](const LineMatch& match) {
      return !is_open[match.line] || match.evidence != LineMatch::Evidence::distinct;
    });
    return matches;
  }

  // Lines that no edit of this file wrote may have been moved here, or the file renamed. If the
  // other file still has them they were copied, and who did that is not known.
  void follow_moved_text() {
    std::vector<bool> is_open(file().count());
    std::vector<std::string_view> open_lines;
    for (std::size_t line = 0; line < file().count(); ++line) {
      const std::optional<Claim>& claim = claims_[line];
      is_open[line] = !claim || claim->match.evidence != LineMatch::Evidence::distinct;
      if (!claim && matcher_.is_unique(line)) open_lines.push_back(file().line(line));
    }
    std::map<std::string, LoggedEdits> by_source;
    for (LoggedEdit& edit : log_->writing(open_lines)) {
      if (may_be_source(edit.change.path)) by_source[edit.change.path].push_back(std::move(edit));
    }
    for (const auto& [source, edits] : by_source) {
      if (const std::optional<std::string> text = read_source(log_->project().top, source))
        present_sources_[source] = squeezed(*text);
    }
    for (auto& [source, edits] : by_source) follow_source(source, std::move(edits), is_open);
  }

  // Imports and other boilerplate are in many files, so they are no sign of a move from one.
  [[nodiscard]] bool is_commonplace(std::string_view line) const {
    return std::ranges::any_of(present_sources_,
                               [&](const auto& source) { return contains(source.second, line); });
  }

  void follow_source(const std::string& source, LoggedEdits edits,
                     const std::vector<bool>& is_open) {
    std::set<std::size_t> matched;
    for (const LoggedEdit& edit : edits) {
      for (const LineMatch& match : new_matches_of(edit, is_open)) matched.insert(match.line);
    }
    if (matched.empty()) return;
    const auto present = present_sources_.find(source);
    const bool is_gone = present == present_sources_.end();
    std::size_t moved = 0;
    std::size_t copied = 0;
    std::size_t commonplace = 0;
    for (const std::size_t line : matched) {
      const std::string_view text = file().line(line);
      if (!is_gone && contains(present->second, text)) {
        copied += text.size();
      } else {
        (is_commonplace(text) ? commonplace : moved) += text.size();
      }
    }
    const bool is_much_of_it = moved + commonplace >= file().text().size() / 3;
    const bool is_namesake = file_name(source) == file_name(path_);
    const bool is_a_passage = moved >= least_moved_bytes && moved > std::max(copied, commonplace);
    const bool is_a_rename = (is_much_of_it || is_namesake) && moved + commonplace > copied;
    if (!is_a_passage && !is_a_rename) return;
    if (is_gone && !source.empty() && is_much_of_it) {
      follow_name(source, until_);
      return;
    }
    // The search by lines misses short edits.
    if (!source.empty()) edits = log_->of_file(source);
    for (LoggedEdit& edit : prepared(std::move(edits), until_)) {
      const std::vector<LineMatch> matches = new_matches_of(edit, is_open);
      if (!matches.empty()) add(std::move(edit), matches);
    }
  }

  // A line that squeezes to nothing goes with its neighbours, if both are known.
  void fill_in_empty_lines() {
    std::optional<Claim> above;
    std::size_t first_empty = 0;
    for (std::size_t line = 0; line <= file().count(); ++line) {
      if (line < file().count() && file().line(line).empty()) continue;
      const std::optional<Claim> below = line < file().count() ? claims_[line] : above;
      if (above && below) {
        const bool is_above_later = edits_[below->edit].is_before(edits_[above->edit]);
        for (std::size_t empty = first_empty; empty < line; ++empty)
          claims_[empty] = is_above_later ? above : below;
      }
      above = below;
      first_empty = line + 1;
    }
  }

  Blame result() {
    fill_in_empty_lines();
    std::vector<bool> has_a_line(edits_.size());
    for (const std::optional<Claim>& claim : claims_) {
      if (claim) has_a_line[claim->edit] = true;
    }
    std::vector<std::size_t> order(edits_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t edit) {
      return !has_a_line[edit] && !names_.contains(edits_[edit].change.path);
    });
    std::ranges::stable_sort(order, &LoggedEdit::is_before,
                             [&](std::size_t edit) -> const LoggedEdit& { return edits_[edit]; });
    Blame blame;
    std::vector<std::size_t> new_index(edits_.size());
    for (const std::size_t edit : order) {
      new_index[edit] = blame.edits.size();
      blame.edits.push_back(std::move(edits_[edit]));
    }
    for (const std::optional<Claim>& claim : claims_)
      blame.authors.push_back(claim ? std::optional(new_index[claim->edit]) : std::nullopt);
    return blame;
  }

  EditLog* log_;
  std::string path_;
  Time until_;
  std::shared_future<CommitTimes> committed_;
  std::vector<std::string_view> lines_;
  LineMatcher matcher_;
  std::set<std::string> names_;  // That the file is known to have had.
  // The squeezed text of the other files to which its lines were written, if they are still there.
  std::map<std::string, std::string> present_sources_;
  LoggedEdits edits_;
  std::vector<std::optional<Claim>> claims_;  // By line.
};

}  // namespace

Blame blame(EditLog& log, const verify::Worktree& worktree, const std::string& path,
            const std::vector<std::string>& lines, const Stop& stop) {
  std::future<CommitTimes> committed =
      commit_times(worktree, path, lines, history::first_activity(log.store()), stop);
  return Blamer(log, path, {lines.begin(), lines.end()}, std::numeric_limits<Time>::max(),
                committed.share())
      .run();
}

Blame blame_at(EditLog& log, const std::string& path, const std::vector<std::string>& lines,
               Time until) {
  return Blamer(log, path, {lines.begin(), lines.end()}, until).run();
}

}  // namespace annals::answers
