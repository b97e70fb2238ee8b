#include "hosts/codex/calls.hpp"

#include <utility>

#include "hosts/codex/host.hpp"
#include "hosts/codex/tool_text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/images.hpp"
#include "hosts/common/jsonl.hpp"

namespace annals::hosts::codex {
namespace {

enum class CallKind : std::uint8_t { process, spawn, other };

// The cursor is stored, and so must not hold enough to confirm a guess at the text.
Hash digest_of_output(std::string_view text) {
  return hash_number(trim(text).size(), short_digest(trim(text)));
}

}  // namespace

void Calls::read_call(std::string_view tool, json::Value item, json::Value encoded) {
  const std::string_view id = item["call_id"].text();
  const Hash identity = turns_.of_call(id, "call");
  if (tool == "exec" && item["input"].is_text()) {
    open_script_ = hash_text(id);
    nested_outputs_.clear();
    Event script = script_call(id, encoded.text());
    if (lists_nested_calls_) {
      script.tool_kind = ToolKind::script;
      script.command.clear();
      script.edits.clear();
      script.files_edited.clear();
    }
    script_shows_edits_ = !script.edits.empty();
    transcript_.add(identity, std::move(script));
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
               .text = without_echoes(output["content"].or_else(output)),
               .call_id = std::string(id)};
  append_images(result.text, output["content"].or_else(output));
  const auto kind = static_cast<CallKind>(open_calls_.take(call).value_or(0));
  if (kind == CallKind::process) unwrap_process_output(result, parser_);
  if (kind == CallKind::spawn) result.subagent = parser_.parse(result.text).root["agent_id"].text();
  if (call == spawning_call_) {
    result.subagent = std::exchange(spawned_thread_, {});
    spawning_call_ = 0;
  }
  result.runs_on = !result.subagent.empty();
  if (const auto code = exit_codes_.take(call)) result.exit_code = code;
  result.failed = failed_calls_.take(call) || result.failed || result.exit_code.value_or(0) != 0;
  if (call == open_script_) open_script_ = 0;
  transcript_.add(turns_.of_call(id, "output"), std::move(result));
}

// A script mostly prints what its calls returned, which is stored with those.
std::string Calls::without_echoes(json::Value parts) {
  if (!lists_nested_calls_ || !parts.is_array()) return text_of(parts);
  std::string text;
  for (const json::Value part : parts.items()) {
    const std::string_view printed = part["text"].or_else(part).text();
    const json::Value whole =
        printed.starts_with('{') ? parser_.parse(printed).root : json::Value();
    const json::Value wrapped = whole["output"].or_else(whole["content"]);
    const Hash digest = digest_of_output(wrapped.exists() ? text_of(wrapped) : printed);
    if (!nested_outputs_.has(digest)) append_line(text, printed);
  }
  return text;
}

// A direct call's process may outlive its output, so an id that is not open proves nothing.
bool Calls::is_nested(std::string_view id) const {
  return id.starts_with("exec-") && !open_calls_.has(hash_text(id));
}

void Calls::add_nested(NestedCall nested) {
  const Hash identity = turns_.of_call(nested.call.call_id, "patch");
  nested_outputs_.put(digest_of_output(nested.result.text), 0);
  transcript_.add(identity, std::move(nested.call));
  transcript_.add(identity, std::move(nested.result));
}

// It comes before the call's output.
void Calls::read_command_end(std::string_view id, json::Value end) {
  if (lists_nested_calls_ && is_nested(id) && end["command"].exists()) {
    add_nested(nested_command(id, end));
    return;
  }
  const Hash call = open_calls_.has(hash_text(id)) ? hash_text(id) : open_script_;
  const std::optional<std::int64_t> code = end["exit_code"].integer();
  // One failure fails the script, whatever ran after it.
  if (call != 0 && code && (*code != 0 || !exit_codes_.has(call))) exit_codes_.put(call, *code);
}

void Calls::read_patch_end(std::string_view id, json::Value end) {
  const Hash shown_by = open_script_ != 0 && script_shows_edits_ ? open_script_ : 0;
  if (const Hash call = open_calls_.has(hash_text(id)) ? hash_text(id) : shown_by; call != 0) {
    if (has_failed(end)) exit_codes_.put(call, 1);
  } else {
    add_nested(nested_patch(id, end));
  }
}

void Calls::read_mcp_end(json::Value end) {
  const std::string_view id = end["id"].text();
  if (is_nested(id)) {
    add_nested(nested_mcp_call(id, end));
  } else if (has_failed(end) && open_calls_.has(hash_text(id))) {
    failed_calls_.put(hash_text(id), 0);
  }
}

void Calls::read_subagent_start(std::string_view call_id, std::string_view thread) {
  spawning_call_ = open_calls_.has(hash_text(call_id)) ? hash_text(call_id) : open_script_;
  spawned_thread_ = thread;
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
  state.keep("failed_calls", failed_calls_);
  state.keep("lists_nested", lists_nested_calls_);
  state.keep("script_shows_edits", script_shows_edits_);
  state.keep("nested_outputs", nested_outputs_);
  state.keep("spawning_call", spawning_call_);
  state.keep("spawned_thread", spawned_thread_);
}

}  // namespace annals::hosts::codex
