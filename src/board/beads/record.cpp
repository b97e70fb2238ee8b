#include "board/beads/record.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "board/beads/beads.hpp"

namespace annals::board {
namespace {

std::string as_name(std::string_view text) {
  const std::string line = one_line(text, max_name_bytes);
  return line.substr(0, character_start(line, max_name_bytes));
}

// 1, "1" or "P1".
std::int64_t priority_in(const BeadsRecord& record) {
  const auto found = record.find("priority");
  if (found == record.end()) return usual_priority;
  const std::string text = found->is_string() ? to_lower(found->get<std::string>()) : found->dump();
  const auto number = parse_integer(std::string_view(text).substr(text.starts_with('p') ? 1 : 0));
  return std::clamp<std::int64_t>(number.value_or(usual_priority), 0, lowest_priority);
}

// `name` is that of the member that holds `value`. Returns the number of secrets replaced.
std::size_t redact_record(BeadsRecord& value, const redact::Redactor& redactor,
                          const std::string& name = {}) {
  std::size_t secrets = 0;
  if (value.is_structured()) {
    for (const auto& member : value.items())
      secrets += redact_record(member.value(), redactor, value.is_object() ? member.key() : name);
    return secrets;
  }
  if (!value.is_string()) return 0;
  auto& text = value.get_ref<std::string&>();
  const bool is_id = is_one_of(name, {"id", "issue_id", "depends_on_id", "content_hash", "run"});
  if (is_id && !redactor.finds_secret_in_id(text)) return 0;
  secrets = redactor.apply(text);
  // Some secrets are recognised only by the name before them, so try again with the name in front.
  const std::string prefix = "\"" + name + "\": \"";
  std::string named = prefix + text + "\"";
  if (secrets > 0 || contains(text, "\n") || redactor.apply(named) == 0 ||
      !named.starts_with(prefix) || !named.ends_with('"'))
    return secrets;
  text = named.substr(prefix.size(), named.size() - prefix.size() - 1);
  return 1;
}

}  // namespace

std::string text_in(const BeadsRecord& record, const char* name) {
  const auto found = record.find(name);
  return found != record.end() && found->is_string() ? found->get<std::string>() : "";
}

const BeadsRecord& list_in(const BeadsRecord& record, const char* name) {
  static const BeadsRecord none = BeadsRecord::array();
  const auto found = record.find(name);
  return found != record.end() && found->is_array() ? *found : none;
}

Time time_in(const BeadsRecord& record, const char* name) {
  return std::max<Time>(0, parse_time(text_in(record, name)).value_or(0));
}

Task task_in(const BeadsRecord& record) {
  Task task{.priority = priority_in(record),
            .title = text_in(record, "title"),
            .note = text_in(record, "description"),
            .owner = as_name(text_in(record, "assignee")),
            .beads_id = text_in(record, "id"),
            .created = time_in(record, "created_at")};
  task.updated = std::max(task.created, time_in(record, "updated_at"));
  if (const std::string notes = text_in(record, "notes"); !notes.empty())
    task.note += (task.note.empty() ? "" : "\n\n") + notes;
  for (const BeadsRecord& label : list_in(record, "labels")) {
    if (std::string name = label.is_string() ? as_name(label.get<std::string>()) : "";
        !name.empty())
      task.labels.push_back(std::move(name));
  }
  const std::string status = text_in(record, "status");
  if (status == "closed")
    task.status =
        text_in(record, "close_reason") == "cancelled" ? Status::cancelled : Status::accepted;
  if (status == "in_progress" || status == "hooked") {
    task.status = Status::claimed;
    if (task.owner.empty()) task.owner = "beads";
  }
  return task;
}

std::string hold_in(const BeadsRecord& record) {
  const Task task = task_in(record);
  if (task.is_finished()) return {};
  const std::string status = text_in(record, "status");
  if (task.status == Status::open && !status.empty() && status != "open")
    return one_line(status, 40);
  for (const char* flag : {"pinned", "ephemeral"}) {
    const auto value = record.find(flag);
    if (value != record.end() && (*value == true || *value == 1)) return flag;
  }
  // Beads uses issues of these types for its own workings.
  constexpr auto not_work = std::to_array<std::string_view>(
      {"merge-request", "gate", "molecule", "message", "agent", "role", "rig"});
  if (const std::string type = text_in(record, "issue_type");
      std::ranges::count(not_work, type) > 0)
    return "of the type " + type + ", which is not work to claim";
  const std::string until = text_in(record, "defer_until");
  if (!until.empty() && !parse_time(until))
    return "deferred to a time that cannot be read: " + one_line(until, 40);
  return {};
}

bool is_blocking_type(std::string_view type) {
  return type == "blocks" || type == "conditional-blocks";
}

Fact fact_in(const BeadsRecord& comment) {
  const std::string author = as_name(text_in(comment, "author"));
  // An export of ours has more fields than beads gives a comment.
  const auto choice = [&](const auto& names, const char* name, auto otherwise) {
    const auto found = std::ranges::find(names, text_in(comment, name));
    return found == names.end() ? otherwise
                                : static_cast<decltype(otherwise)>(found - names.begin());
  };
  const auto line = comment.find("line");
  return {
      .kind = choice(fact_kind_names, "kind", FactKind::fact),
      .confidence = choice(confidence_names, "confidence", Confidence::plausible),
      .time = time_in(comment, "created_at"),
      .line = line != comment.end() && line->is_number_unsigned() ? line->get<std::int64_t>() : 0,
      .run = as_name(text_in(comment, "run")),
      .actor = author.empty() ? "beads" : author,
      .path = text_in(comment, "path"),
      .text = text_in(comment, "text")};
}

Hash comment_key(const Fact& fact) {
  return hash_text(fact.text, hash_text(fact.actor, static_cast<Hash>(fact.time / second_ms)));
}

StoredRecord load_record(Store& store, TaskId task) {
  db::Rows row = store.db().query("SELECT record, hold FROM beads WHERE task = ?", task);
  return row.next() ? StoredRecord{BeadsRecord::parse(row.bytes(0)), row.integer(1)}
                    : StoredRecord();
}

BeadsIssue beads_issue_of(Store& store, const Task& task) {
  const BeadsRecord record = load_record(store, task.id).record;
  if (record.empty()) return {};
  const Task imported = task_in(record);
  BeadsIssue issue{.record = record.dump()};
  for (const auto& member : record.items()) {
    const std::string& name = member.key();
    const BeadsRecord& value = member.value();
    const bool is_shown_by_task = (name == "title" && imported.title == task.title) ||
                                  ((name == "description" || name == "notes") &&
                                   value.is_string() && imported.note == task.note) ||
                                  (name == "comments" && value.is_array() &&
                                   std::ranges::all_of(value, [](const BeadsRecord& comment) {
                                     return !text_in(comment, "text").empty();
                                   }));
    if (is_shown_by_task || name == "_type" || value.empty()) continue;
    std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (!text.empty()) issue.fields.emplace_back(name, std::move(text));
  }
  return issue;
}

std::size_t redact_beads_record(std::string& record, const redact::Redactor& redactor) {
  BeadsRecord parsed = BeadsRecord::parse(record);
  const std::size_t secrets = redact_record(parsed, redactor);
  record = parsed.dump();
  return secrets;
}

}  // namespace annals::board
