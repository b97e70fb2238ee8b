// The logs of Kiro's editor, and of its command line's newer engine. A record may be written again
// under its id, and the last one stands.
#include <fmt/core.h>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"
#include "hosts/kiro/calls.hpp"
#include "hosts/kiro/host.hpp"
#include "hosts/kiro/records.hpp"

namespace annals::hosts::kiro {
namespace {

bool is_bookkeeping(std::string_view type) {
  return is_one_of(type, {"ContextualHookInvoked", "interaction_resolved", "pending_interaction",
                          "usage_summary"}) ||
         starts_with_one_of(type, {"session_", "steering_", "sub_agent_", "turn_"});
}

class PayloadRecords final : public RecordParser {
 public:
  explicit PayloadRecords(const std::string& path)
      : RecordParser(host_name, log_stem(path)), path_(path) {}

  void read(json::Value record) override {
    if (!std::exchange(is_described_, true)) describe();
    transcript().set_time(time_of(record["timestamp"]));
    const json::Value payload = record["payload"];
    const std::string_view type = payload["type"].text();
    const json::Value id = payload["toolCallId"].or_else(record["id"]);
    if (type == "user") {
      const bool is_prompt = is_one_of(payload["source"].text(), {"", "chat", "steer"});
      add(id, {.kind = is_prompt ? EventKind::prompt : EventKind::notice,
               .text = text_of(payload["content"])});
    } else if (type == "assistant") {
      read_answer(id, payload);
    } else if (type == "tool_call") {
      Event call = call_of(payload["toolName"].text(), id.text(), payload["args"]);
      if (call.tool_kind == ToolKind::shell) shell_calls_.put(hash_text(id.text()), 1);
      add(id, std::move(call));
    } else if (type == "tool_result") {
      read_result(id, payload);
    } else if (type == "sub_agent_start") {
      add(id, {.text = fmt::format("Started the subagent {}: {}", payload["subAgentName"].text(),
                                   payload["prompt"].text()),
               .subagent = std::string(payload["subSessionId"].text())});
    } else if (!is_bookkeeping(type)) {
      transcript().count_unknown(type);
    }
  }

  void remember(const CursorState& state) override { state.keep("shell_calls", shell_calls_); }

 private:
  void describe() {
    SessionInfo& session = transcript().session();
    std::string_view folder = parent_folder(path_);
    session.is_subagent = file_name(folder) == "sub-executions";
    if (session.is_subagent) folder = parent_folder(folder);
    json::Parser parser;
    const json::Value about = parse_side_file(fmt::format("{}/session.json", folder), parser);
    if (session.cwd.empty()) session.cwd = about["workspacePaths"].first_item().text();
    if (session.is_subagent) {
      session.parent = valid_utf8(file_name(folder));
      return;
    }
    if (file_name(path_) == "messages.jsonl") session.id = valid_utf8(file_name(folder));
    session.created = time_of(about["createdAt"]);
    transcript().set_title(about["title"].text());
  }

  void read_answer(json::Value id, json::Value payload) {
    const std::string_view operation = payload["operationType"].text();
    std::string text = text_of(payload["content"]);
    // It stands for reasoning that is withheld.
    if (text == "...") return;
    add(id, {.kind = operation == "Reasoning" ? EventKind::reasoning : EventKind::reply,
             .text = std::move(text)});
  }

  void read_result(json::Value id, json::Value payload) {
    Event result{.kind = EventKind::tool_result,
                 .text = text_of(payload["content"]),
                 .call_id = std::string(id.text()),
                 .failed = payload["success"].is_false(),
                 .duration_ms = payload["durationMs"].integer()};
    if (shell_calls_.has(hash_text(id.text())))
      set_exit_code(result, number_after("Exit Code: ", last_line(result.text)));
    add(id, std::move(result));
  }

  void add(json::Value id, Event&& event) {
    Hash identity = id.is_text() ? hash_text(id.text()) : static_cast<Hash>(transcript().line());
    if (!is_globally_unique(id.text())) identity = hash_text(transcript().session_id(), identity);
    transcript().add_revisable(identity, std::move(event));
  }

  std::string path_;
  bool is_described_ = false;  // session.json changes, so each reading looks once.
  RecentKeys shell_calls_;
};

}  // namespace

std::unique_ptr<RecordParser> payload_parser(const std::string& path) {
  return std::make_unique<PayloadRecords>(path);
}

}  // namespace annals::hosts::kiro
