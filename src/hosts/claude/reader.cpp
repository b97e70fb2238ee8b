// Claude Code: one file a session or subagent, in which every message line has a uuid.
#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/claude/copies.hpp"
#include "hosts/claude/host.hpp"
#include "hosts/claude/messages.hpp"
#include "hosts/claude/side_files.hpp"
#include "hosts/claude/usage.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/images.hpp"
#include "hosts/common/jsonl.hpp"

namespace annals::hosts::claude {
namespace {

constexpr std::string_view host_name = "claude";
constexpr std::string_view subagent_prefix = "agent-";

bool is_uuid(std::string_view text) {
  return text.size() == 36 && std::ranges::count(text, '-') == 4 &&
         text.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
}

bool is_bookkeeping(std::string_view type) {
  return is_one_of(type, {"progress",
                          "file-history-snapshot",
                          "file-history-delta",
                          "queue-operation",
                          "last-prompt",
                          "permission-mode",
                          "mode",
                          "worktree-state",
                          "atis-latch",
                          "summary",
                          "agent-name",
                          "agent-color",
                          "agent-setting",
                          "tag",
                          "pr-link",
                          "attribution-snapshot",
                          "content-replacement",
                          "call-started",
                          "cost-state",
                          "tools-used"}) ||
         type.starts_with("api-request");
}

std::string task_id(json::Value id) { return id.is_text() ? std::string(id.text()) : id.to_json(); }

std::string_view id_in_name(std::string_view path) {
  const std::string_view stem = log_stem(path);
  const bool has_prefix = stem.starts_with(subagent_prefix) && stem != subagent_prefix;
  return stem.substr(has_prefix ? subagent_prefix.size() : 0);
}

class Records final : public RecordParser {
 public:
  explicit Records(const File& file)
      : RecordParser(host_name, id_in_name(file.path())),
        path_(file.path()),
        created_(file.created()),
        copies_(path_, created_) {}

  void read(json::Value record) override {
    const std::string_view type = record["type"].text();
    if (type == "assistant") {
      read_assistant(record, begin(record));
    } else if (type == "user") {
      read_user(record, begin(record));
    } else if (type == "system") {
      read_system(record, begin(record));
    } else if (type == "attachment") {
      read_attachment(record["attachment"], begin(record));
    } else if (type == "custom-title" || type == "ai-title") {
      read_title(record);
    } else if (type == "progress") {
      read_progress(record);
    } else if (!is_bookkeeping(type)) {
      transcript().count_unknown(type);
    }
  }

  void remember(const CursorState& state) override {
    state.keep("subagent", is_subagent_);
    state.keep("past_replay", past_replay_);
    state.keep("has_branch", has_branch_);
    state.keep("custom_title", has_custom_title_);
    state.keep("boundary", boundary_);
  }

 private:
  void identify(json::Value record) {
    SessionInfo& session = transcript().session();
    if (!session.id.empty()) return;
    const bool is_named_agent = log_stem(path_).starts_with(subagent_prefix);
    if (!is_named_agent && !is_uuid(log_stem(path_))) {
      is_subagent_ = record["isSidechain"].is_true() && !record["agentId"].text().empty();
      session.id = record[is_subagent_ ? "agentId" : "sessionId"].text();
    }
    session.id = transcript().session_id();
    session.created = created_;
    session.is_subagent = is_subagent_ = is_subagent_ || is_named_agent;
    if (is_subagent_) read_subagent_details(path_, session);
  }

  // Takes what every message line says of the session, and returns the line's identity.
  Hash begin(json::Value record) {
    identify(record);
    SessionInfo& session = transcript().session();
    transcript().set_time(time_of(record["timestamp"]));
    transcript().set_cwd(record["cwd"].text());
    if (!has_branch_) {
      session.branch = record["gitBranch"].text();
      has_branch_ = !session.branch.empty();
    }
    const std::string_view writer = past_replay_ ? "" : record["sessionId"].text();
    if (!writer.empty()) {
      if (writer != session.id) session.parent = writer;
      past_replay_ = is_subagent_ || writer == session.id;
    }
    ids_ = copies_.first_ids_of(record);
    if (!ids_.forked_from.empty() && !is_subagent_) session.parent = ids_.forked_from;
    return transcript().identity_of_id(ids_.uuid);
  }

