#include "api/encoding.hpp"
#include "base/text.hpp"

namespace annals::api {
namespace {

Json id_or_null(std::int64_t id) { return id != 0 ? Json(id) : Json(); }

Json fields_of(const board::Task& task) {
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

Json fields_of(const board::TaskLine& line) {
  Json json = fields_of(line.task);
  json.update({{"stale", line.is_stale}, {"waits_for", line.waits_for}, {"newest_fact", nullptr}});
  if (const auto& fact = line.newest_fact) {
    json["newest_fact"] = {
        {"id", fact->id}, {"kind", name_of(fact->kind)}, {"text", stored(fact->text)}};
  }
  return json;
}

Json fields_of(const board::Fact& fact) {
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

Json fields_of(const board::Handoff& handoff) {
  return {{"id", handoff.id},
          {"task", handoff.task},
          {"from", handoff.from},
          {"to", handoff.to},
          {"note", stored(handoff.note)},
          {"run", or_null(handoff.run)},
          {"time", time_json(handoff.time)}};
}

Json fields_of(const board::Receipt& receipt) {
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

Json fields_of(const board::Step& step) {
  return {{"time", time_json(step.time)},
          {"actor", step.actor},
          {"action", step.action},
          {"note", or_null(stored(step.note))}};
}

// Every text in it leaves as any other stored text does.
Json released(Json value) {
  if (value.is_string()) return stored(value.get_ref<const std::string&>());
  if (!value.is_structured()) return value;
  for (Json& member : value) member = released(std::move(member));
  return value;
}

Json fields_of_each(const auto& records) {
  Json array = Json::array();
  for (const auto& record : records) array.push_back(fields_of(record));
  return array;
}

}  // namespace

Json encode(const TaskAnswer& answer) {
  const board::TaskDetail& detail = answer.detail;
  const board::Task& task = detail.line.task;
  Json json{{"task", fields_of(detail.line)}};
  json["task"].update({{"note", stored(task.note)},
                       {"after", detail.after},
                       {"verify", or_null(stored(task.verify))},
                       {"creator", task.creator},
                       {"created", time_json(task.created)},
                       {"evidence", task.evidence},
                       {"beads_id", task.beads_id}});
  if (detail.receipt) json["receipt"] = fields_of(*detail.receipt);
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
  json.update(
      {{"blockers", fields_of_each(detail.blockers)},
       {"facts", fields_of_each(detail.facts)},
       {"handoffs", fields_of_each(detail.handoffs)},
       {"history", fields_of_each(detail.steps)},
       {"beads",
        detail.beads.record.empty() ? Json() : released(Json::parse(detail.beads.record))}});
  return json;
}

Json encode(const TaskList& list) { return {{"tasks", fields_of_each(list.tasks)}}; }
Json encode(const board::Fact& fact) { return {{"fact", fields_of(fact)}}; }
Json encode(const board::Handoff& handoff) { return {{"handoff", fields_of(handoff)}}; }

Json encode(const board::View& view) {
  Json items = Json::array();
  for (const board::Item& item : view.items) {
    Json& json = items.emplace_back(
        std::visit([](const auto& record) { return fields_of(record); }, item.record));
    if (!item.clipped.empty()) json["clipped"] = item.clipped;
  }
  Json totals{{"listed", view.listed}, {"pending", view.totals.of(board::List::tasks)}};
  for (std::size_t at = 0; at < board::status_names.size(); ++at) {
    totals[board::status_names.at(at)] = view.totals.of(static_cast<board::Status>(at));
  }
  for (std::size_t at = 1; at + 1 < view_names.size(); ++at)
    totals[view_names.at(at)] = view.totals.of(static_cast<board::List>(at));
  return {{"view", name_of(view)},
          {"items", items},
          {"next_page", or_null(view.next_page)},
          {"totals", totals}};
}

Json encode(const BoardImport& import) {
  const board::BeadsReport& report = import.report;
  Json problems = Json::array();
  for (const auto& [line, reason] : report.problems)
    problems.push_back({{"line", line}, {"reason", reason}});
  return {{"added", report.added},     {"updated", report.updated}, {"unchanged", report.unchanged},
          {"skipped", report.skipped}, {"facts", report.facts},     {"problems", problems}};
}

Json encode(const BoardExport& report) {
  return with_lines({{"tasks", report.tasks}}, report.lines);
}

Json encode_briefly(const board::Task& task) { return fields_of(task); }
Json encode_briefly(const board::Fact& fact) { return fields_of(fact); }

}  // namespace annals::api
