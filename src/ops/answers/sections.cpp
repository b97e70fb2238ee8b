#include "ops/answers/sections.hpp"

#include <fmt/core.h>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "ops/output/layout.hpp"
#include "ops/output/text.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {

std::string titled_lines(std::string_view title, const TextLines& lines, const Style& style,
                         std::int64_t more) {
  std::string text = lines.empty() ? "" : "\n" + style.bold(title) + "\n";
  // Some lines are paths.
  for (const std::string& line : lines)
    text += wrapped("  ", style.link(safe_line(line, 800), line), style);
  return more > 0 ? text + style.dim(fmt::format("  and {} more", with_commas(more))) + "\n" : text;
}

TextLines lines_of(const std::vector<board::Task>& tasks) {
  TextLines lines;
  for (const board::Task& task : tasks)
    lines.push_back(
        fmt::format("{}. {} ({})", task.id, one_line(task.title, 200), name_of(task.status)));
  return lines;
}

TextLines lines_of(const std::vector<board::Fact>& facts) {
  TextLines lines;
  for (const board::Fact& fact : facts)
    lines.push_back((fact.confidence == board::Confidence::refuted ? "(refuted) " : "") +
                    one_line(fact.text, 300) +
                    (fact.task != 0 ? fmt::format(" (task {})", fact.task) : ""));
  return lines;
}

std::string place_line(const SessionView& view, std::int64_t seq, Time time, const Style& style) {
  return fmt::format(
      "{} #{}  {}", style.name(safe_line(view.short_id)), seq,
      style.dim(fmt::format("{}  {}", safe_line(view.session.info.host), short_time(time))));
}

}  // namespace annals::ops
