#include "ops/sessions/event.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "events/call_json.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {

Json event_json(const search::ShownEvent& shown) {
  const Event& event = shown.event;
  Json json{{"seq", shown.seq},
            {"kind", name_of(event.kind)},
            {"time", time_json(event.time)},
            {"text", stored(event.text, shown.max_characters)}};
  const bool is_call = event.kind == EventKind::tool_call;
  if (!is_call && event.kind != EventKind::tool_result) return json;
  json.update({{"tool", or_null(event.tool)},
               {"call_id", event.call_id},
               {is_call ? "result_seq" : "call_seq", id_or_null(shown.partner)},
               {"files_read", event.files_read},
               {"files_edited", event.files_edited},
               {"subagent", or_null(event.subagent)}});
  if (is_call) {
    json["command"] = or_null(stored(event.command, shown.max_characters));
    const auto cut = [&](std::string_view text) { return stored(text, shown.max_characters); };
    json["arguments"] = argument_json<Json>(ArgumentView(event), cut);
    json["edits"] = edits_json<Json>(event, cut);
  } else {
    json.update({{"failed", event.failed},
                 {"exit_code", or_null(event.exit_code)},
                 {"duration_ms", or_null(event.duration_ms)}});
  }
  return json;
}

std::string label_of(const search::ShownEvent& shown) {
  const Event& event = shown.event;
  std::string label(name_of(event.kind));
  if (!event.tool.empty()) label += " " + one_line(event.tool, 60);
  if (event.kind == EventKind::tool_result && shown.partner != 0) {
    label += fmt::format(" of #{}", shown.partner);
  }
  if (event.failed) label += ", failed";
  if (event.failed && event.exit_code) label += fmt::format(" with exit code {}", *event.exit_code);
  if (!event.subagent.empty()) label += ", subagent " + one_line(event.subagent, 60);
  return label;
}

}  // namespace annals::ops
