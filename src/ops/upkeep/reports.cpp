#include "ops/upkeep/reports.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "history/salvage.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t max_problems_shown = 20;

}  // namespace

std::string listed(std::string_view title, const std::vector<std::string>& lines,
                   const Style& style) {
  std::string text = lines.empty() ? "" : "\n" + style.bold(title) + "\n";
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i == max_problems_shown) return text + "  " + more_in_json_note(lines.size() - i);
    text += "  " + safe_line(lines[i]) + "\n";
  }
  return text;
}

std::string lost_sessions(const std::vector<history::Loss>& losses, const Style& style) {
  std::vector<std::string> lines;
  lines.reserve(losses.size());
  for (const history::Loss& loss : losses) {
    lines.push_back(fmt::format("{}  {}{}  {}", loss.id, loss.is_whole ? "all of " : "",
                                counted(loss.events_lost, "event"), one_line(loss.title, 60)));
  }
  return listed("Lost", lines, style);
}

Json problems_in(const std::vector<history::LogNotes>& logs) {
  Json problems = Json::array();
  for (const history::LogNotes& log : logs) {
    for (const hosts::Problem& problem : log.problems) {
      problems.push_back({{"file", log.path},
                          {"line", problem.line},
                          {"reason", problem.reason},
                          {"skipped", problem.skipped}});
    }
  }
  return problems;
}

}  // namespace annals::ops
