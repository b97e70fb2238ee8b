// Tasks, facts and the board's views.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "render/render.hpp"
#include "search/outline.hpp"

namespace annals::render {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t name_characters = 14;
constexpr std::size_t beads_problems_shown = 10;

std::string indented(std::string_view text) {
  std::string lines;
  const std::string shown = safe(trim(text));
  for (const std::string_view line : split(shown, '\n'))
    lines += line.empty() ? "\n" : fmt::format("  {}\n", line);
  return lines;
}

std::string state_of(const board::TaskLine& line) {
  std::string state(line.task.is_ready ? "ready" : name_of(line.task.status));
  if (line.task.is_ready && line.task.status == board::Status::rejected) state = "rejected, ready";
  if (line.is_stale) state += ", stale";
  if (!line.waits_for.empty() && !line.task.is_finished())
    state += fmt::format(", after {}", fmt::join(line.waits_for, " "));
  return state;
}

Cells cells_of(const board::TaskLine& line) {
  const board::Task& task = line.task;
  return {std::to_string(task.id),
          fmt::format("P{}", task.priority),
          state_of(line),
          one_line(task.owner, name_characters),
          task.facts > 0 ? with_commas(task.facts) : "",
          task.open_blockers > 0 ? with_commas(task.open_blockers) : "",
          task.title + (line.newest_fact ? " · " + line.newest_fact->text : "")};
}

std::string kind_of(const board::Fact& fact) {
  std::string kind(name_of(fact.kind));
  if (fact.kind == board::FactKind::blocker) {
    constexpr std::array standings{"resolved ", "open ", "late "};
    kind.insert(0, standings.at(static_cast<std::size_t>(fact.standing)));
  }
  if (fact.resolves != 0) kind += fmt::format(" on {}", fact.resolves);
  return fact.confidence == board::Confidence::plausible
             ? kind
             : fmt::format("{}, {}", kind, name_of(fact.confidence));
}

std::string text_with_evidence(const board::Fact& fact) {
  if (fact.path.empty()) return fact.text;
  return fmt::format("{} ({}{})", fact.text, fact.path,
                     fact.line != 0 ? fmt::format(":{}", fact.line) : "");
}

Cells cells_of(const board::Fact& fact) {
  return {std::to_string(fact.id),
          fact.task != 0 ? std::to_string(fact.task) : "",
          kind_of(fact),
          one_line(fact.actor, name_characters),
          search::short_time(fact.time),
          text_with_evidence(fact)};
}

Cells cells_of(const board::Handoff& handoff) {
  return {std::to_string(handoff.id),
          std::to_string(handoff.task),
          one_line(handoff.from, name_characters),
          one_line(handoff.to, name_characters),
          search::short_time(handoff.time),
          handoff.note};
}

std::string table_of(board::List list, std::vector<Cells> rows, const Style& style) {
  if (list <= board::List::ready) {
    rows.insert(rows.begin(), {"ID", "", "STATUS", "OWNER", "FACTS", "BLOCKERS", "TITLE"});
    return table(std::move(rows), "rlllrrl", style);
  }
  const bool are_facts = list != board::List::handoffs;
  rows.insert(rows.begin(), {"ID", "TASK", are_facts ? "KIND" : "FROM", are_facts ? "BY" : "TO",
                             "WHEN (UTC)", "TEXT"});
  return table(std::move(rows), "rrllll", style);
}

std::string section_of(std::string_view title, board::List list, const auto& records,
                       const Style& style) {
  std::vector<Cells> rows;
  rows.reserve(records.size());
  for (const auto& record : records) rows.push_back(cells_of(record));
  return rows.empty() ? ""
                      : fmt::format("\n{}\n{}", style.bold(title), table_of(list, rows, style));
}

std::string receipt_text(const board::Receipt& receipt, const Style& style) {
  std::string verdict = "Passed";
  if (!receipt.passed())
    verdict = style.bad(receipt.timed_out
                            ? "Ran out of time"
                            : fmt::format("Failed with exit status {}", receipt.exit_status));
  std::string text =
      fmt::format("{} after {:.1f} s, in {}\n", verdict,
                  static_cast<double>(receipt.duration_ms) / 1000, safe_line(receipt.worktree));
  if (receipt.command.empty())
    text += receipt.tests.empty() ? "No test reaches what has changed.\n" : indented(receipt.tests);
  if (!receipt.passed())
    return text + (trim(receipt.output).empty() ? "" : indented(receipt.output));
  if (receipt.changed.empty()) return text;
  return text + fmt::format(
                    "But {} changed while it ran. Verify it again; if the command writes that "
                    "file, have git ignore it.\n",
                    safe_line(receipt.changed));
}

std::string beads_section(const board::BeadsIssue& issue, const Style& style) {
  if (issue.fields.empty()) return {};
  std::string text = "\n" + style.bold("As imported from beads") + "\n";
  for (const auto& [name, value] : issue.fields) {
    const std::string label = style.dim(safe_line(name) + ":");
    text += contains(value, "\n") ? fmt::format("  {}\n{}", label, indented(value))
                                  : fmt::format("  {} {}\n", label, safe(value));
  }
  return text;
}

std::string details_of(const board::TaskDetail& detail, const Style& style) {
  const board::Task& task = detail.line.task;
  std::string text = fmt::format("{} {}\n", style.name(fmt::format("Task {}", task.id)),
                                 style.bold(safe_line(task.title)));
  for (const auto& [name, value] : std::vector<std::pair<const char*, std::string>>{
           {"status", fmt::format("{}; priority {}", state_of(detail.line), task.priority)},
           {"owner", task.owner},
           {"lead", task.lead},
           {"run", task.run},
           {"labels", join(task.labels, ", ")},
           {"part of", task.parent != 0 ? std::to_string(task.parent) : ""},
           {"after", fmt::format("{}", fmt::join(detail.after, ", "))},
           {"verify", task.verify}}) {
    if (!value.empty())
      text += fmt::format("  {} {}\n", style.dim(fmt::format("{:<8}", name)), safe_line(value));
  }
  if (!task.note.empty()) text += "\n" + indented(task.note);
  text += beads_section(detail.beads, style);
  if (detail.receipt)
    text += fmt::format("\n{}\n{}", style.bold("Receipt"), receipt_text(*detail.receipt, style));
  const bool has_more = task.facts > std::ssize(detail.facts);
  if (has_more) text += section_of("Open blockers", board::List::blockers, detail.blockers, style);
  text +=
      section_of(has_more ? fmt::format("The newest of {}", counted(task.facts, "fact")) : "Facts",
                 board::List::facts, detail.facts, style);
  text += section_of("Handoffs", board::List::handoffs, detail.handoffs, style);
  text += "\n" + style.bold("History") + "\n";
  for (const board::Step& step : detail.steps) {
    text += fmt::format("{}  {} {}{}{}\n", style.dim(search::short_time(step.time)),
                        safe_line(step.actor), step.action, step.note.empty() ? "" : ": ",
                        safe_line(step.note, 500));
  }
  return text;
}

std::string totals_line(const board::Totals& totals, const Style& style) {
  using board::List;
  const std::string late = counted(totals.of(List::late), "late blocker");
  return fmt::format("{} pending, {} ready, {}, {}\n", with_commas(totals.of(List::tasks)),
                     with_commas(totals.of(List::ready)),
                     counted(totals.of(List::blockers), "open blocker"),
                     totals.of(List::late) > 0 ? style.bad(late) : late);
}

std::string next_page_command(const board::Selection& selection, const board::View& view,
                              const Style& style) {
  std::string command = fmt::format("{} board --view {}", style.program, api::name_of(view));
  if (selection.task != 0) command += fmt::format(" --task {}", selection.task);
  if (selection.run)
    command += selection.run->empty() ? " --no-run" : " --run " + shell_quoted(*selection.run);
  if (view.limit != board::usual_page_rows) command += fmt::format(" --limit {}", view.limit);
  return command + " --page " + view.next_page;
}

}  // namespace

