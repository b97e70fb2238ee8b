#include "ops/answers/handoff_text.hpp"

#include <fmt/core.h>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "events/requests.hpp"
#include "ops/answers/sections.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t brief_line_characters = 400;

// Unlike titled_lines(), it keeps the spaces within a line.
std::string indented_section(std::string_view title, std::string_view body, const Style& style) {
  if (body.empty()) return {};
  return "\n" + style.bold(title) + "\n" + indented_lines(safe(body));
}

std::string passage_section(std::string_view title, const answers::Passage& passage,
                            const Style& style) {
  return indented_section(fmt::format("{} (#{})", title, passage.seq), passage.text, style);
}

std::string markdown_section(std::string_view title, std::string_view markdown,
                             const Style& style) {
  if (markdown.empty()) return {};
  return fmt::format("\n{}\n\n{}\n", style.bold(fmt::format("=== {} ===", title)), safe(markdown));
}

std::string brief_heading(const answers::Brief& brief, const std::string& short_id) {
  const SessionInfo& info = brief.session.info;
  const std::string heading =
      fmt::format("Handoff of {} session {}, in {}{}, last active {} {}", info.host, short_id,
                  info.cwd, info.branch.empty() ? "" : " on " + info.branch,
                  short_time(brief.session.ended), zone_at(brief.session.ended));
  const answers::Conversation& talk = brief.conversation;
  const bool repeats_goal = info.title.empty() && talk.goal.seq == talk.first_prompt_seq;
  const bool shows_title = !brief.session.title().empty() && !repeats_goal;
  return safe_line(heading, brief_line_characters) + "\n" +
         (shows_title ? "Title: " + safe_line(brief.session.title(), brief_line_characters) + "\n"
                      : "");
}

std::string conversation_sections(const answers::Conversation& talk, const Style& style) {
  TextLines before;
  TextLines since;
  for (const answers::Passage& prompt : talk.latest_prompts) {
    if (prompt.seq == talk.goal.seq) continue;
    std::string line = fmt::format("#{} {}", prompt.seq, prompt.text);
    if (prompt.seq > talk.goal.seq) {
      since.push_back(std::move(line));
    } else if (!is_assent(prompt.text) && !is_chore(prompt.text)) {
      before.push_back(std::move(line));
    }
  }
  const bool is_reply_shown = talk.last_reply.seq == talk.agreed_to.seq;
  const bool is_reply_older = talk.last_reply.seq < talk.goal.seq;
  return passage_section("Goal", talk.goal, style) +
         titled_lines("Earlier prompts", before, style) +
         passage_section("Proposal agreed to", talk.agreed_to, style) +
         titled_lines("Latest prompts", since, style) +
         (is_reply_shown
              ? ""
              : passage_section(is_reply_older ? "Last reply, from before the goal" : "Last reply",
                                talk.last_reply, style));
}

std::string todo_section(const answers::Few<guard::Todo>& todos, const Style& style) {
  TextLines lines;
  for (const guard::Todo& todo : todos.items)
    lines.push_back(fmt::format("- [ ] {}{}", todo.text, todo.is_started ? " (in progress)" : ""));
  return titled_lines("Todos", lines, style, todos.more);
}

std::string failing_section(const answers::Few<answers::FailingCheck>& failing,
                            const Style& style) {
  TextLines lines;
  for (const answers::FailingCheck& check : failing.items) {
    std::string remarks = fmt::format("#{}", check.seq);
    if (check.edits_since > 0)
      remarks += fmt::format("; {} since", counted(check.edits_since, "edit"));
    if (check.later_run != 0)
      remarks +=
          fmt::format("; a partial or unclear run at #{} showed no failure", check.later_run);
    lines.push_back(fmt::format("{}  ({})", check.command, remarks));
    for (const std::string& error : check.errors) lines.push_back("  " + error);
  }
  if (failing.more > 0) lines.push_back(fmt::format("and {} more", with_commas(failing.more)));
  return indented_section("Checks that failed, and have not passed since", join(lines, "\n"),
                          style);
}

std::string git_section(const answers::Brief& brief, const Style& style) {
  constexpr std::string_view title = "Git status now";
  const answers::GitStatus& git = brief.git;
  if (!git.unknown_because.empty())
    return titled_lines(title, {"Unknown: " + git.unknown_because}, style);
  TextLines lines{one_line(git.head.empty() ? git.branch : git.branch + ", at " + git.head,
                           brief_line_characters)};
  // The column of a change's letter says whether it is staged.
  for (const std::string& change : brief.uncommitted.items)
    lines.push_back(change.substr(0, 3) + safe_line(change.substr(3), brief_line_characters));
  if (brief.uncommitted.items.empty()) lines.emplace_back("Nothing is uncommitted");
  if (brief.uncommitted.more > 0)
    lines.push_back(fmt::format("and {} more", with_commas(brief.uncommitted.more)));
  return indented_section(title, join(lines, "\n"), style);
}

std::string origin_of(const answers::SessionPlan& plan) {
  using Source = answers::SessionPlan::Source;
  switch (plan.source) {
    case Source::prompt:
      return "given in a prompt";
    case Source::proposal:
      return "proposed; the log shows no approval";
    case Source::approved:
      return "approved";
    case Source::file:
      return "written to " + safe_line(plan.path, brief_line_characters);
    case Source::steps:
      return "as last updated";
  }
  return {};
}

}  // namespace

std::string brief_text(const answers::Brief& brief, const std::string& short_id,
                       const Style& style) {
  const answers::Passage& summary = brief.conversation.summary;
  std::string text = brief_heading(brief, short_id);
  text += conversation_sections(brief.conversation, style) + todo_section(brief.todos, style) +
          failing_section(brief.failing, style);
  text += titled_lines("Open tasks", lines_of(brief.tasks.items), style, brief.tasks.more) +
          titled_lines("Blockers", lines_of(brief.blockers.items), style, brief.blockers.more) +
          titled_lines("Decisions", lines_of(brief.decisions.items), style, brief.decisions.more);
  text += titled_lines("Files changed", brief.files.items, style, brief.files.more) +
          titled_lines("Tests not run since the last edit", brief.not_run.items, style,
                       brief.not_run.more) +
          git_section(brief, style);
  text += markdown_section(fmt::format("Plan (#{}, {})", brief.plan.seq, origin_of(brief.plan)),
                           brief.plan.text, style);
  text += markdown_section(fmt::format("Summary at the last compaction (#{})", summary.seq),
                           summary.text, style);
  return text + fmt::format("\nIn full: {} show {} --outline; --around N shows event #N\n",
                            style.program, safe_line(shell_quoted(short_id)));
}

}  // namespace annals::ops
