#include "hosts/annals_format/writer.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace annals::hosts {
namespace {

class NeutralLine {
 public:
  template <class Value>
  NeutralLine& with(const char* name, const Value& value) {
    if (value != Value{}) fields_[name] = value;
    return *this;
  }
  NeutralLine& with(const char* name, const std::optional<std::int64_t>& number) {
    if (number) fields_[name] = *number;
    return *this;
  }
  NeutralLine& with_time(const char* name, Time time) {
    return with(name, time != 0 ? format_time(time) : "");
  }

  [[nodiscard]] std::string text() const {
    return fields_.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
  }

 private:
  nlohmann::ordered_json fields_;
};

}  // namespace

std::string session_line(const SessionInfo& session) {
  return NeutralLine()
      .with("annals", annals_format_version)
      .with("kind", std::string_view("session"))
      .with("exported", true)
      .with("host", session.host)
      .with("id", session.id)
      .with_time("created", session.created)
      .with("cwd", session.cwd)
      .with("workspace", session.workspace)
      .with("remote", session.remote)
      .with("branch", session.branch)
      .with("title", session.title)
      .with("parent", session.parent)
      .with("is_subagent", session.is_subagent)
      .with("agent_type", session.agent_type)
      .text();
}

std::string event_line(const Event& event) {
  return NeutralLine()
      .with("kind", name_of(event.kind))
      .with("key", fmt::format("{:016x}", event.key))
      .with("revisable", event.revisable)
      .with_time("time", event.time)
      .with("text", event.text)
      .with("call_id", event.call_id)
      .with("tool", event.tool)
      .with("command", event.command)
      .with("files_read", event.files_read)
      .with("files_edited", event.files_edited)
      .with("subagent", event.subagent)
      .with("failed", event.failed)
      .with("exit_code", event.exit_code)
      .with("duration_ms", event.duration_ms)
      .with("amends", event.amends)
      .with("ordinal", event.ordinal)
      .with("compacted_through", event.compacted_through)
      .with("model", event.model)
      .with("input_tokens", event.tokens.input)
      .with("output_tokens", event.tokens.output)
      .with("cache_read_tokens", event.tokens.cache_read)
      .with("cache_write_tokens", event.tokens.cache_write)
      .with("cost_nano_usd", event.cost_nano_usd)
      .with("marks", event.marks)
      .text();
}

}  // namespace annals::hosts
