// Gemini CLI: one JSON document, or since 0.39 a list of operations on its messages. Every message
// ever listed is kept, as rewinding and compression would otherwise lose history and spent tokens.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"
#include "hosts/common/images.hpp"
#include "hosts/gemini/host.hpp"
#include "hosts/gemini/text.hpp"

namespace annals::hosts::gemini {
namespace {

constexpr std::string_view host_name = "gemini";

// A log is in tmp/PROJECT/chats, or for a subagent one folder further down.
std::string_view project_folder(std::string_view log) {
  return log.substr(0, log.rfind("/chats/"));
}

std::string workspace_of(const std::string& log, std::string_view project_hash) {
  const std::string_view project = project_folder(log);
  const std::string root = read_side_file(fmt::format("{}/.project_root", project));
  if (!trim(root).empty()) return valid_utf8(trim(root));
  json::Parser parser;
  const json::Value registry = parse_side_file(
      fmt::format("{}/projects.json", parent_folder(parent_folder(project))), parser);
  for (const auto [path, folder] : registry["projects"].members()) {
    if (folder.text() == file_name(project) || sha256(path) == project_hash)
      return std::string(path);
  }
  return project_hash.empty() ? "" : hashed_folder(project_hash);
}

// Without thoughts, and without the context that the host adds as parts of their own.
std::string said(json::Value content) {
  const auto is_injected = [](std::string_view text) {
    return starts_with_one_of(trim(text), {"<session_context>", "<hook_context>"});
  };
  std::string text(without_hook_context(content["text"].or_else(content).text()));
  if (is_injected(text)) return {};
  for (const json::Value part : content.items()) {
    const std::string_view piece = without_hook_context(part["text"].or_else(part).text());
    if (!part["thought"].is_true() && !is_injected(piece)) append_line(text, piece);
  }
  return text;
}

Event result_of(json::Value call) {
  Event result{.kind = EventKind::tool_result,
               .text = text_of(call["result"]),
               .call_id = std::string(call["id"].text()),
               .subagent = std::string(call["agentId"].text()),
               .failed = is_one_of(call["status"].text(), {"error", "cancelled"})};
  std::string_view tool = call["name"].text();
  for (const json::Value part : call["result"].items()) {
    const json::Value response = part["functionResponse"]["response"];
    append_line(result.text, text_of(response["output"].or_else(response["content"])));
    append_line(result.text, response["error"].text());
    result.failed = result.failed || response["error"].exists();
    if (tool.empty()) tool = part["functionResponse"]["name"].text();
  }
  result.text = std::string(without_hook_context(result.text));
  append_images(result.text, call["result"]);
  if (kind_of(tools, tool) == ToolKind::shell) read_shell_report(result);
  return result;
}

Tokens tokens_in(json::Value usage) {
  return without_cached_input(
      {.input = token_count(usage["input"]) + token_count(usage["tool"]),
       .output = token_count(usage["output"]) + token_count(usage["thoughts"]),
       .cache_read = token_count(usage["cached"])});
}

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path)
      : RecordParser(host_name, log_stem(path)), path_(real_path(path)) {}

  void read(json::Value record) override {
    is_relisting_ = false;
    if (record["sessionId"].is_text() && !record["type"].exists()) {
      read_header(record);
      read_messages(record["messages"]);
    } else if (record["type"].is_text()) {
      read_message(record);
    } else if (record["$set"].is_object()) {
      transcript().set_title(record["$set"]["summary"].text());
      // These copies may have their output shortened.
      is_relisting_ = true;
      read_messages(record["$set"]["messages"]);
    } else if (record["$patch"].is_object()) {
      read_patch(record["$patch"]);
      for (const json::Value update : record["$patch"]["updates"].items()) read_patch(update);
    } else if (record["$rewindTo"].is_text()) {
      transcript().add(identity_of(record["$rewindTo"]), EventKind::notice,
                       "The conversation was rewound");
    } else {
      for (const json::Member first : record.members()) {
        transcript().count_unknown(first.name);
        break;
      }
    }
  }

  void remember(const CursorState& state) override { state.keep("kinds", kinds_); }

 private:
  void read_header(json::Value header) {
    SessionInfo& session = transcript().session();
    transcript().set_title(header["summary"].text());
    if (!session.id.empty()) return;
    session.id = header["sessionId"].text();
    session.cwd = workspace_of(path_, header["projectHash"].text());
    session.created = time_of(header["startTime"]);
    session.is_subagent = header["kind"].text() == "subagent";
    const std::string_view folder = parent_folder(path_);
    if (file_name(parent_folder(folder)) == "chats") {
      session.is_subagent = true;
      session.parent = valid_utf8(file_name(folder));
    }
    transcript().set_time(session.created);
  }

  void read_messages(json::Value messages) {
    for (const json::Value message : messages.items()) read_message(message);
  }

