#include "base/diff.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <unordered_map>

#include "base/text.hpp"

namespace annals {
namespace {

using Lines = std::span<const std::string_view>;

// The most that are compared with each other at once.
constexpr std::size_t max_line_pairs = 4'000'000;

std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

// By their longest common subsequence or, if they are too long, as one replacement.
void append_aligned(Lines before, Lines after, std::vector<DiffLine>& lines) {
  std::size_t from = 0;
  std::size_t to = 0;
  if (before.size() * after.size() <= max_line_pairs) {
    // How many lines `before` from the row on shares with `after` from the column on.
    std::vector shared(before.size() + 1, std::vector<std::uint16_t>(after.size() + 1));
    for (std::size_t row = before.size(); row-- > 0;) {
      for (std::size_t column = after.size(); column-- > 0;) {
        shared[row][column] = before[row] == after[column]
                                  ? static_cast<std::uint16_t>(shared[row + 1][column + 1] + 1)
                                  : std::max(shared[row + 1][column], shared[row][column + 1]);
      }
    }
    while (from < before.size() && to < after.size()) {
      if (before[from] == after[to]) {
        lines.push_back({DiffLine::Kind::kept, before[from++]});
        ++to;
      } else if (shared[from + 1][to] >= shared[from][to + 1]) {
        lines.push_back({DiffLine::Kind::removed, before[from++]});
      } else {
        lines.push_back({DiffLine::Kind::added, after[to++]});
      }
    }
  }
  while (from < before.size()) lines.push_back({DiffLine::Kind::removed, before[from++]});
  while (to < after.size()) lines.push_back({DiffLine::Kind::added, after[to++]});
}

// The places of a line that each has once, from the middle half of `before`.
std::optional<std::pair<std::size_t, std::size_t>> anchor_of(Lines before, Lines after) {
  std::unordered_map<std::string_view, std::pair<int, int>> counts;
  for (const std::string_view line : before) ++counts[line].first;
  for (const std::string_view line : after) ++counts[line].second;
  for (std::size_t at = before.size() / 4; at < before.size() * 3 / 4; ++at) {
    if (counts[before[at]] == std::pair(1, 1))
      return std::pair(at, std::ranges::find(after, before[at]) - after.begin());
  }
  return std::nullopt;
}

// Takes off the common ends, and splits what is too long to compare line by line.
void append_in_parts(Lines before, Lines after, std::vector<DiffLine>& lines) {
  const auto common = [](auto one, auto other) {
    return static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin());
  };
  const std::size_t head = common(before, after);
  const std::size_t tail =
      common(std::views::reverse(before.subspan(head)), std::views::reverse(after.subspan(head)));
  const Lines from = before.subspan(head, before.size() - head - tail);
  const Lines to = after.subspan(head, after.size() - head - tail);
  for (const std::string_view line : before.first(head)) lines.push_back({.text = line});
  if (const auto anchor =
          from.size() * to.size() > max_line_pairs ? anchor_of(from, to) : std::nullopt) {
    append_in_parts(from.first(anchor->first), to.first(anchor->second), lines);
    append_in_parts(from.subspan(anchor->first), to.subspan(anchor->second), lines);
  } else {
    append_aligned(from, to, lines);
  }
  for (const std::string_view line : before.last(tail)) lines.push_back({.text = line});
}

}  // namespace

std::vector<DiffLine> aligned_lines(Lines before, Lines after) {
  std::vector<DiffLine> lines;
  append_in_parts(before, after, lines);
  return lines;
}

std::vector<DiffLine> diff_of(std::string_view before, std::string_view after) {
  const std::vector<DiffLine> all = aligned_lines(whole_lines(before), whole_lines(after));
  const auto is_change = [&](std::size_t at) {
    return at < all.size() && all[at].kind != DiffLine::Kind::kept;
  };
  std::vector<DiffLine> shown;
  std::size_t last_shown = 0;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const bool follows_change = at > 0 && is_change(at - 1);
    if (!follows_change && !is_change(at) && !is_change(at + 1)) continue;
    if (!shown.empty() && at > last_shown + 1) shown.push_back({.kind = DiffLine::Kind::gap});
    shown.push_back(all[at]);
    last_shown = at;
  }
  return shown;
}

}  // namespace annals
