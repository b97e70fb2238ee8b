// Grok Build's logs: the notifications of the Agent Client Protocol that it sent. A fork copies
// them with their event ids and times.
#include <algorithm>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/grok/chunks.hpp"
#include "hosts/grok/host.hpp"
#include "hosts/grok/session_folder.hpp"

namespace annals::hosts::grok {
namespace {

constexpr std::string_view host_name = "grok";

bool is_bookkeeping(std::string_view type) {
  return is_one_of(type, {"available_commands_update", "background_tasks", "current_mode_update",
                          "config_option_update", "retry_state", "session_info_update",
                          "session_summary_generated", "session_recap"}) ||
         starts_with_one_of(type,
                            {"auto_compact_", "hook_", "memory_", "model_", "subagent_", "task_"});
}

// `rawOutput` has the tool's own result one level down, under the name of its variant.
std::string output_of(json::Value update) {
  std::string text;
  for (const json::Value block : update["content"].items())
    append_line(text, block["content"]["text"].text());
  for (const auto [name, value] : update["rawOutput"].members()) {
    if (!text.empty()) break;
    if (name == "type") continue;
    text = value["tool_output_for_prompt"]
               .or_else(value["summary_for_prompt"])
               .or_else(value["content"])
               .or_else(value["output"])
               .or_else(value["OkayOutput"])
               .or_else(is_one_of(name, {"output", "message", "text"}) ? value : json::Value())
               .text();
  }
  return text;
}

Event result_of(json::Value update) {
  const json::Value raw = update["rawOutput"];
  Event result{.kind = EventKind::tool_result,
               .text = output_of(update),
               .call_id = std::string(update["toolCallId"].text()),
               .subagent = std::string(raw["subagent_id"].text()),
               .failed = update["status"].text() == "failed" || raw["timed_out"].is_true() ||
                         raw["signal"].is_text()};
  set_exit_code(result, raw["exit_code"].integer());
  return result;
}

void subtract(Usage& usage, const Usage& part) {
  for (const auto count :
       {&Tokens::input, &Tokens::output, &Tokens::cache_read, &Tokens::cache_write})
    usage.tokens.*count = std::max<std::int64_t>(0, usage.tokens.*count - part.tokens.*count);
  usage.cost_usd -= part.cost_usd;
}

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path)
      : RecordParser(host_name, file_name(parent_folder(path))),
        folder_(path),
        chunks_(path, transcript()) {}

  void read(json::Value record) override {
    locate(record);
    const json::Value update = record["params"]["update"];
    const std::string_view type = update["sessionUpdate"].text();
    if (type == "user_message_chunk") {
      read_input(update);
    } else if (type == "agent_message_chunk" || type == "agent_thought_chunk") {
      chunks_.add(identity_, time_,
                  type == "agent_message_chunk" ? EventKind::reply : EventKind::reasoning,
                  update["content"]["text"].text());
    } else if (type == "tool_call") {
      const json::Value name = update["_meta"]["x.ai/tool"]["name"].or_else(update["title"]);
      add(tool_call(tools, name.text(), update["toolCallId"].text(), update["rawInput"]));
    } else if (type == "tool_call_update") {
      if (is_one_of(update["status"].text(), {"completed", "failed"})) add(result_of(update));
    } else if (type == "plan") {
      add({.kind = EventKind::todo, .text = todo_list(update["entries"], "content")});
    } else {
      read_extension(type, update);
    }
    if (!type.ends_with("_chunk")) chunks_.end();
    is_in_prompt_ = type == "user_message_chunk" && is_in_prompt_;
  }

  void remember(const CursorState& state) override {
    chunks_.remember(state);
    state.keep("model", model_);
    state.keep("in_prompt", is_in_prompt_);
    state.keep("spawned", spawned_);
    state.keep("finished", finished_);
  }

 private:
  void locate(json::Value record) {
    const json::Value meta = record["params"]["_meta"];
    SessionInfo& session = transcript().session();
    if (session.id.empty()) {
      session.id = record["params"]["sessionId"].text();
      folder_.describe(session);
    }
    if (!std::exchange(has_title_, true)) transcript().set_title(folder_.title());
    time_ = time_of(meta["agentTimestampMs"].or_else(record["timestamp"]));
    transcript().set_time(time_);
    // Event ids start again when a session is resumed.
    const std::string_view id = meta["eventId"].text();
    identity_ = hash_number(time_, id.empty() ? transcript().identity_of_line() : hash_text(id));
  }

