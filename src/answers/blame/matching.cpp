#include "answers/blame/matching.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "history/index/edit_terms.hpp"

namespace annals::answers {
namespace {

// Sizes are of squeezed text.
constexpr std::size_t anchor_bytes = 12;
constexpr std::size_t least_distinct_bytes = 12;
constexpr std::size_t least_repeated_bytes = 20;
constexpr std::size_t least_part_bytes = 6;
constexpr std::size_t max_lines_of_a_gap = 100;
// Bounds the work on a file that repeats itself.
constexpr std::size_t max_places_of_an_anchor = 200;

std::size_t common_prefix(std::string_view one, std::string_view other) {
  return static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
}

std::size_t common_suffix(std::string_view one, std::string_view other) {
  const auto backwards = one | std::views::reverse;
  return static_cast<std::size_t>(
      std::ranges::mismatch(backwards, other | std::views::reverse).in1 - backwards.begin());
}

std::string_view without_return(std::string_view line) {
  return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

}  // namespace

SqueezedLines::SqueezedLines(const std::vector<std::string_view>& lines) {
  for (const std::string_view line : lines) {
    history::append_squeezed(text_, line);
    starts_.push_back(text_.size());
  }
}

std::string_view SqueezedLines::line(std::size_t line) const {
  return text().substr(begin_of(line), end_of(line) - begin_of(line));
}

std::size_t SqueezedLines::line_at(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
}

std::vector<bool> added_lines(const std::vector<std::string_view>& before,
                              const std::vector<std::string_view>& after) {
  // The common ends are taken off first, so that a brace in them is not mistaken for a new one.
  const std::size_t shorter = std::min(before.size(), after.size());
  std::size_t head = 0;
  while (head < shorter && before[head] == after[head]) ++head;
  std::size_t tail = 0;
  while (head + tail < shorter &&
         before[before.size() - 1 - tail] == after[after.size() - 1 - tail])
    ++tail;
  std::unordered_map<std::string_view, int> old_lines;
  for (std::size_t at = head; at + tail < before.size(); ++at)
    ++old_lines[without_return(before[at])];
  std::vector<bool> is_added(after.size());
  for (std::size_t at = head; at + tail < after.size(); ++at) {
    const auto old = old_lines.find(without_return(after[at]));
    is_added[at] = old == old_lines.end() || old->second-- <= 0;
  }
  return is_added;
}

LineMatcher::LineMatcher(const std::vector<std::string_view>& lines)
    : file_(lines),
      chain_starts_(std::bit_ceil(file_.text().size() + 1)),
      chain_links_(file_.text().size()) {
  std::unordered_map<std::string_view, int> times;
  for (std::size_t line = 0; line < file_.count(); ++line) ++times[file_.line(line)];
  for (std::size_t line = 0; line < file_.count(); ++line)
    is_unique_.push_back(times[file_.line(line)] == 1);
  const std::string_view text = file_.text();
  for (std::size_t offset = 0; offset + anchor_bytes <= text.size(); ++offset)
    chain_links_[offset] = std::exchange(chain_starts_[bucket_of(text.substr(offset))],
                                         static_cast<std::uint32_t>(offset + 1));
}

std::size_t LineMatcher::bucket_of(std::string_view text) const {
  return hash_text(text.substr(0, anchor_bytes)) & (chain_starts_.size() - 1);
}

// The longest first.
std::vector<LineMatcher::Run> LineMatcher::runs_of(const SqueezedLines& change) const {
  const std::string_view wanted = change.text();
  const std::string_view text = file_.text();
  std::vector<Run> runs;
  if (wanted.size() < anchor_bytes) {
    for (std::size_t at = text.find(wanted);
         at != std::string_view::npos && runs.size() < max_places_of_an_anchor;
         at = text.find(wanted, at + 1))
      runs.push_back({0, at, wanted.size()});
    return runs;
  }
  // A longer run than the last must reach past it, and is found from there. So no line within a
  // run needs looking up.
  std::size_t covered = 0;
  for (std::size_t line = 0; line < change.count(); ++line) {
    if (change.end_of(line) <= covered || change.line(line).empty()) continue;
    const std::size_t anchor = std::min(change.begin_of(line), wanted.size() - anchor_bytes);
    std::vector<Run> longest;
    std::uint32_t link = chain_starts_[bucket_of(wanted.substr(anchor))];
    for (std::size_t tried = 0; link != 0 && tried < max_places_of_an_anchor; ++tried) {
      const std::size_t at = link - 1;
      link = chain_links_[at];
      const std::size_t ahead = common_prefix(wanted.substr(anchor), text.substr(at));
      if (ahead < std::max(anchor_bytes, change.end_of(line) - anchor)) continue;
      const std::size_t behind = common_suffix(wanted.substr(0, anchor), text.substr(0, at));
      const Run run{anchor - behind, at - behind, behind + ahead};
      if (!longest.empty() && run.bytes > longest.front().bytes) longest.clear();
      if (longest.empty() || run.bytes == longest.front().bytes) longest.push_back(run);
    }
    if (!longest.empty()) covered = longest.front().in_change + longest.front().bytes;
    runs.insert(runs.end(), longest.begin(), longest.end());
  }
  std::ranges::stable_sort(runs, std::greater(), &Run::bytes);
  return runs;
}

bool LineMatcher::holds_a_unique_line(const Run& run) const {
  for (std::size_t line = file_.line_at(run.in_file);
       line < file_.count() && file_.end_of(line) <= run.in_file + run.bytes; ++line) {
    if (is_unique_[line] && file_.begin_of(line) >= run.in_file &&
        file_.line(line).size() >= least_distinct_bytes)
      return true;
  }
  return false;
}

// One change, while its lines are placed in the file.
class LineMatcher::Placement {
 public:
  Placement(const LineMatcher& matcher, const FileChange& change)
      : Placement(matcher, change, split(change.after, '\n')) {}

