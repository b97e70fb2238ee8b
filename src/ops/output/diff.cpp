#include "ops/output/diff.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/text.hpp"

namespace annals::ops {
namespace {

// Beyond this many pairs of lines, an edit is shown as one replacement.
constexpr std::size_t max_line_pairs = 4'000'000;

std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

// Every line of both, aligned on their longest common subsequence.
std::vector<DiffLine> aligned_lines(std::span<const std::string_view> before,
                                    std::span<const std::string_view> after) {
  std::vector<DiffLine> lines;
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
  return lines;
}

}  // namespace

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

}  // namespace annals::ops
