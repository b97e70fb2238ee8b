// Codex CLI, in three generations: bare items, items and events in envelopes, and paginated logs,
// whose messages are item_completed events.
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "hosts/codex/calls.hpp"
#include "hosts/codex/host.hpp"
#include "hosts/codex/turns.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"

namespace annals::hosts::codex {
namespace {

constexpr std::string_view host_name = "codex";

// From rollout-<time>-<thread id>[_<rollout id>]. Empty for any other name.
std::string_view id_in_name(std::string_view path) {
  constexpr std::size_t id_start = std::string_view("rollout-2026-01-01T00-00-00-").size();
  const std::string_view stem = log_stem(path);
  if (!stem.starts_with("rollout-") || stem.size() <= id_start) return {};
  return stem.substr(id_start, stem.find('_', id_start) - id_start);
}

bool is_bookkeeping_event(std::string_view type) {
  return type.ends_with("_begin") || type.ends_with("_end") || type.ends_with("_delta") ||
         is_one_of(type, {"thread_goal_updated", "context_compacted", "item_started",
                          "agent_reasoning", "agent_reasoning_raw_content", "entered_review_mode",
                          "exited_review_mode", "view_image_tool_call", "thread_settings_applied",
                          "undo_completed", "plan_update", "turn_diff"});
}

bool is_old_header(json::Value record) {
  return !record["type"].exists() && record["id"].is_text() && record["timestamp"].is_text();
}

// The editor extension puts the open files and the selection first.
std::string without_editor_context(std::string text) {
  constexpr std::string_view heading = "## My request for Codex:\n";
  if (!text.starts_with("# Context from my IDE setup:")) return text;
  const std::size_t found = text.find(heading);
  return found == std::string::npos ? text : text.substr(found + heading.size());
}

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path)
      : RecordParser(host_name, id_in_name(path).empty() ? log_stem(path) : id_in_name(path)),
        stem_(log_stem(path)) {}

  void read(json::Value record) override {
    const std::string_view type = record["type"].text();
    const json::Value payload = record["payload"];
    transcript().set_time(time_of(record["timestamp"]));
    if (type == "session_meta" || is_old_header(record)) {
      read_header(payload.or_else(record));
      return;
    }
    if (!turns_.has_thread()) turns_.begin_thread(transcript().session_id());

    if (record["ordinal"].integer().value_or(first_own_ordinal_) < first_own_ordinal_) {
      std::ignore = meter_.advance(payload["info"], /*model_has_answered=*/false);
    } else if (type == "response_item") {
      read_item(payload, /*has_events=*/true);
    } else if (type == "event_msg") {
      read_event(payload);
    } else if (type == "turn_context") {
      turns_.begin_turn(payload["turn_id"].text());
      transcript().set_cwd(payload["cwd"].text());
      if (payload["model"].is_text()) model_ = payload["model"].text();
    } else if (type == "token_usage_record") {
      read_usage_record(payload);
    } else if (type == "compacted") {
      add(EventKind::compaction, text_of(payload["message"]));
    } else if (!payload.exists() && !record["record_type"].exists()) {
      read_item(record, /*has_events=*/false);
    } else if (payload.exists() &&
               !is_one_of(type, {"world_state", "inter_agent_communication_metadata"})) {
      transcript().count_unknown(type);
    }
  }

  void remember(const CursorState& state) override {
    turns_.remember(state);
    calls_.remember(state);
    meter_.remember(state);
    state.keep("model", model_);
    state.keep("first_own_ordinal", first_own_ordinal_);
    state.keep("answered", model_has_answered_);
    state.keep("last_response", last_response_);
  }

 private:
  // The first header owns the file. Later ones are copies of its ancestors'.
  void read_header(json::Value header) {
    SessionInfo& session = transcript().session();
    const std::string_view id = header["id"].text();
    if (session.id.empty()) {
      const bool own_is_lost = transcript().line() > 1 && !id_in_name(stem_).empty();
      session.id = own_is_lost ? "" : id;
      if (transcript().session_id() == id || id.empty()) {
        read_own_header(header);
        return;
      }
      session.parent = id;
    }
    transcript().set_cwd(header["cwd"].text());
    if (id != session.id)
      turns_.begin_thread(header["forked_from_id"].or_else(header["id"]).text());
  }