  void read_title(json::Value record) {
    identify(record);
    const std::string_view custom = record["customTitle"].text();
    has_custom_title_ = has_custom_title_ || !custom.empty();
    transcript().set_title(has_custom_title_ ? custom : record["aiTitle"].text());
  }

  void read_assistant(json::Value record, Hash line) {
    end_compaction();
    const json::Value message = record["message"];
    const json::Value content = message["content"];
    if (message["model"].text() == "<synthetic>") {
      if (record["isApiErrorMessage"].is_true()) transcript().add_error(line, text_of(content));
      return;
    }
    add_model_calls(record, line, ids_.request, transcript());
    if (content.is_text()) transcript().add(line, EventKind::reply, text_of(content));
    std::uint64_t index = 0;
    for (const json::Value block : content.items()) read_block(block, hash_number(index++, line));
  }

  void read_block(json::Value block, Hash identity) {
    const std::string_view type = block["type"].text();
    if (type == "text") {
      transcript().add(identity, EventKind::reply, text_of(block["text"]));
    } else if (type == "thinking") {
      transcript().add(identity, EventKind::reasoning, text_of(block["thinking"]));
    } else if (type == "tool_use" || type == "server_tool_use") {
      read_call(block, identity);
    } else if (type.ends_with("_tool_result")) {
      transcript().add(identity, server_result(block));
    } else if (type != "redacted_thinking") {
      transcript().count_unknown("assistant", type);
    }
  }

  void read_call(json::Value block, Hash identity) {
    const std::string_view tool = block["name"].text();
    const json::Value input = decode_arguments(block["input"], arguments_parser_);
    transcript().add(identity, tool_call(tools, tool, block["id"].text(), input));
    if (tool == "TodoWrite") {
      transcript().add(identity, EventKind::todo, todo_list(input["todos"], "content"));
    } else if (tool == "TaskUpdate" && input["status"].is_text()) {
      amend_todo(identity, input["status"].text(), input["taskId"], input["subject"]);
    }
  }

  // Some versions echo a subagent's messages in its parent's log. Where its own log is missing,
  // that is the only record of its edits.
  void read_progress(json::Value record) {
    const json::Value data = record["data"];
    const json::Value message = data["message"]["message"];
    std::uint64_t index = 0;
    for (const json::Value block : message["content"].items()) {
      ++index;
      if (block["type"].text() != "tool_use") continue;
      Event edit = tool_call(tools, block["name"].text(), "", block["input"]);
      if (edit.edits.empty() || has_subagent_log(path_, data["agentId"].text())) continue;
      edit.kind = EventKind::notice;
      edit.model = message["model"].text();
      transcript().add(hash_number(index, begin(record)), std::move(edit));
    }
  }

  void amend_todo(Hash identity, std::string_view status, json::Value id, json::Value subject) {
    if (!id.exists()) return;
    transcript().add(identity, {.kind = EventKind::todo,
                                .text = todo_line(status, task_id(id), subject.text()),
                                .amends = true});
  }

  void read_user(json::Value record, Hash line) {
    const json::Value content = record["message"]["content"];
    if (record["isCompactSummary"].is_true()) {
      boundary_ = 0;
      transcript().add(line, EventKind::compaction, text_of(content));
      return;
    }
    std::uint64_t index = 0;
    for (const json::Value block : content.items()) {
      if (block["type"].text() == "tool_result") {
        read_result(block, record["toolUseResult"], hash_number(index, line));
      }
      ++index;
    }
    std::string text = typed_text(content);
    if (text.empty() || record["isMeta"].is_true()) return;
    end_compaction();
    const bool is_inline_subagent = !is_subagent_ && record["isSidechain"].is_true();
    // A teammate has no prompt, but is given its task in such a message.
    if (!record["parentUuid"].exists() && text.starts_with("<teammate-message") &&
        transcript().session().title.empty())
      transcript().set_title(between(text, " summary=\"", "\""));
    add_typed(line, std::move(text), comes_from_person(record) && !is_inline_subagent);
  }

