// The logs of Kiro's command line, as its default engine writes them: ID.jsonl, with what is known
// of the session in ID.json. A rewind makes a new session, and copies messages into it with their
// ids.
#include <fmt/core.h>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"
#include "hosts/kiro/calls.hpp"
#include "hosts/kiro/host.hpp"
#include "hosts/kiro/records.hpp"

namespace annals::hosts::kiro {
namespace {

// A failed command has the status "success".
Event result_of(json::Value block) {
  Event result{.kind = EventKind::tool_result,
               .call_id = std::string(block["toolUseId"].text()),
               .failed = block["status"].text() == "error"};
  for (const json::Value item : block["content"].items()) {
    const json::Value data = item["data"];
    if (data["exit_status"].is_text()) {
      append_line(result.text, data["stdout"].text());
      append_line(result.text, data["stderr"].text());
      set_exit_code(result, number_after("exit status: ", data["exit_status"].text()));
      result.failed = result.failed || data["exit_status"].text().starts_with("signal");
    } else {
      append_line(result.text, item["kind"].text() == "json" ? data.to_json() : text_of(data));
    }
  }
  return result;
}

// Each result of the todo tool has the whole list.
std::string todos_in(json::Value block) {
  std::string list;
  for (const json::Value task : block["content"].first_item()["data"]["tasks"].items()) {
    if (!task["task_description"].is_text()) continue;
    append_line(list, todo_line(task["completed"].is_true() ? "completed" : "", task["id"].text(),
                                task["task_description"].text()));
  }
  return list;
}

std::string prompt_in(json::Value content) {
  std::string text;
  for (const json::Value block : content.items()) {
    if (block["kind"].text() == "text") append_line(text, block["data"].text());
  }
  return text;
}

class MessageRecords final : public RecordParser {
 public:
  explicit MessageRecords(const std::string& path)
      : RecordParser(host_name, log_stem(path)), path_(path) {}

  void read(json::Value record) override {
    const std::string_view kind = record["kind"].text();
    const json::Value data = record["data"];
    locate(data);
    if (kind == "Prompt") {
      add({.kind = EventKind::prompt, .text = prompt_in(data["content"])});
    } else if (kind == "AssistantMessage" || kind == "ToolResults") {
      for (const json::Value block : data["content"].items())
        read_block(block["kind"].text(), block["data"]);
    } else if (kind == "Compaction") {
      add({.kind = EventKind::compaction, .text = text_of(data["summary"])});
    } else if (kind == "Clear") {
      add({.text = "The conversation was cleared"});
    } else {
      transcript().count_unknown(kind);
    }
  }

  void remember(const CursorState& state) override { state.keep("message", message_); }

 private:
  void locate(json::Value data) {
    if (!std::exchange(is_described_, true)) describe();
    // Only prompts have a time.
    transcript().set_time(time_of(data["meta"]["timestamp"]));
    // A record without an id is known by the one before it.
    const std::string_view id = data["message_id"].text();
    if (message_ == 0) message_ = hash_text(transcript().session_id());
    message_ = is_globally_unique(id) ? hash_text(id) : hash_text(id, message_);
    in_message_ = 0;
  }

  void describe() {
    json::Parser parser;
    const json::Value about =
        parse_side_file(fmt::format("{}/{}.json", parent_folder(path_), log_stem(path_)), parser);
    SessionInfo& session = transcript().session();
    if (session.cwd.empty()) session.cwd = about["cwd"].text();
    session.created = time_of(about["created_at"]);
    session.parent = about["parent_session_id"].text();
    // Sessions that a person began give this reason too.
    session.is_subagent =
        !session.parent.empty() && about["session_created_reason"].text() == "subagent";
    if (session.is_subagent) session.agent_type = about["session_state"]["agent_name"].text();
    transcript().set_title(about["title"].text());
  }

  void read_block(std::string_view kind, json::Value data) {
    if (kind == "text") {
      add({.kind = EventKind::reply, .text = text_of(data)});
    } else if (kind == "thinking") {
      add({.kind = EventKind::reasoning, .text = text_of(data["text"].or_else(data))});
    } else if (kind == "toolUse") {
      add(call_of(data["name"].text(), data["toolUseId"].text(), data["input"]));
    } else if (kind == "toolResult") {
      add(result_of(data));
      add({.kind = EventKind::todo, .text = todos_in(data)});
    } else if (kind != "image") {
      transcript().count_unknown("block", kind);
    }
  }

  void add(Event&& event) {
    transcript().add(hash_number(in_message_++, message_), std::move(event));
  }

  std::string path_;
  bool is_described_ = false;  // ID.json changes, so each reading looks once.
  Hash message_ = 0;
  std::int64_t in_message_ = 0;
};

}  // namespace

std::unique_ptr<RecordParser> message_parser(const std::string& path) {
  return std::make_unique<MessageRecords>(path);
}

}  // namespace annals::hosts::kiro
