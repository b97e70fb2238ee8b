#include "hosts/antigravity/calls.hpp"

#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/antigravity/host.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/object_text.hpp"

namespace annals::hosts::antigravity {
namespace {

void add_edits(Event& call) {
  const ArgumentView arguments(call);
  const std::string path(arguments["TargetFile"].text());
  if (path.empty()) return;
  call.files_edited = {path};
  if (const ArgumentView content = arguments["CodeContent"]; content.exists())
    call.edits.push_back({.kind = FileEdit::Kind::write, .path = path, .after = content.range()});
  std::vector<ArgumentView> chunks = arguments["ReplacementChunks"].children();
  chunks.push_back(arguments);
  for (const ArgumentView& chunk : chunks) {
    if (!chunk["ReplacementContent"].exists()) continue;
    call.edits.push_back({.path = path,
                          .before = chunk["TargetContent"].range(),
                          .after = chunk["ReplacementContent"].range()});
  }
  mark_written_bytes(call);
}

std::string_view without_times(std::string_view text) {
  while (starts_with_one_of(text, {"Created At: ", "Completed At: "}) && contains(text, "\n"))
    text.remove_prefix(text.find('\n') + 1);
  return trim(text);
}

}  // namespace

Event call_of(json::Value call, std::string_view call_id, bool is_encoded) {
  json::Parser parser;
  ObjectText arguments;
  for (const auto [name, value] : call["args"].members()) {
    // These captions vary between calls that are otherwise the same.
    if (is_one_of(name, {"toolAction", "toolSummary"})) continue;
    arguments.add(name, is_encoded ? parser.parse(value.text()).root.or_else(value) : value);
  }
  Event event = tool_call(tools, call["name"].text(), call_id, arguments.parse(parser));
  const ArgumentView view(event);
  if (event.tool_kind == ToolKind::shell) {
    event.command = view["CommandLine"].text();
  } else if (event.tool_kind == ToolKind::read && view["AbsolutePath"].exists()) {
    event.files_read = {std::string(view["AbsolutePath"].text())};
  } else if (event.tool_kind == ToolKind::write || event.tool_kind == ToolKind::edit) {
    add_edits(event);
  }
  return event;
}

Event result_of(json::Value step, std::string_view call_id) {
  Event result{.kind = EventKind::tool_result,
               .text = std::string(without_times(step["content"].text())),
               .call_id = std::string(call_id),
               .failed = step["status"].text() == "ERROR"};
  // Only the first line counts, as the output may quote such a line.
  if (result.text.starts_with("The command completed successfully.")) {
    set_exit_code(result, 0);
  } else {
    const auto failed_with = number_after("The command failed with exit code: ", result.text);
    set_exit_code(result, failed_with ? failed_with
                                      : number_after("The command exited with code ", result.text));
  }
  return result;
}

}  // namespace annals::hosts::antigravity
