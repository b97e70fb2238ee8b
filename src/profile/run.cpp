#include "profile/run.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "logs/jsonl.hpp"

namespace annals::profile {
namespace {

using logs::EventKind;

// Of the values of these arguments. A value ends where a line names another that such tools take.
std::int64_t bytes_of_arguments(std::string_view text,
                                std::initializer_list<std::string_view> names) {
  std::int64_t bytes = 0;
  bool is_inside = false;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view name = line.substr(0, line.find(": "));
    if (name != line && logs::is_one_of(name, names) && !is_inside) {
      is_inside = true;
      bytes += std::ssize(line) - std::ssize(name) - 2;
    } else if (name != line &&
               logs::is_one_of(
                   name, {"file_path", "filePath", "path", "old_string", "oldString", "oldText",
                          "old_str", "replace_all", "replaceAll", "instruction"})) {
      is_inside = false;
    } else if (is_inside) {
      bytes += std::ssize(line) + 1;
    }
  }
  return bytes;
}

void add_patch(std::string_view patch, Turn& turn) {
  bool is_new_file = false;
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("*** ")) is_new_file = line.starts_with("*** Add File: ");
    turn.type = std::min(turn.type, is_new_file ? TurnType::write : TurnType::edit);
    if (line.starts_with('+'))
      (is_new_file ? turn.bytes_written : turn.bytes_edited) += std::ssize(line);
  }
}

void add_call(const logs::Event& call, Turn& turn) {
  turn.type = std::min(turn.type, TurnType::tool_call);
  const bool edits = !call.files_edited.empty();
  if (logs::is_one_of(call.tool, {"Write", "write", "write_file", "create", "write_to_file"}) ||
      (edits && contains(call.text, "file_text: "))) {
    turn.type = TurnType::write;
    turn.bytes_written += call.marked_number("bytes").value_or(
        bytes_of_arguments(call.text, {"content", "contents", "file_text"}));
  } else if (edits && contains(call.text, "*** Begin Patch")) {
    add_patch(call.text, turn);
  } else if (edits || call.tool == "Edit") {
    turn.type = std::min(turn.type, TurnType::edit);
    turn.bytes_edited += call.marked_number("bytes").value_or(bytes_of_arguments(
        call.text, {"new_string", "newString", "newText", "new_str", "new_text", "new_source"}));
  }
}

void describe(const Run& run, Turn& turn) {
  bool compacts = false;
  bool answers = false;
  for (std::size_t at = turn.first; at <= turn.last; ++at) {
    const logs::Event& event = run.events[at];
    if (event.kind == EventKind::tool_call) add_call(event, turn);
    compacts = compacts || event.kind == EventKind::compaction;
    answers = answers || event.kind == EventKind::reply || event.kind == EventKind::tool_call;
  }
  if (turn.call != nullptr && turn.call->marked_number("calls") > 0)
    turn.type = std::min(turn.type, TurnType::tool_call);
  turn.scope = turn.call != nullptr ? turn.call->marked("scope") : "";
  if (!turn.scope.empty()) return;
  const std::string& type = run.session.agent_type;
  turn.scope = run.session.is_subagent ? "subagent" + (type.empty() ? "" : ":" + type) : "main";
  if (compacts && !answers) turn.scope = "compaction";
}

}  // namespace

std::string_view name_of(TurnType type) {
  constexpr std::array names{"write", "edit", "tool-call", "prose-only"};
  return names.at(static_cast<std::size_t>(type));
}

bool is_model_output(const logs::Event& event) {
  return event.kind == EventKind::reply || event.kind == EventKind::reasoning ||
         event.kind == EventKind::tool_call || event.kind == EventKind::compaction;
}

bool is_total(const logs::Event& event) { return !event.marked("is_total").empty(); }

std::vector<Turn> turns_of(const Run& run) {
  const auto is_call = [](const logs::Event& event) {
    return event.kind == EventKind::model_call && !is_total(event);
  };
  const auto first_call = std::ranges::find_if(run.events, is_call);
  const bool has_usage = first_call != run.events.end();
  // Some hosts log a call's usage before what it said, and others after.
  const bool usage_leads =
      first_call < std::ranges::find_if(
                       run.events,
                       [](const logs::Event& event) {
                         return is_model_output(event) && event.kind != EventKind::compaction;
                       });
  std::vector<Turn> turns;
  bool is_open = false;
  for (std::size_t at = 0; at < run.events.size(); ++at) {
    const logs::Event& event = run.events[at];
    if (event.kind == EventKind::prompt || (event.kind == EventKind::tool_result && !has_usage))
      is_open = false;
    if (!is_call(event) && !is_model_output(event)) continue;
    const bool has_output = is_open && is_model_output(run.events[turns.back().last]);
    if (!is_open || (is_call(event) && usage_leads) ||
        (event.kind == EventKind::compaction && has_output))
      turns.push_back({.first = at});
    turns.back().last = at;
    if (is_call(event)) turns.back().call = &event;
    is_open = (usage_leads || !is_call(event)) && event.kind != EventKind::compaction;
  }
  for (Turn& turn : turns) describe(run, turn);
  return turns;
}

void add_known(std::optional<std::int64_t>& sum, std::optional<std::int64_t> more) {
  if (more) sum = sum.value_or(0) + *more;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace annals::profile
