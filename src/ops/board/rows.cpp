#include "ops/board/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t name_characters = 14;

}  // namespace

Json task_json(const board::Task& task) {
  return {{"id", task.id},
          {"title", stored(task.title)},
          {"status", name_of(task.status)},
          {"owner", or_null(task.owner)},
          {"priority", task.priority},
          {"labels", task.labels},
          {"parent", id_or_null(task.parent)},
          {"lead", task.lead},
          {"run", or_null(task.run)},
          {"ready", task.is_ready},
          {"facts", task.facts},
          {"open_blockers", task.open_blockers},
          {"updated", time_json(task.updated)}};
}

Json task_line_json(const board::TaskLine& line) {
  Json json = task_json(line.task);
  json.update({{"stale", line.is_stale}, {"waits_for", line.waits_for}, {"newest_fact", nullptr}});
  if (const auto& fact = line.newest_fact) {
    json["newest_fact"] = {
        {"id", fact->id}, {"kind", name_of(fact->kind)}, {"text", stored(fact->text)}};
  }
  return json;
}

Json fact_json(const board::Fact& fact) {
  Json json{{"id", fact.id},
            {"task", id_or_null(fact.task)},
            {"kind", name_of(fact.kind)},
            {"text", stored(fact.text)},
            {"confidence", name_of(fact.confidence)},
            {"path", or_null(stored(fact.path))},
            {"line", id_or_null(fact.line)},
            {"actor", fact.actor},
            {"run", or_null(fact.run)},
            {"time", time_json(fact.time)}};
  if (fact.resolves != 0) json["resolves"] = fact.resolves;
  if (fact.kind == board::FactKind::blocker) {
    json.update({{"open", fact.standing != board::Standing::settled},
                 {"late", fact.standing == board::Standing::late}});
  }
  return json;
}

Json handoff_json(const board::Handoff& handoff) {
  return {{"id", handoff.id},
          {"task", handoff.task},
          {"from", handoff.from},
          {"to", handoff.to},
          {"note", stored(handoff.note)},
          {"run", or_null(handoff.run)},
          {"time", time_json(handoff.time)}};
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

Cells cells_of(const board::Fact& fact) {
  return {std::to_string(fact.id),     fact.task != 0 ? std::to_string(fact.task) : "",
          join(traits_of(fact), ", "), one_line(fact.actor, name_characters),
          short_time(fact.time),       text_with_evidence(fact)};
}

Cells cells_of(const board::Handoff& handoff) {
  return {std::to_string(handoff.id),
          std::to_string(handoff.task),
          one_line(handoff.from, name_characters),
          one_line(handoff.to, name_characters),
          short_time(handoff.time),
          handoff.note};
}

std::string table_of(board::List list, std::vector<Cells> rows, const Style& style) {
  // The first two lists are of tasks.
  if (list <= board::List::ready) {
    rows.insert(rows.begin(), {"ID", "", "STATUS", "OWNER", "FACTS", "BLOCKERS", "TITLE"});
    return table(std::move(rows), "rlllrrl", style);
  }
  const bool are_facts = list != board::List::handoffs;
  rows.insert(rows.begin(),
              {"ID", "TASK", are_facts ? "KIND" : "FROM", are_facts ? "BY" : "TO", "WHEN", "TEXT"});
  return table(std::move(rows), "rrllll", style);
}

std::string state_of(const board::TaskLine& line) {
  std::string state(line.task.is_ready ? "ready" : name_of(line.task.status));
  if (line.task.is_ready && line.task.status == board::Status::rejected) state = "rejected, ready";
  if (line.is_stale) state += ", stale";
  if (!line.waits_for.empty() && !line.task.is_finished())
    state += fmt::format(", after {}", fmt::join(line.waits_for, " "));
  return state;
}

std::vector<std::string> traits_of(const board::Fact& fact) {
  std::string kind(name_of(fact.kind));
  if (fact.kind == board::FactKind::blocker) {
    constexpr std::array standings{"resolved ", "open ", "late "};
    kind.insert(0, standings.at(static_cast<std::size_t>(fact.standing)));
  }
  if (fact.resolves != 0) kind += fmt::format(" on {}", fact.resolves);
  std::vector<std::string> traits{kind};
  if (fact.is_outdated) traits.emplace_back("outdated");
  if (fact.confidence != board::Confidence::plausible)
    traits.emplace_back(name_of(fact.confidence));
  return traits;
}

std::string text_with_evidence(const board::Fact& fact) {
  if (fact.path.empty()) return fact.text;
  return fmt::format("{} ({}{})", fact.text, fact.path,
                     fact.line != 0 ? fmt::format(":{}", fact.line) : "");
}

std::string indented(std::string_view text) { return indented_lines(safe(trim(text))); }

}  // namespace annals::ops