  std::vector<LineMatch> run() {
    const std::size_t size = written_.text().size();
    if (size == 0) return {};
    const std::vector<Run> runs = matcher_->runs_of(written_);
    const bool is_found_once = std::ranges::count(runs, size, &Run::bytes) == 1;
    for (const Run& run : runs) {
      const bool is_the_one_place = is_found_once && run.bytes == size;
      const bool is_distinct =
          matcher_->holds_a_unique_line(run) || (is_the_one_place && size >= least_distinct_bytes);
      for (std::size_t line = file().line_at(run.in_file);
           line < file().count() && file().begin_of(line) < run.in_file + run.bytes; ++line)
        place(line, run, is_distinct, is_distinct || is_the_one_place);
    }
    fill_gaps();
    return std::move(matches_);
  }

 private:
  Placement(const LineMatcher& matcher, const FileChange& change,
            const std::vector<std::string_view>& lines)
      : matcher_(&matcher),
        written_(lines),
        is_added_(added_lines(split(change.before, '\n'), lines)),
        may_cut_lines_(change.kind == FileChange::Kind::replace && !change.before.empty()),
        longest_run_(lines.size()) {}

  [[nodiscard]] const SqueezedLines& file() const { return matcher_->file_; }

  void place(std::size_t line, const Run& run, bool is_distinct, bool is_sure) {
    const std::size_t begin = std::max(file().begin_of(line), run.in_file);
    const std::size_t end = std::min(file().end_of(line), run.in_file + run.bytes);
    if (begin == end) return;
    // The written lines that this line of the file is made of must match in full, and each is in
    // one place: where the longest run puts it.
    const std::size_t first = written_.line_at(begin - run.in_file + run.in_change);
    const std::size_t last = written_.line_at(end - 1 - run.in_file + run.in_change);
    const std::size_t run_end = run.in_change + run.bytes;
    if (written_.begin_of(first) < run.in_change || written_.end_of(last) > run_end ||
        longest_run_[first] > run.bytes)
      return;
    // Only at its two ends can a replacement cover less than a line.
    const bool lacks_start = begin > file().begin_of(line);
    const bool lacks_end = end < file().end_of(line);
    if ((lacks_start && run.in_change > 0) || (lacks_end && run_end < written_.text().size()))
      return;

    bool has_added_text = false;
    for (std::size_t one = first; one <= last; ++one) {
      longest_run_[one] = run.bytes;
      has_added_text = has_added_text || (is_added_[one] && !written_.line(one).empty());
    }
    if (is_distinct) anchors_[line] = last;
    if (!has_added_text) return;
    if (lacks_start || lacks_end) {
      if (may_cut_lines_ && is_sure && run.bytes >= least_part_bytes)
        matches_.push_back({line, LineMatch::Evidence::part_of_line, run.bytes});
    } else if (is_distinct) {
      matches_.push_back({line, LineMatch::Evidence::distinct, run.bytes});
    } else if (is_sure || run.bytes >= least_repeated_bytes) {
      matches_.push_back({line, LineMatch::Evidence::repeated, run.bytes});
    }
  }

  // Where later edits broke up the text, common lines are left between distinct ones. As in a
  // diff, they are paired in order.
  void fill_gaps() {
    for (auto above = anchors_.begin(); above != anchors_.end(); ++above) {
      const auto below = std::next(above);
      if (below == anchors_.end() || below->first - above->first > max_lines_of_a_gap) continue;
      std::size_t next = above->second + 1;
      for (std::size_t line = above->first + 1; line < below->first; ++line) {
        std::size_t one = next;
        while (one < below->second && written_.line(one) != file().line(line)) ++one;
        if (one >= below->second || file().line(line).empty()) continue;
        if (is_added_[one])
          matches_.push_back({line, LineMatch::Evidence::repeated, file().line(line).size()});
        next = one + 1;
      }
    }
  }

  const LineMatcher* matcher_;
  SqueezedLines written_;
  std::vector<bool> is_added_;
  bool may_cut_lines_;
  std::vector<std::size_t> longest_run_;        // By written line.
  std::map<std::size_t, std::size_t> anchors_;  // From a line of the file to a written one.
  std::vector<LineMatch> matches_;
};

std::vector<LineMatch> LineMatcher::match(const FileChange& change) const {
  return Placement(*this, change).run();
}

}  // namespace annals::answers