  void read_input(json::Value update) {
    const json::Value meta = update["_meta"];
    const json::Value content = update["content"];
    if (meta["modelId"].is_text()) model_ = meta["modelId"].text();
    std::string text = text_of(content["_meta"]["displayText"].or_else(content["text"]));
    const bool is_request = !meta["hostTurn"].is_true() && !meta["hideFromScrollback"].is_true() &&
                            !content["_meta"]["bash_command"].exists() &&
                            !content["_meta"]["displayAsCron"].is_true() &&
                            !trim(text).starts_with("<system-reminder>") && !trim(text).empty();
    // After a text for display, further chunks are what it was expanded to.
    const bool is_prompt = is_request && !is_in_prompt_;
    const bool is_for_display = content["_meta"]["displayText"].exists();
    is_in_prompt_ = is_in_prompt_ || (is_prompt && is_for_display);
    if (is_prompt && !is_for_display) {
      chunks_.add(identity_, time_, EventKind::prompt, text);
    } else if (!trim(text).empty()) {
      chunks_.end();
      add({.kind = is_prompt ? EventKind::prompt : EventKind::notice, .text = std::move(text)});
    }
  }

  void read_extension(std::string_view type, json::Value update) {
    const std::string_view child = update["child_session_id"].text();
    if (type == "turn_completed") {
      read_usage(update["usage"]);
      if (update["stop_reason"].text() == "error")
        add({.text = text_of(update["agent_result"]), .failed = true});
      if (update["stop_reason"].text() == "cancelled") add({.text = "The turn was interrupted"});
    } else if (type == "subagent_spawned") {
      spawned_.put(hash_text(child), 1);
    } else if (type == "subagent_finished") {
      if (spawned_.take(hash_text(child))) append_line(finished_, child);
    } else if (type == "compaction_checkpoint") {
      // A fork may lack the file with the summary, so the text is no part of the key.
      transcript().add_unless_known(
          identity_, {.kind = EventKind::compaction,
                      .text = folder_.compaction_summary(update["checkpoint_file"].text())});
    } else if (type == "rewind_marker") {
      add({.text = "The conversation was rewound"});
    } else if (!is_bookkeeping(type)) {
      transcript().count_unknown(type);
    }
  }

  // A turn's usage includes the subagents that began and ended in it, which have their own logs.
  void read_usage(json::Value usage) {
    UsageByModel of_turn;
    UsageByModel of_subagents;
    transcript().check_counts(usage);
    add_usage(usage, model_, of_turn);
    for (const std::string_view child : split(finished_, '\n')) {
      if (!child.empty()) folder_.add_usage_of(child, of_subagents);
    }
    finished_.clear();
    spawned_.clear();
    transcript().set_summing(usage["modelCalls"].integer() != 1);
    for (auto& [model, own] : of_turn) {
      subtract(own, of_subagents[model]);
      if (own.tokens.total() > 0)
        transcript().add_model_call(hash_text(model, identity_), model, own.tokens, own.cost_usd);
    }
  }

  void add(Event&& event) { transcript().add(identity_, std::move(event)); }

  SessionFolder folder_;
  Chunks chunks_;
  Time time_ = 0;  // Of the record that is being read.
  Hash identity_ = 0;
  bool has_title_ = false;  // It may change, so each reading looks once.
  bool is_in_prompt_ = false;
  std::string model_;
  RecentKeys spawned_;    // This turn's subagents that are at work.
  std::string finished_;  // The ids of its others, one a line.
};

bool is_typical(json::Value record) {
  return record["method"].text().ends_with("session/update") && record["timestamp"].exists() &&
         record["params"]["update"]["sessionUpdate"].is_text();
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Grok Build",
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder("GROK_HOME", ".grok"), {"sessions"});
          },
      .is_log_name = [](std::string_view name) { return name == "updates.jsonl"; },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_jsonl(File::open_to_read(path), cursor, std::make_unique<Records>(path));
          },
      .resume_command = "grok --resume",
      .may_hold_logs = [](std::string_view /*name*/, int depth) { return depth <= 2; },
      .session_variable = "GROK_SESSION_ID",
  };
}

}  // namespace annals::hosts::grok
