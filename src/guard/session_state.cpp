#include "guard/session_state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/arguments.hpp"

namespace annals::guard {
namespace {

constexpr std::size_t brief_characters = 120;
constexpr std::size_t redacted_bytes = 8192;
constexpr std::size_t todos_kept = 50;
constexpr std::size_t subagents_kept = 8;
constexpr std::size_t turns_kept = 24;
constexpr std::size_t files_kept = 3;

std::string_view purpose_of(const Event& call) {
  const ArgumentView purpose =
      ArgumentView(call).first_of({"description", "task_name", "message", "prompt"});
  return purpose.exists() ? purpose.text() : call.text;
}

}  // namespace

std::string brief(std::string_view text, const redact::Redactor& redactor) {
  std::string start(
      text.size() > redacted_bytes ? text.substr(0, character_start(text, redacted_bytes)) : text);
  redactor.apply(start);
  return one_line(start, brief_characters);
}

void SessionState::add(const Event& event, const redact::Redactor& redactor) {
  if (event.kind == EventKind::todo) add_todos(event, redactor);
  if (event.kind == EventKind::tool_call) add_call(event, redactor);
  if (event.kind == EventKind::tool_result || event.kind == EventKind::notice) add_news(event);
  if (event.kind == EventKind::compaction) add_compaction(event);
  if (event.kind != EventKind::prompt) return;
  // The first turn is always kept.
  if (turns_.size() == turns_kept) turns_.erase(turns_.begin() + 1);
  turns_.push_back({++turn_count_, event.ordinal.value_or(0), brief(event.text, redactor)});
}

// Each line is "[mark] text", or "[mark] id text" if the event amends the list. "[~]" is in
// progress, and "[ ]" not started.
void SessionState::add_todos(const Event& event, const redact::Redactor& redactor) {
  constexpr std::size_t mark_bytes = std::string_view("[~]").size();
  if (!event.amends) todos_.clear();
  for (const std::string_view line : split(event.text, '\n')) {
    std::string_view text = trim(line.substr(std::min(mark_bytes, line.size())));
    Todo todo{.is_started = line.starts_with("[~]")};
    const bool is_unfinished = todo.is_started || line.starts_with("[ ]");
    auto known = todos_.end();
    if (event.amends) {
      todo.id = text.substr(0, text.find(' '));
      text = trim(text.substr(todo.id.size()));
      known = std::ranges::find(todos_, todo.id, &Todo::id);
    }
    todo.text = brief(text, redactor);
    if (known == todos_.end()) {
      if (is_unfinished) keep_todo(std::move(todo));
    } else if (is_unfinished) {
      known->is_started = todo.is_started;
      if (!todo.text.empty()) known->text = std::move(todo.text);
    } else {
      todos_.erase(known);
    }
  }
}

// In a full list, only one in progress displaces another: the first ones come next.
void SessionState::keep_todo(Todo todo) {
  if (todos_.size() == todos_kept) {
    if (!todo.is_started) return;
    todos_.pop_back();
  }
  if (todo.text.empty()) todo.text = todo.id;
  todos_.push_back(std::move(todo));
}

void SessionState::add_call(const Event& call, const redact::Redactor& redactor) {
  // An empty list gives no event of its own.
  if (call.tool_kind == ToolKind::todo) todos_.clear();
  if (call.tool_kind == ToolKind::subagent) {
    if (subagents_.size() == subagents_kept) subagents_.erase(subagents_.begin());
    subagents_.push_back({hash_text(call.call_id), "", brief(purpose_of(call), redactor)});
  }
  if (turns_.empty()) return;
  Turn& turn = turns_.back();
  ++turn.calls;
  for (const std::string& path : call.files_edited) {
    if (turn.edited.size() == files_kept) return;
    std::string name = brief(file_name(path), redactor);
    if (std::ranges::find(turn.edited, name) == turn.edited.end())
      turn.edited.push_back(std::move(name));
  }
}

// Drops the subagents that have finished. One ends with its call's result, unless that says it
// still runs; then it ends with a later notice or result that names its id.
void SessionState::add_news(const Event& event) {
  if (subagents_.empty()) return;
  const bool is_result = event.kind == EventKind::tool_result;
  const bool tells_of_end =
      !is_result || (contains(event.text, "completed") || contains(event.text, "errored") ||
                     contains(event.text, "shutdown"));
  std::erase_if(subagents_, [&](Subagent& subagent) {
    if (!subagent.id.empty())
      return tells_of_end && !event.runs_on && contains(event.text, subagent.id);
    if (!is_result || subagent.call != hash_text(event.call_id)) return false;
    if (event.runs_on) subagent.id = one_line(event.subagent, 80);
    return subagent.id.empty();
  });
}

void SessionState::add_compaction(const Event& event) {
  if (std::exchange(last_compaction_, event.key) == event.key) return;
  ++compactions_;
  turns_out_ = 0;
  for (const Turn& turn : turns_) {
    if (turn.ordinal <= event.compacted_through.value_or(turn.ordinal)) turns_out_ = turn.number;
  }
}

std::vector<Todo> SessionState::unfinished_todos() const {
  std::vector<Todo> todos = todos_;
  std::ranges::stable_partition(todos, &Todo::is_started);
  return todos;
}

std::vector<std::string> SessionState::subagents() const {
  std::vector<std::string> purposes;
  purposes.reserve(subagents_.size());
  for (const Subagent& subagent : subagents_)
    purposes.push_back(subagent.purpose +
                       (subagent.id.empty() ? "" : fmt::format(" ({})", subagent.id)));
  return purposes;
}

std::string SessionState::outline(bool is_all_out, std::size_t max_bytes) const {
  const std::int64_t count = is_all_out ? turn_count_ : turns_out_;
  std::vector<std::string> lines;
  std::size_t bytes = 0;
  for (const Turn& turn : turns_) {
    if (turn.number > count) break;
    std::string& line = lines.emplace_back(fmt::format("{}. {}", turn.number, turn.prompt));
    if (turn.calls > 0) line += " → " + counted(turn.calls, "call");
    if (!turn.edited.empty()) line += "; edited " + join(turn.edited, ", ");
    bytes += line.size() + 1;
  }
  // To fit, drop the oldest lines but the first.
  for (; bytes > max_bytes && lines.size() > 2; lines.erase(lines.begin() + 1))
    bytes -= lines[1].size() + 1;
  if (lines.empty()) return {};
  return fmt::format("Compacted away ({}{}):\n{}",
                     std::ssize(lines) < count ? fmt::format("{} of ", lines.size()) : "",
                     counted(count, "prompt"), join(lines, "\n"));
}

}  // namespace annals::guard
