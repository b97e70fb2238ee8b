// Why, fix, handoff, and the status.
#include <fmt/core.h>

#include "base/text.hpp"
#include "render/render.hpp"
#include "search/outline.hpp"

namespace annals::render {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t tests_listed = 15;

// The lines may hold stored text.
std::string part(std::string_view title, const Lines& lines, const Style& style,
                 std::int64_t more = 0) {
  std::string text = lines.empty() ? "" : "\n" + style.bold(title) + "\n";
  for (const std::string& line : lines) text += "  " + safe_line(line, 800) + "\n";
  return more > 0 ? text + style.dim(fmt::format("  and {} more", with_commas(more))) + "\n" : text;
}

Lines lines_of(const std::vector<board::Task>& tasks) {
  Lines lines;
  for (const board::Task& task : tasks)
    lines.push_back(
        fmt::format("{}. {} ({})", task.id, one_line(task.title, 200), name_of(task.status)));
  return lines;
}

Lines lines_of(const std::vector<board::Fact>& facts) {
  Lines lines;
  for (const board::Fact& fact : facts)
    lines.push_back(one_line(fact.text, 300) +
                    (fact.task != 0 ? fmt::format(" (task {})", fact.task) : ""));
  return lines;
}

Lines unless_empty(const std::string& line) { return line.empty() ? Lines() : Lines{line}; }

std::string place_line(const api::SessionView& view, std::int64_t seq, Time time,
                       const Style& style) {
  return fmt::format("{} #{}  {}", style.name(safe_line(view.short_id)), seq,
                     style.dim(fmt::format("{}  {}", safe_line(view.session.info.host),
                                           search::short_time(time))));
}

}  // namespace

Page page_of(const api::WhyAnswer& answer, const Style& style) {
  const answers::Why& why = answer.why;
  Page page{style.bold(safe_line(why.path)) + "\n", coverage_notes(answer.coverage)};
  page.result += why.sessions.empty() ? "No session's edit tools changed it.\n"
                                      : "\n" + style.bold("Edited for") + "\n";
  for (std::size_t at = 0; at < why.sessions.size(); ++at) {
    for (const answers::EditingTurn& turn : why.sessions[at].turns)
      page.result += fmt::format(
          "  {}  {}\n    {}\n", place_line(answer.sessions[at], turn.seq, turn.time, style),
          style.dim(counted(turn.edits, "edit")),
          turn.prompt.empty() ? "(no prompt is in its log)" : safe_line(turn.prompt, 300));
  }
  Lines commits;
  for (const answers::FileCommit& one : why.commits)
    commits.push_back(fmt::format("{} {}", one.commit.id, one.commit.subject));
  Lines tests = why.tests.tests;
  tests.resize(std::min(tests.size(), tests_listed));
  page.result +=
      part("Tasks", lines_of(why.tasks), style) +
      part("Decisions", lines_of(why.decisions), style) + part("Commits", commits, style) +
      part("Tests that reach it", tests, style, std::ssize(why.tests.tests) - std::ssize(tests));
  if (!why.is_there) page.notes += "There is no such file here now.\n";
  if (why.has_more_sessions) page.notes += "Older sessions edited it too; --limit shows more.\n";
  if (!why.sessions.empty())
    page.notes += fmt::format("Read one: {} show {} --around {}\n", style.program,
                              shell_quoted(answer.sessions.front().short_id),
                              why.sessions.front().turns.back().seq);
  return page;
}

Page page_of(const api::FixAnswer& answer, const Style& style) {
  Page page{.notes = coverage_notes(answer.coverage)};
  for (std::size_t at = 0; at < answer.fixes.size(); ++at) {
    const answers::Fix& fix = answer.fixes[at];
    page.result += fmt::format("{}{}\n  {}  {}\n", at > 0 ? "\n" : "",
                               place_line(answer.sessions[at], fix.failed_seq, fix.time, style),
                               style.bad("failed"), safe_line(fix.command, 200));
    for (const std::string& path : fix.files)
      page.result += fmt::format("  edited  {}\n", safe_line(path, 200));
    for (const std::string& command : fix.commands)
      page.result += fmt::format("  ran     {}\n", safe_line(command, 200));
    page.result += fmt::format("  {}  at #{}{}\n", style.bold("passed"), fix.passed_seq,
                               fix.has_steps() ? "" : ", on a plain retry");
  }
  if (answer.was_stopped) page.notes += "Time ran out before every failure was looked at.\n";
  page.notes +=
      answer.fixes.empty()
          ? fmt::format("No command that failed with \"{}\" passed later.\n", answer.error)
          : fmt::format("Read one: {} show {} --around {}\n", style.program,
                        shell_quoted(answer.sessions.front().short_id),
                        answer.fixes.front().failed_seq);
  return page;
}

Page page_of(const api::BriefAnswer& answer, const Style& style) {
  const answers::Brief& brief = answer.brief;
  const SessionInfo& info = brief.session.info;
  std::string text = safe_line(fmt::format("Handoff of {} session {}, in {}{}, last active {} UTC",
                                           info.host, answer.session.short_id, info.cwd,
                                           info.branch.empty() ? "" : " on " + info.branch,
                                           search::short_time(brief.session.ended)),
                               400) +
                     "\n";
  text += part("Goal", unless_empty(brief.goal), style) +
          part("Latest prompts", brief.latest_prompts, style) +
          part("Last reply", unless_empty(brief.last_reply), style) +
          part("In progress", unless_empty(brief.todo), style);
  text += part("Open tasks", lines_of(brief.tasks.items), style, brief.tasks.more) +
          part("Blockers", lines_of(brief.blockers.items), style, brief.blockers.more) +
          part("Decisions", lines_of(brief.decisions.items), style);
  text += part("Files changed", brief.files.items, style, brief.files.more) +
          part("Tests failing", brief.failing.items, style, brief.failing.more) +
          part("Tests not run since the last edit", brief.not_run.items, style, brief.not_run.more);
  return {text + fmt::format("\nIn full: {} show {} --outline\n", style.program,
                             safe_line(shell_quoted(answer.session.short_id)))};
}

Page page_of(const api::StatusReport& answer, const Style& style) {
  std::string text = fmt::format(
      "{}: {}",
      style.bold(answer.workspace.empty() ? "All workspaces" : safe_line(answer.workspace)),
      counted(answer.latest.total, "session"));
  for (const auto& [list, noun] :
       {std::pair(board::List::tasks, "pending task"), {board::List::blockers, "open blocker"}}) {
    if (answer.totals.of(list) > 0) text += ", " + counted(answer.totals.of(list), noun);
  }
  text += (answer.latest.sessions.empty() ? "\n" : "\n\n") +
          session_table(answer.latest.sessions, style) +
          part("Ready", lines_of(answer.ready), style) + "\n" + style.bold("Try") + "\n";
  for (const auto& [command, gives] : answer.next)
    text += fmt::format("  {} {:<19}{}\n", safe_line(style.program), command, style.dim(gives));
  return {text, coverage_notes(answer.latest.coverage)};
}

}  // namespace annals::render