Page page_of(const api::TaskAnswer& answer, const Style& style) {
  const board::Task& task = answer.detail.line.task;
  if (answer.outcome.empty()) {
    const bool has_older_facts = task.facts > std::ssize(answer.detail.facts);
    return {details_of(answer.detail, style),
            has_older_facts ? fmt::format("{} board --view facts --task {} lists all its facts.\n",
                                          style.program, task.id)
                            : ""};
  }
  std::string text = fmt::format("{} task {}: {}\n", answer.outcome,
                                 style.name(std::to_string(task.id)), safe_line(task.title, 200));
  if (answer.detail.receipt) text += receipt_text(*answer.detail.receipt, style);
  const bool has_more =
      answer.outcome == "Claimed" &&
      (!task.worktree.empty() || !task.note.empty() || task.facts > 0 || !task.verify.empty());
  return {text,
          has_more ? fmt::format("{} task show {} says more.\n", style.program, task.id) : ""};
}

Page page_of(const api::TaskList& list, const Style& style) {
  if (list.tasks.empty())
    return {.notes = fmt::format("No task matches. {} task add TITLE adds one.\n", style.program)};
  std::vector<Cells> rows;
  rows.reserve(list.tasks.size());
  for (const board::TaskLine& line : list.tasks) rows.push_back(cells_of(line));
  return {table_of(board::List::tasks, std::move(rows), style)};
}

