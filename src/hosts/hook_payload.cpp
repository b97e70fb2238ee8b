#include "hosts/hook_payload.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/images.hpp"
#include "hosts/hosts.hpp"

namespace annals::hosts {
namespace {

Moment usual_moment_of(std::string_view event) {
  if (is_one_of(event, {"SessionStart", "SubagentStart"})) return Moment::start;
  if (is_one_of(event, {"UserPromptSubmit", "BeforeAgent"})) return Moment::prompt;
  if (is_one_of(event, {"PreToolUse", "BeforeTool"})) return Moment::before_tool;
  if (is_one_of(event, {"PostToolUse", "PostToolUseFailure", "AfterTool"}))
    return Moment::after_tool;
  return is_one_of(event, {"Stop", "SubagentStop", "AfterAgent", "SessionEnd"}) ? Moment::stop
                                                                                : Moment::other;
}

void read_response(json::Value record, HookPayload& payload) {
  const json::Value response = record["tool_response"];
  const json::Value content = response["llmContent"]
                                  .or_else(response["content"])
                                  .or_else(response["output"])
                                  .or_else(response);
  Event& result = payload.result;
  result = {.kind = EventKind::tool_result,
            .text = text_of(record["error"].or_else(content["text"]).or_else(content)),
            .failed = payload.event == "PostToolUseFailure" || response["error"].exists() ||
                      response["isError"].or_else(response["is_error"]).is_true()};
  append_images(result.text, content);
  append_line(result.text, response["stdout"].text());
  append_line(result.text, response["stderr"].text());
  payload.knows_text = !result.text.empty() || content.is_text();
  payload.knows_outcome = false;
}

void read_call(const Host& host, json::Value record, HookPayload& payload) {
  json::Parser parser;
  const json::Value arguments = decode_arguments(record["tool_input"], parser);
  // Where a host gives both, the first is the one in its log.
  const json::Value id = record["tool_call_id"].or_else(record["tool_use_id"]);
  payload.call = tool_call(host.tools, record["tool_name"].text(), id.text(), arguments);
  payload.arguments = digest_of(arguments);
}

bool is_sent_by(const Host& host, json::Value record) {
  if (host.hooks->is_sender != nullptr) return host.hooks->is_sender(record);
  return std::ranges::none_of(all(), [&](const Host& other) {
    return other.hooks != nullptr && other.hooks->is_sender != nullptr &&
           other.hooks->is_sender(record);
  });
}

}  // namespace

Hash digest_of(json::Value value) {
  if (!value.is_object()) return hash_text(value.to_json());
  Hash sum = 0;
  for (const json::Member member : value.members())
    sum += hash_text(member.name, digest_of(member.value));
  return sum;
}

const Host& host_with_hooks(std::string_view name) {
  std::vector<std::string> names;
  for (const Host& host : all()) {
    if (host.hooks == nullptr) continue;
    if (host.name == name) return host;
    names.emplace_back(host.name);
  }
  throw Error(ErrorCode::usage, "hooks are for " + join(names, ", "));
}

HookPayload read_hook_payload(const Host& host, std::string_view bytes) {
  json::Parser parser;
  const json::Value record = parser.parse(without_bom(bytes)).root;
  if (!record["hook_event_name"].is_text())
    throw Error(ErrorCode::bad_input, "the input is not a JSON object with a hook_event_name");
  HookPayload payload{.event = std::string(record["hook_event_name"].text()),
                      .source = std::string(record["source"].text()),
                      .is_sent_back = record["stop_hook_active"].is_true(),
                      .session = std::string(record["session_id"].text()),
                      .subagent = std::string(record["agent_id"].text()),
                      .log = std::string(record["transcript_path"].text()),
                      .cwd = std::string(record["cwd"].text()),
                      .prompt = text_of(record["prompt"])};
  if (!is_sent_by(host, record)) return payload;
  const HookProtocol& protocol = *host.hooks;
  payload.moment = protocol.moment_of != nullptr ? protocol.moment_of(payload.event)
                                                 : usual_moment_of(payload.event);

  const bool has_result = payload.moment == Moment::after_tool;
  if (has_result || payload.moment == Moment::before_tool) read_call(host, record, payload);
  if (has_result) read_response(record, payload);
  if (protocol.refine != nullptr) protocol.refine(record, payload);
  if (payload.moment != Moment::other && payload.session.empty())
    throw Error(ErrorCode::bad_input, "the input has no session_id");
  if (!has_result) return payload;

  Event& result = payload.result;
  set_exit_code(
      result, result.exit_code ? result.exit_code : record["tool_response"]["exit_code"].integer());
  payload.knows_outcome = payload.knows_outcome || result.failed || result.exit_code;
  return payload;
}

void find_log(const Host& host, HookPayload& payload, const Environment& environment) {
  if (host.hooks->log_in == nullptr || contains(payload.session, "/")) return;
  for (const std::string& folder : folders_of(host, environment)) {
    if (payload.log.empty()) payload.log = host.hooks->log_in(folder, payload.session);
  }
}

void complete_from_log(const Host& host, HookPayload& payload, const Cursor& cursor) {
  if (payload.knows_outcome || host.hooks->exit_code_in_log == nullptr) return;
  set_exit_code(payload.result, host.hooks->exit_code_in_log(cursor, payload.call.call_id));
  payload.knows_outcome = payload.result.exit_code.has_value();
}

}  // namespace annals::hosts
