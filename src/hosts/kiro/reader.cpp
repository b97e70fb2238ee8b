// The logs of Kiro's command line: ID.jsonl, with what is known of the session in ID.json. A rewind
// makes a new session, and copies messages into it with their ids.
#include <fmt/core.h>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"
#include "hosts/common/object_text.hpp"
#include "hosts/kiro/host.hpp"

namespace annals::hosts::kiro {
namespace {

constexpr std::string_view host_name = "kiro";

std::string_view usual_name(std::string_view argument) {
  if (argument == "oldStr") return "old_str";
  return argument == "newStr" ? "new_str" : argument;
}

Event call_of(json::Value use) {
  const json::Value input = use["input"];
  const std::string_view command = input["command"].text();
  ToolKind kind = kind_of(tools, use["name"].text());
  if (kind == ToolKind::edit && command == "create") kind = ToolKind::write;
  ObjectText arguments;
  for (const auto [name, value] : input.members()) {
    if (name == "__tool_use_purpose") continue;
    const bool is_inserted = kind == ToolKind::edit && name == "content";
    arguments.add(is_inserted ? "insert_text" : usual_name(name), value);
  }
  json::Parser parser;
  Event call =
      tool_call(kind, use["name"].text(), use["toolUseId"].text(), arguments.parse(parser));
  if (kind != ToolKind::read) return call;
  for (const json::Value operation : input["operations"].items()) {
    if (operation["path"].is_text() && operation["mode"].text() != "Directory")
      call.files_read.emplace_back(operation["path"].text());
  }
  return call;
}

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

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path)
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
      add(call_of(data));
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

bool is_typical(json::Value record) {
  return is_one_of(record["kind"].text(), {"Prompt", "AssistantMessage"}) &&
         record["data"]["content"].is_array();
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Kiro CLI",
      .tools = tools,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder("KIRO_HOME", ".kiro"), {"sessions/cli"});
          },
      .is_log_name = [](std::string_view name) { return name.ends_with(".jsonl"); },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_jsonl(File::open_to_read(path), cursor, std::make_unique<Records>(path));
          },
      .resume_command = "kiro-cli chat --resume-id",
      .may_hold_logs = [](std::string_view /*name*/, int /*depth*/) { return false; },
  };
}

}  // namespace annals::hosts::kiro