  void read_own_header(json::Value header) {
    SessionInfo& session = transcript().session();
    const json::Value subagent = header["source"]["subagent"];
    const json::Value spawn = subagent["thread_spawn"];
    const json::Value starter = header["parent_thread_id"].or_else(spawn["parent_thread_id"]);
    session.cwd = header["cwd"].text();
    session.remote = header["git"]["repository_url"].text();
    session.branch = header["git"]["branch"].text();
    session.parent = starter.or_else(header["forked_from_id"]).text();
    session.is_subagent = starter.exists() || subagent.exists();
    session.agent_type = header["agent_role"].or_else(spawn["agent_role"]).or_else(subagent).text();
    session.created = time_of(header["timestamp"]);
    // Its task may be encrypted, but not the name that its parent gave it.
    session.title = file_name(header["agent_path"].or_else(spawn["agent_path"]).text());
    if (!session.is_subagent) session.title.clear();
    if (header["history_mode"].text() == "paginated") calls_.expect_nested_calls();
    first_own_ordinal_ = header["subagent_history_start_ordinal"].integer().value_or(0);

    turns_.begin_thread(session.id);
    turns_.begin_thread(header["forked_from_id"].text());
    // Such a file replays nothing, so its turns must not be taken for the thread's first.
    if (header["history_base"].exists() || first_own_ordinal_ > 0) turns_.begin_thread(stem_);
  }

  void read_event(json::Value event) {
    const std::string_view type = event["type"].text();
    if (type == "token_count") {
      const std::optional<Tokens> tokens = meter_.advance(event["info"], model_has_answered_);
      if (tokens && last_response_ == 0) add_model_call("token_count", *tokens);
    } else if (type == "item_completed") {
      read_completed_item(event["item"]);
    } else if (type == "user_message") {
      add_prompt(text_of(event["message"]));
    } else if (type == "agent_message") {
      add_answer(EventKind::reply, text_of(event["message"]), /*is_item=*/false);
    } else if (type == "task_started" || type == "turn_started") {
      turns_.begin_turn(event["turn_id"].text());
    } else if (type == "exec_command_end") {
      calls_.read_command_end(event["call_id"].text(), event);
    } else if (type == "patch_apply_end") {
      calls_.read_patch_end(event["call_id"].text(), event);
    } else if (type == "task_complete" || type == "turn_complete") {
      // In a paginated log, this is the only trace of a failed request.
      if (const json::Value error = event["error"]; error.exists())
        transcript().add_error(turns_.next("failure"), text_of(error["message"].or_else(error)));
    } else if (type == "sub_agent_activity") {
      read_subagent_activity(event["event_id"].or_else(event["id"]).text(), event);
    } else if (type == "turn_aborted") {
      add(EventKind::notice, "Turn aborted: " + text_of(event["reason"]));
    } else if (type == "thread_rolled_back") {
      add(EventKind::notice,
          "Rolled back " + counted(event["num_turns"].integer().value_or(1), "turn"));
    } else if (type == "error" || type == "stream_error") {
      transcript().add_error(turns_.next("notice"), text_of(event["message"]));
    } else if (type == "thread_name_updated") {
      transcript().set_title(event["thread_name"].text());
    } else if (!is_bookkeeping_event(type)) {
      transcript().count_unknown("event_msg", type);
    }
  }

  void read_completed_item(json::Value item) {
    const std::string_view type = item["type"].text();
    if (type == "UserMessage") {
      add_prompt(text_of(item["content"]));
    } else if (type == "AgentMessage") {
      add_answer(EventKind::reply, text_of(item["content"]), /*is_item=*/false);
    } else if (type == "Reasoning") {
      add_reasoning(item["summary_text"], item["raw_content"], /*is_item=*/false);
    } else if (type == "CommandExecution") {
      calls_.read_command_end(item["id"].text(), item);
    } else if (type == "FileChange") {
      calls_.read_patch_end(item["id"].text(), item);
    } else if (type == "McpToolCall") {
      calls_.read_mcp_end(item);
    } else if (type == "SubAgentActivity") {
      read_subagent_activity(item["id"].text(), item);
    } else if (!is_one_of(type, {"ContextCompaction", "WebSearch", "Plan", "CollabAgentToolCall",
                                 "ImageView", "HookPrompt"})) {
      transcript().count_unknown("item_completed", type);
    }
  }

  void read_subagent_activity(std::string_view call_id, json::Value activity) {
    if (activity["kind"].text() == "started")
      calls_.read_subagent_start(call_id, activity["agent_thread_id"].text());
  }

  // From one agent to another: lines of routing, then the text, unless that is encrypted.
  void read_agent_message(json::Value item) {
    constexpr std::string_view heading = "\nPayload:\n";
    std::string text = text_of(item["content"]);
    const std::size_t found = text.find(heading);
    const std::string_view payload =
        found == std::string::npos ? "" : std::string_view(text).substr(found + heading.size());
    const bool is_task = text.starts_with("Message Type: NEW_TASK") && !trim(payload).empty();
    transcript().add(turns_.next("agent_message"), is_task ? EventKind::prompt : EventKind::notice,
                     is_task ? std::string(payload) : text);
  }

