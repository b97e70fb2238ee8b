#include "answers/blame/blame.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "answers/blame/matching.hpp"
#include "answers/blame/source_text.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::answers {
namespace {

// Less text in common with another file is taken for chance, unless it is most of this one.
constexpr std::size_t least_moved_bytes = 60;
constexpr std::size_t least_name_bytes = 5;
constexpr std::size_t max_earlier_names = 8;

std::string with_replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

// An identifier, too long to be met by chance.
bool is_name(std::string_view text) {
  return text.size() >= least_name_bytes &&
         std::ranges::all_of(text, [](char c) { return is_alnum(c) || contains("_.-(", {&c, 1}); });
}

bool is_prose(std::string_view path) { return path.ends_with(".md") || path.ends_with(".txt"); }

class Blamer {
 public:
  Blamer(EditLog& log, std::string path, const std::vector<std::string_view>& lines, Time until)
      : log_(&log), path_(std::move(path)), until_(until), matcher_(lines), claims_(lines.size()) {}

  Blame run() {
    follow_name(path_, until_);
    follow_substitutions();
    follow_moved_text();
    return result();
  }

 private:
  struct Claim {
    std::size_t edit = 0;
    LineMatch match;
  };

  [[nodiscard]] const SqueezedLines& file() const { return matcher_.file(); }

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

  // Writing a whole file again does not make its old lines new.
  [[nodiscard]] bool only_keeps_lines(const Claim& later, const Claim& earlier) const {
    const LoggedEdit& edit = edits_[later.edit];
    return edit.change.kind == FileChange::Kind::write &&
           edit.change.path == edits_[earlier.edit].change.path;
  }

  void add(LoggedEdit edit, const std::vector<LineMatch>& matches) {
    edits_.push_back(std::move(edit));
    for (const LineMatch& match : matches) {
      const Claim claim{edits_.size() - 1, match};
      std::optional<Claim>& standing = claims_[match.line];
      if (!standing || beats(claim, *standing)) standing = claim;
    }
  }

  // The edits of the file under this name, and under those from which a session moved it.
  void follow_name(const std::string& name, Time until) {
    if (names_.size() > max_earlier_names || !names_.insert(name).second) return;
    for (LoggedEdit& edit : prepared(log_->of_file(name), until)) {
      if (edit.change.moved_to == name) follow_name(edit.change.path, edit.time);
      const std::vector<LineMatch> matches = matcher_.match(edit.change);
      add(std::move(edit), matches);
    }
  }

  // A rename changes many lines and quotes none. It wrote a line that holds the new word, if an
  // earlier edit shows that line with the old one, or if the old one is now gone from the file.
  void follow_substitutions() {
    std::vector<std::string> logged;
    for (std::size_t index = 0; index < edits_.size(); ++index) {
      const FileChange& change = edits_[index].change;
      if (change.before.empty() || contains(change.before, "\n") || contains(change.after, "\n"))
        continue;
      const SqueezedLines words({change.before, change.after});
      if (words.line(1).empty() || words.line(0) == words.line(1)) continue;
      const bool is_rename =
          is_name(change.before) && is_name(change.after) &&
          !contains(with_replaced(file().text(), words.line(1), "\n"), words.line(0));
      for (std::size_t line = 0; line < file().count(); ++line) {
        if (claims_[line] || !contains(file().line(line), words.line(1))) continue;
        if (logged.empty()) logged = squeezed_texts();
        const std::string old = with_replaced(file().line(line), words.line(1), words.line(0));
        const bool was_logged = std::ranges::any_of(
            logged, [&](const std::string& text) { return contains(text, old); });
        if (was_logged || is_rename) claims_[line] = Claim{index, {.line = line}};
      }
    }
  }

  [[nodiscard]] std::vector<std::string> squeezed_texts() const {
    std::vector<std::string> texts;
    for (const LoggedEdit& edit : edits_)
      texts.emplace_back(SqueezedLines({edit.change.before, edit.change.after}).text());
    return texts;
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
    std::vector<LineMatch> matches = matcher_.match(edit.change);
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
      is_open[line] =
          !claims_[line] || claims_[line]->match.evidence != LineMatch::Evidence::distinct;
      if (!claims_[line] && matcher_.is_unique(line)) open_lines.push_back(file().line(line));
    }
    std::map<std::string, LoggedEdits> by_source;
    for (LoggedEdit& edit : log_->writing(open_lines)) {
      if (may_be_source(edit.change.path)) by_source[edit.change.path].push_back(std::move(edit));
    }
    for (auto& [source, edits] : by_source) {
      std::set<std::size_t> matched;
      for (const LoggedEdit& edit : edits) {
        for (const LineMatch& match : new_matches_of(edit, is_open)) matched.insert(match.line);
      }
      if (matched.empty()) continue;
      const std::optional<std::string> text = read_source(log_->project().top, source);
      const SqueezedLines kept({text.value_or("")});
      std::size_t moved = 0;
      std::size_t copied = 0;
      for (const std::size_t line : matched)
        (contains(kept.text(), file().line(line)) ? copied : moved) += file().line(line).size();
      if (moved < std::min(least_moved_bytes, file().text().size() / 2) || moved <= copied)
        continue;
      // The search by lines misses short edits.
      if (!source.empty()) edits = log_->of_file(source);
      for (LoggedEdit& edit : prepared(std::move(edits), until_)) {
        const std::vector<LineMatch> matches = new_matches_of(edit, is_open);
        if (!matches.empty()) add(std::move(edit), matches);
      }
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
  LineMatcher matcher_;
  std::set<std::string> names_;  // That the file is known to have had.
  LoggedEdits edits_;
  std::vector<std::optional<Claim>> claims_;  // By line.
};

}  // namespace

Blame blame(EditLog& log, const std::string& path, const std::vector<std::string>& lines,
            Time until) {
  return Blamer(log, path, {lines.begin(), lines.end()}, until).run();
}

}  // namespace annals::answers