  void add_typed(Hash line, std::string text, bool by_person) {
    if (std::optional<std::string> notice = as_notice(text)) {
      const bool is_request = by_person && is_command_with_request(text);
      transcript().add(line, is_request ? EventKind::prompt : EventKind::notice,
                       std::move(*notice));
    } else {
      transcript().add(line, by_person ? EventKind::prompt : EventKind::notice, std::move(text));
    }
  }

  void read_result(json::Value block, json::Value details, Hash identity) {
    Event result{
        .kind = EventKind::tool_result,
        .text = text_of(block["content"]),
        .call_id = std::string(block["tool_use_id"].text()),
        .subagent = std::string(details["agentId"].text()),
        .failed = block["is_error"].is_true(),
        .duration_ms = details["totalDurationMs"].or_else(details["durationMs"]).integer()};
    append_images(result.text, block["content"]);
    result.runs_on = details["isAsync"].is_true() || details["status"].text() == "async_launched";
    if (result.failed) result.exit_code = number_after("Exit code ", result.text);
    const std::string preview = is_preview(result.text) ? result.text : "";
    transcript().add(identity, std::move(result));
    if (!preview.empty()) replace_preview(preview);
    // A new task's number is known only from the result.
    const json::Value task = details["task"];
    if (task["subject"].is_text()) {
      amend_todo(identity, task["status"].text(), task["id"], task["subject"]);
    }
  }

  void replace_preview(std::string_view preview) {
    // One line could name a large file many times.
    if (std::cmp_greater(transcript().text_bytes(), max_line_bytes)) return;
    try {
      if (auto output = read_spilled_output(path_, preview)) {
        transcript().replace_last_text(std::move(*output));
      }
    } catch (const Error&) {
      transcript().report("its saved output is unreadable or over 64 MiB", /*skipped=*/false);
    }
  }

  void read_attachment(json::Value attachment, Hash line) {
    if (attachment["type"].text() != "queued_command" || attachment["isMeta"].is_true()) return;
    add_typed(line, typed_text(attachment["prompt"]), comes_from_person(attachment));
  }

  void read_system(json::Value record, Hash line) {
    const std::string_view subtype = record["subtype"].text();
    if (subtype == "compact_boundary") {
      end_compaction();
      boundary_ = line;
    } else if (subtype == "api_error") {
      transcript().add_error(line, api_error_text(record["error"].or_else(record["content"])));
    } else if (record["content"].is_text()) {
      add_typed(line, typed_text(record["content"]), /*by_person=*/false);
    } else if (!is_one_of(subtype, {"turn_duration", "stop_hook_summary"})) {
      transcript().count_unknown("system", subtype);
    }
  }

  // The summary that follows a boundary stands for both. This is for when none did.
  void end_compaction() {
    if (boundary_ != 0) transcript().add(std::exchange(boundary_, 0), EventKind::compaction, "");
  }

  std::string path_;
  Time created_;
  Copies copies_;
  LineIds ids_;  // Of the line that is being read.
  json::Parser arguments_parser_;
  bool is_subagent_ = false;
  bool past_replay_ = false;  // The lines that name another session have ended.
  bool has_branch_ = false;
  bool has_custom_title_ = false;
  Hash boundary_ = 0;  // Of a compaction whose summary has not come yet.
};

bool is_typical(json::Value record) {
  const std::string_view type = record["type"].text();
  if (is_one_of(type, {"user", "assistant"})) {
    return record["message"]["content"].exists() &&
           record["sessionId"].or_else(record["uuid"]).is_text();
  }
  return type == "file-history-snapshot" ||
         (record["sessionId"].is_text() &&
          (is_bookkeeping(type) || is_one_of(type, {"attachment", "ai-title", "custom-title"})));
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Claude Code",
      .version = 3,
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder("CLAUDE_CONFIG_DIR", ".claude"), {"projects"});
          },
      .is_log_name =
          [](std::string_view name) {
            return name.ends_with(".jsonl") && !is_one_of(name, {"history.jsonl", "journal.jsonl"});
          },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            File file = File::open_to_read(path);
            auto records = std::make_unique<Records>(file);
            return read_jsonl(std::move(file), cursor, std::move(records));
          },
      .resume_command = "claude --resume",
      .only_appends = true,
      .session_variable = "CLAUDE_CODE_SESSION_ID",
  };
}

}  // namespace annals::hosts::claude