  void read_item(json::Value item, bool has_events) {
    const std::string_view type = item["type"].text();
    if (type == "message") {
      const std::string_view role = item["role"].text();
      if (role == "user") read_user_item(item["content"], has_events);
      if (role == "assistant") add_answer(EventKind::reply, text_of(item["content"]), true);
    } else if (type == "agent_message") {
      read_agent_message(item);
    } else if (type == "reasoning") {
      add_reasoning(item["summary"], item["content"], /*is_item=*/true);
    } else if (type == "function_call" || type == "custom_tool_call") {
      model_has_answered_ = true;
      const std::string_view server = item["namespace"].text();
      const std::string prefix = server.starts_with("mcp__")
                                     ? std::string(server) + (server.ends_with("__") ? "" : "__")
                                     : "";
      calls_.read_call(prefix + std::string(item["name"].text()), item,
                       item["arguments"].or_else(item["input"]));
    } else if (is_one_of(type, {"local_shell_call", "web_search_call", "tool_search_call"})) {
      calls_.read_call(type.substr(0, type.rfind('_')), item,
                       item["action"].or_else(item["arguments"]));
    } else if (type.ends_with("_call_output") || type == "tool_search_output") {
      calls_.read_output(item);
    } else if (!is_one_of(type, {"ghost_snapshot", "compaction", "compaction_summary"})) {
      transcript().count_unknown(has_events ? "response_item" : type, has_events ? type : "");
    }
  }

  // Where there are events, prompts are taken from them: these items also hold injected text.
  void read_user_item(json::Value content, bool has_events) {
    std::string prompt;
    for (const json::Value part : content.items()) {
      const std::string_view text = part["text"].text();
      if (text.starts_with("<environment_context>")) {
        transcript().set_cwd(between(text, "<cwd>", "</cwd>"));
      } else if (starts_with_one_of(text, {"<user_shell_command>", "<subagent_notification>"})) {
        add(EventKind::notice, std::string(text));
      } else if (!has_events && !starts_with_one_of(text, {"<user_instructions>", "<turn_aborted>",
                                                           "# AGENTS.md instructions"})) {
        append_line(prompt, text);
      }
    }
    if (!prompt.empty()) add_prompt(std::move(prompt));
  }

  // Once these appear, token counts are ignored. Both are numbered alike, so a call that was
  // already counted from its total is not counted again.
  void read_usage_record(json::Value record) {
    const std::string_view id = record["response_id"].text();
    if (std::exchange(last_response_, hash_text(id)) == hash_text(id) && !id.empty()) return;
    transcript().check_counts(record["usage"]);
    add_model_call("token_usage_record", tokens_in(record["usage"]));
  }

  void add_model_call(std::string_view series, const Tokens& tokens) {
    if (tokens.total() > 0) transcript().add_model_call(turns_.next(series), model_, tokens);
  }

  void add_prompt(std::string text) {
    turns_.note_prompt(text);
    add(EventKind::prompt, without_editor_context(std::move(text)));
  }

  void add_reasoning(json::Value summary, json::Value content, bool is_item) {
    std::string text = text_of(summary);
    append_line(text, text_of(content));
    add_answer(EventKind::reasoning, std::move(text), is_item);
  }

  void add_answer(EventKind kind, std::string text, bool is_item) {
    model_has_answered_ = true;
    if (!text.empty() && !turns_.is_echo(kind, trim(text), is_item)) add(kind, std::move(text));
  }

  void add(EventKind kind, std::string text) {
    transcript().add(turns_.next(name_of(kind)), kind, std::move(text));
  }

  std::string stem_;
  Turns turns_;
  Calls calls_{transcript(), turns_};
  TokenMeter meter_;
  std::string model_;
  std::int64_t first_own_ordinal_ = 0;
  bool model_has_answered_ = false;
  Hash last_response_ = 0;  // Of the latest token_usage_record.
};

bool is_typical(json::Value record) {
  if (record["payload"].is_object()) {
    return is_one_of(record["type"].text(),
                     {"session_meta", "response_item", "event_msg", "turn_context"});
  }
  return record["record_type"].text() == "state" ||
         (is_old_header(record) && record["instructions"].or_else(record["git"]).exists()) ||
         (record["role"].is_text() &&
          record["content"].first_item()["type"].text() == "input_text");
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Codex CLI",
      .version = 3,
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder("CODEX_HOME", ".codex"),
                              {"sessions", "archived_sessions"});
          },
      .is_log_name =
          [](std::string_view name) {
            return name.starts_with("rollout-") &&
                   (name.ends_with(".jsonl") || name.ends_with(".jsonl.zst"));
          },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_jsonl(File::open_to_read(path), cursor, std::make_unique<Records>(path));
          },
      .resume_command = "codex resume",
      // While both exist, the plain file is the one that grows.
      .edition_of =
          [](std::string_view name) {
            return Edition{log_stem(name), name.ends_with(".jsonl") ? 1 : 0};
          },
      .only_appends = true,
      .session_variable = "CODEX_THREAD_ID",
  };
}

}  // namespace annals::hosts::codex