  void read_message(json::Value message) {
    const std::string_view type = message["type"].text();
    const Hash identity = identity_of(message["id"].or_else(message));
    transcript().set_time(time_of(message["timestamp"]));
    if (type == "user") {
      read_user(identity, message);
    } else if (type == "gemini") {
      read_answer(identity, message);
    } else if (is_one_of(type, {"info", "warning", "error"})) {
      add_text(identity, EventKind::notice, said(message["content"]), type == "error");
    } else {
      transcript().count_unknown(type);
    }
  }

  void read_user(Hash identity, json::Value message) {
    std::string text = said(message["content"]);
    if (is_snapshot(text) && !message["displayContent"].exists()) {
      add_text(identity, EventKind::compaction, std::move(text));
    } else if (is_nudge(text)) {
      add_text(identity, EventKind::notice, std::move(text));
    } else {
      // What was typed, before the host expanded a command or attached files.
      std::string typed = said(message["displayContent"]);
      add_text(identity, EventKind::prompt, typed.empty() ? std::move(text) : std::move(typed));
    }
  }

  void read_answer(Hash identity, json::Value message) {
    std::string thoughts;
    for (const json::Value thought : message["thoughts"].items()) {
      append_line(thoughts, thought["subject"].text());
      append_line(thoughts, thought["description"].text());
    }
    if (message["tokens"].is_object()) {
      transcript().add_model_call(identity, message["model"].text(), tokens_in(message["tokens"]));
    }
    add(identity, {.kind = EventKind::reasoning, .text = std::move(thoughts)});
    std::string text = said(message["content"]);
    // The host writes this in the model's name after a compression.
    if (text == "Got it. Thanks for the additional context!") text.clear();
    add_text(identity, EventKind::reply, std::move(text));
    for (const json::Value call : message["toolCalls"].items()) {
      const std::string_view id = call["id"].text();
      add(hash_text(id, identity), tool_call(tools, call["name"].text(), id, call["args"]));
      if (call["name"].text() != "write_todos") continue;
      add(hash_text(id, identity),
          {.kind = EventKind::todo, .text = todo_list(call["args"]["todos"], "description")});
    }
    read_results(identity, message["toolCalls"]);
  }

  void read_results(Hash identity, json::Value calls) {
    for (const json::Value call : calls.items()) {
      const bool has_ended = is_one_of(call["status"].text(), {"success", "error", "cancelled"});
      if (!has_ended && !call["result"].exists()) continue;
      transcript().set_time(time_of(call["timestamp"]));
      add(hash_text(call["id"].text(), identity), result_of(call));
    }
  }

  // A patch does not repeat its message's type. One of a message long past only shortens it.
  void read_patch(json::Value patch) {
    if (!patch["id"].is_text()) return;
    const Hash identity = identity_of(patch["id"]);
    if (patch["content"].exists()) {
      if (const auto kind = kinds_.take(identity)) {
        add_text(identity, static_cast<EventKind>(*kind), said(patch["content"]));
      }
    }
    read_results(identity, patch["toolCalls"]);
  }

  Hash identity_of(json::Value id) {
    return hash_text(id.to_json(), hash_text(transcript().session_id()));
  }

  void add_text(Hash identity, EventKind kind, std::string text, bool failed = false) {
    kinds_.put(identity, static_cast<std::int64_t>(kind));
    add(identity, {.kind = kind, .text = std::move(text), .failed = failed});
  }

  void add(Hash identity, Event&& event) {
    if (is_relisting_) {
      transcript().add_unless_known(identity, std::move(event));
    } else {
      transcript().add_revisable(identity, std::move(event));
    }
  }

  std::string path_;
  RecentKeys kinds_;  // Of the latest messages' texts.
  bool is_relisting_ = false;
};

bool is_typical(json::Value record) {
  return (record["sessionId"].is_text() && record["projectHash"].is_text()) ||
         (record["type"].text() == "gemini" && record["id"].is_text());
}

bool is_log_name(std::string_view name) {
  return name.ends_with(".jsonl") || (name.starts_with("session-") && name.ends_with(".json"));
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Gemini CLI",
      .version = 4,
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            // The second is where macOS's sandbox lets it write.
            return folders_in(environment.folder("GEMINI_CLI_HOME", ""),
                              {".gemini/tmp", ".cache/.gemini/tmp"});
          },
      .is_log_name = is_log_name,
      .recognises =
          [](const std::string& path) {
            return is_typical_document(path, is_typical) || has_typical_record(path, is_typical);
          },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            File file = File::open_to_read(path);
            auto records = std::make_unique<Records>(path);
            return path.ends_with(".json")
                       ? read_document(std::move(file), std::move(records))
                       : read_jsonl(std::move(file), cursor, std::move(records));
          },
      .resume_command = "gemini --resume",
      .may_hold_logs = [](std::string_view name,
                          int depth) { return depth == 2 ? name == "chats" : depth < 4; },
      .session_variable = "GEMINI_SESSION_ID",
  };
}

}  // namespace annals::hosts::gemini
