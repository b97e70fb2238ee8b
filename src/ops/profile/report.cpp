#include "ops/profile/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "ops/output/layout.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {
namespace {

constexpr int bar_cells = 18;

double ratio(std::int64_t part, std::int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace

std::string Report::escaped(std::string_view text) const {
  return is_markdown_ ? with_backslashes(safe_line(text), "\\`*_[]<>|#&!~") : safe_line(text);
}

std::string Report::fitted(std::string_view text, std::string_view indent) const {
  std::string whole = escaped(text);
  if (is_markdown_ || style_->columns == 0) return whole;
  const std::string lines = wrapped(indent, whole, *style_);
  return lines.substr(indent.size(), lines.size() - indent.size() - 1);
}

void Report::heading(std::string_view text) {
  const char* level = text_.empty() ? "# " : "## ";
  text_ += (text_.empty() ? "" : "\n") +
           (is_markdown_ ? level + escaped(text) : style_->bold(escaped(text))) + "\n";
}

void Report::line(std::string_view text) {
  text_ += (is_markdown_ ? "\n" : "") + fitted(text, "") + "\n";
}

void Report::item(std::string_view text) {
  text_ += (is_markdown_ ? "\n- " : "• ") + fitted(text, "  ") + "\n";
}

void Report::detail(std::string_view text) {
  text_ += "  " + style_->dim(fitted(text, "  ")) + "\n";
}

void Report::rows(const Rows& cells, std::string_view alignment) {
  if (cells.size() < 2) return;
  if (!is_markdown_) {
    text_ += table(cells, alignment, *style_);
    return;
  }
  for (const std::vector<std::string>& row : cells) {
    text_ += "\n|";
    for (const std::string& cell : row) text_ += " " + escaped(cell) + " |";
    // Markdown wants a rule under the heading.
    if (&row != cells.data()) continue;
    text_ += "\n|";
    for (const char side : alignment) text_ += side == 'r' ? "--:|" : "---|";
  }
  text_ += "\n";
}

std::string percent(std::int64_t part, std::int64_t whole) {
  return fmt::format("{}%", std::llround(100 * ratio(part, whole)));
}

std::string bar(std::int64_t part, std::int64_t whole) {
  std::string cells;
  for (auto left = std::min<long long>(std::llround(bar_cells * ratio(part, whole)), bar_cells);
       left > 0; --left)
    cells += "█";
  // A share that rounds to nothing still shows.
  return cells.empty() && part > 0 ? "▏" : cells;
}

std::string in_words(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

}  // namespace annals::ops
