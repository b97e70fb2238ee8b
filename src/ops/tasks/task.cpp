#include "ops/tasks/task.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "ops/board/rows.hpp"
#include "ops/context/context.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {
namespace {

Json receipt_json(const board::Receipt& receipt) {
  return {{"id", receipt.id},
          {"passed", receipt.passed()},
          {"exit_status", receipt.exit_status},
          {"timed_out", receipt.timed_out},
          {"command", stored(receipt.command)},
          {"output", stored(receipt.output)},
          {"tests", receipt.tests.empty() ? Json::array() : Json(split(receipt.tests, '\n'))},
          {"worktree", receipt.worktree},
          {"tree_hash", or_null(receipt.tree_hash)},
          {"changed", or_null(stored(receipt.changed))},
          {"actor", receipt.actor},
          {"time", time_json(receipt.time)},
          {"duration_ms", receipt.duration_ms}};
}

Json judged_fact_json(const board::Fact& fact) {
  Json json = fact_json(fact);
  json.update(
      {{"outdated", fact.is_outdated}, {"is_evidence", fact.is_evidence() && !fact.is_outdated}});
  return json;
}

Json step_json(const board::Step& step) {
  return {{"time", time_json(step.time)},
          {"actor", step.actor},
          {"action", step.action},
          {"note", or_null(stored(step.note))}};
}

// Every text in it leaves as any other stored text does.
Json with_safe_text(Json value) {
  if (value.is_string()) return stored(value.get_ref<const std::string&>());
  if (!value.is_structured()) return value;
  for (Json& member : value) member = with_safe_text(std::move(member));
  return value;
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
  if (detail.receipt && detail.receipt->changed.empty() && !detail.why_stale.empty())
    text += fmt::format("{} {}.\n", style.bad("It no longer counts:"), safe_line(detail.why_stale));
  const bool has_more = task.facts > std::ssize(detail.facts);
  // Among only the newest facts, an older open blocker would not show.
  if (has_more) text += section_of("Open blockers", board::List::blockers, detail.blockers, style);
  text +=
      section_of(has_more ? fmt::format("The newest of {}", counted(task.facts, "fact")) : "Facts",
                 board::List::facts, detail.facts, style);
  text += section_of("Handoffs", board::List::handoffs, detail.handoffs, style);
  text += "\n" + style.bold("History") + "\n";
  for (const board::Step& step : detail.steps) {
    text += fmt::format("{}  {} {}{}{}\n", style.dim(short_time(step.time)), safe_line(step.actor),
                        step.action, step.note.empty() ? "" : ": ", safe_line(step.note, 500));
  }
  return text;
}

}  // namespace

TaskAnswer answer_with(Context& context, const board::Task& task, std::string outcome) {
  board::Board& board = context.stores.board();
  return {.detail = {.line = board::line_of(board, task),
                     .after = board::predecessors_of(board.store(), task.id)},
          .outcome = std::move(outcome)};
}

Json to_json(const TaskAnswer& answer) {
  const board::TaskDetail& detail = answer.detail;
  const board::Task& task = detail.line.task;
  Json json{{"task", task_line_json(detail.line)}};
  json["task"].update({{"note", stored(task.note)},
                       {"after", detail.after},
                       {"verify", or_null(stored(task.verify))},
                       {"creator", task.creator},
                       {"created", time_json(task.created)},
                       {"evidence", task.evidence},
                       {"beads_id", task.beads_id}});
  if (detail.receipt) json["receipt"] = receipt_json(*detail.receipt);
  // A failed verification is an answer with a receipt, and an error as well.
  if (answer.has_failed && detail.receipt && detail.receipt->passed()) {
    json["error"] = {
        {"code", "stale_receipt"},
        {"message", stored(detail.receipt->changed) + " changed while the verify command ran"},
        {"hint", "verify it again; if the command writes that file, have git ignore it"}};
  } else if (answer.has_failed) {
    json["error"] = {{"code", "verify_failed"},
                     {"message", "the verify command failed"},
                     {"hint", "its output is in the receipt"}};
  }
  if (!answer.outcome.empty()) return json;
  if (detail.receipt) json["receipt"]["stale"] = or_null(stored(detail.why_stale));
  json.update(
      {{"blockers", json_array(detail.blockers, fact_json)},
       {"facts", json_array(detail.facts, judged_fact_json)},
       {"handoffs", json_array(detail.handoffs, handoff_json)},
       {"history", json_array(detail.steps, step_json)},
       {"beads",
        detail.beads.record.empty() ? Json() : with_safe_text(Json::parse(detail.beads.record))}});
  return json;
}

TextOutput to_text(const TaskAnswer& answer, const Style& style) {
  const board::Task& task = answer.detail.line.task;
  if (answer.outcome.empty()) {
    const bool has_older_facts = task.facts > std::ssize(answer.detail.facts);
    return {.result = details_of(answer.detail, style),
            .notes = has_older_facts
                         ? fmt::format("{} board --view facts --task {} lists all its facts.\n",
                                       style.program, task.id)
                         : ""};
  }
  std::string text = fmt::format("{} task {}: {}\n", answer.outcome,
                                 style.name(std::to_string(task.id)), safe_line(task.title, 200));
  if (answer.detail.receipt) text += receipt_text(*answer.detail.receipt, style);
  const bool has_more =
      answer.outcome == "Claimed" &&
      (!task.worktree.empty() || !task.note.empty() || task.facts > 0 || !task.verify.empty());
  return {
      .result = text,
      .notes = has_more ? fmt::format("{} task show {} says more.\n", style.program, task.id) : ""};
}

}  // namespace annals::ops