Page page_of(const board::Fact& fact, const Style& style) {
  return {fmt::format("{} ({}){}, by {}\n{}", style.name(fmt::format("Fact {}", fact.id)),
                      kind_of(fact), fact.task != 0 ? fmt::format(" of task {}", fact.task) : "",
                      safe_line(fact.actor), indented(text_with_evidence(fact))),
          fact.standing != board::Standing::settled
              ? fmt::format("To resolve it: {}\n", board::how_to_resolve(fact))
              : ""};
}

Page page_of(const board::Handoff& handoff, const Style& /*style*/) {
  return {fmt::format("Left a note on task {} for {}.\n", handoff.task, safe_line(handoff.to))};
}

Page page_of(const board::View& view, const Style& style) {
  if (!view.selection) {
    std::string text;
    for (std::size_t at = 0; at < board::status_names.size(); ++at) {
      text +=
          fmt::format("{:>9}  {}\n", with_commas(view.totals.of(static_cast<board::Status>(at))),
                      board::status_names.at(at));
    }
    return {text + fmt::format("{:>9}  facts\n", with_commas(view.totals.of(board::List::facts))) +
            totals_line(view.totals, style)};
  }
  std::vector<Cells> rows;
  rows.reserve(view.items.size());
  for (const board::Item& item : view.items)
    rows.push_back(std::visit([](const auto& record) { return cells_of(record); }, item.record));
  Page page{(rows.empty() ? "" : table_of(view.selection->list, rows, style)) +
            totals_line(view.totals, style)};
  if (!view.next_page.empty()) {
    page.notes = fmt::format("{} of {}. More: {}\n", rows.size(), with_commas(view.listed),
                             next_page_command(*view.selection, view, style));
  }
  if (view.selection->list != board::List::tasks) return page;
  if (view.totals.of(board::List::late) > 0)
    page.notes += fmt::format("{} board --view late shows what is wrong with finished tasks.\n",
                              style.program);
  if (rows.empty()) page.notes += fmt::format("{} task add TITLE adds a task.\n", style.program);
  return page;
}

Page page_of(const api::BoardImport& import, const Style& /*style*/) {
  const board::BeadsReport& report = import.report;
  Page page{fmt::format("Added {} and {}; {} updated, {} unchanged, {} skipped.\n",
                        counted(report.added, "task"), counted(report.facts, "fact"),
                        with_commas(report.updated), with_commas(report.unchanged),
                        with_commas(report.skipped))};
  for (std::size_t at = 0; at < std::min(report.problems.size(), beads_problems_shown); ++at) {
    page.notes += fmt::format("{}:{}: {}\n", import.file, report.problems[at].line,
                              report.problems[at].reason);
  }
  if (report.problems.size() > beads_problems_shown) {
    page.notes += fmt::format("and {} more; --json lists them\n",
                              report.problems.size() - beads_problems_shown);
  }
  return page;
}

Page page_of(const api::BoardExport& report, const Style& /*style*/) {
  return {.notes = fmt::format("Exported {}{}\n", counted(report.tasks, "task"),
                               report.lines.file.empty() ? "." : " to " + report.lines.file)};
}

}  // namespace annals::render
