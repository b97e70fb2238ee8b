#include "hosts/annals_format/writer.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "events/call_json.hpp"

namespace annals::hosts {
namespace {

class JsonLine {
 public:
  explicit JsonLine(TextFilter filter) : filter_(filter) {}

  template <class Value>
  JsonLine& with(const char* name, const Value& value) {
    if (value != Value{}) fields_[name] = value;
    return *this;
  }
  JsonLine& with(const char* name, const std::optional<std::int64_t>& number) {
    if (number) fields_[name] = *number;
    return *this;
  }
  JsonLine& with_text(const char* name, std::string_view text) { return with(name, filter_(text)); }
  JsonLine& with_texts(const char* name, std::vector<std::string> texts) {
    for (std::string& text : texts) text = filter_(text);
    return with(name, texts);
  }
  JsonLine& with_structure_of(const Event& event) {
    if (event.tool_kind != ToolKind::other) fields_["tool_kind"] = name_of(event.tool_kind);
    if (!event.arguments.empty())
      fields_["arguments"] = argument_json<nlohmann::ordered_json>(ArgumentView(event), filter_);
    if (!event.edits.empty()) fields_["edits"] = edits_json<nlohmann::ordered_json>(event, filter_);
    return *this;
  }
  JsonLine& with_time(const char* name, Time time) {
    return with(name, time != 0 ? format_time(time) : "");
  }

  [[nodiscard]] std::string text() const {
    return fields_.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
  }

 private:
  TextFilter filter_;
  nlohmann::ordered_json fields_;
};

}  // namespace

std::string session_line(const SessionInfo& session, TextFilter filter) {
  return JsonLine(filter)
      .with("annals", annals_format_version)
      .with("kind", std::string_view("session"))
      .with("exported", true)
      .with("host", session.host)
      .with("id", session.id)
      .with_time("created", session.created)
      .with_text("cwd", session.cwd)
      .with_text("workspace", session.workspace)
      .with_text("remote", session.remote)
      .with_text("branch", session.branch)
      .with_text("title", session.title)
      .with("parent", session.parent)
      .with("is_subagent", session.is_subagent)
      .with_text("agent_type", session.agent_type)
      .text();
}

std::string event_line(const Event& event, TextFilter filter) {
  return JsonLine(filter)
      .with("kind", name_of(event.kind))
      .with("key", fmt::format("{:016x}", event.key))
      .with("revisable", event.revisable)
      .with_time("time", event.time)
      .with_text("text", event.text)
      .with("call_id", event.call_id)
      .with_text("tool", event.tool)
      .with_text("command", event.command)
      .with_texts("files_read", event.files_read)
      .with_texts("files_edited", event.files_edited)
      .with_structure_of(event)
      .with("subagent", event.subagent)
      .with("failed", event.failed)
      .with("exit_code", event.exit_code)
      .with("duration_ms", event.duration_ms)
      .with("amends", event.amends)
      .with("ordinal", event.ordinal)
      .with("compacted_through", event.compacted_through)
      .with_text("model", event.model)
      .with("input_tokens", event.tokens.input)
      .with("output_tokens", event.tokens.output)
      .with("cache_read_tokens", event.tokens.cache_read)
      .with("cache_write_tokens", event.tokens.cache_write)
      .with("cost_nano_usd", event.cost_nano_usd)
      .with_texts("marks", list_of(*event.marks))
      .text();
}

}  // namespace annals::hosts
