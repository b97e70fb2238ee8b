#include "hosts/codex/calls.hpp"

#include <utility>

#include "hosts/codex/host.hpp"
#include "hosts/codex/tool_text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"

namespace annals::hosts::codex {
namespace {

enum class CallKind : std::uint8_t { process, spawn, other };

}  // namespace

void Calls::read_call(std::string_view tool, json::Value item, json::Value encoded) {
  const std::string_view id = item["call_id"].text();
  const Hash identity = turns_.of_call(id, "call");
  if (tool == "exec" && item["input"].is_text()) {
    open_script_ = hash_text(id);
    transcript_.add(identity, script_call(id, encoded.text()));
  } else {
    const json::Value arguments = decode_arguments(encoded, parser_);
    transcript_.add(identity, tool_call(tools, tool, id, arguments));
    if (tool == "update_plan") {
      transcript_.add(identity, EventKind::todo, todo_list(arguments["plan"], "step"));
    }
  }
  CallKind kind = runs_process(tool) ? CallKind::process : CallKind::other;
  if (tool == "spawn_agent") kind = CallKind::spawn;
  if (!id.empty()) open_calls_.put(hash_text(id), static_cast<std::int64_t>(kind));
}

void Calls::read_output(json::Value item) {
  const std::string_view id = item["call_id"].text();
  const Hash call = hash_text(id);
  const json::Value output = item["output"];
  Event result{.kind = EventKind::tool_result,
               .text = text_of(output["content"].or_else(output)),
               .call_id = std::string(id)};
  const auto kind = static_cast<CallKind>(open_calls_.take(call).value_or(0));
  if (kind == CallKind::process) unwrap_process_output(result, parser_);
  if (kind == CallKind::spawn) result.subagent = parser_.parse(result.text).root["agent_id"].text();
  result.runs_on = !result.subagent.empty();
  if (const auto code = exit_codes_.take(call)) result.exit_code = code;
  result.failed = result.failed || result.exit_code.value_or(0) != 0;
  if (call == open_script_) open_script_ = 0;
  transcript_.add(turns_.of_call(id, "output"), std::move(result));
}

// It comes before the call's output. A command that a script ran has an id of its own.
void Calls::read_command_end(std::string_view id, json::Value end) {
  const Hash call = open_calls_.has(hash_text(id)) ? hash_text(id) : open_script_;
  const std::optional<std::int64_t> code = end["exit_code"].integer();
  if (call != 0 && code) exit_codes_.put(call, *code);
}

void Calls::read_patch_end(std::string_view id, json::Value end) {
  const bool failed =
      end["success"].is_false() || is_one_of(end["status"].text(), {"failed", "declined"});
  if (open_calls_.has(hash_text(id))) {
    if (failed) exit_codes_.put(hash_text(id), 1);
    return;
  }
  // A script applied it, perhaps from a variable, so nothing else may name its files.
  Event notice{.text = failed ? "Patch failed:" : "Patch applied:", .failed = failed};
  for (const json::Member change : end["changes"].members()) {
    notice.files_edited.emplace_back(change.name);
    append_line(notice.text, change.name);
  }
  append_line(notice.text, end["stderr"].text());
  transcript_.add(turns_.of_call(id, "patch"), std::move(notice));
}

std::optional<std::int64_t> exit_code_of_open_call(const Cursor& cursor, std::string_view id) {
  RecentKeys exit_codes;
  CursorState::loading(cursor).keep("exit_codes", exit_codes);
  return exit_codes.take(hash_text(id));
}

void Calls::remember(const CursorState& state) {
  state.keep("open_calls", open_calls_);
  state.keep("open_script", open_script_);
  state.keep("exit_codes", exit_codes_);
}

}  // namespace annals::hosts::codex
