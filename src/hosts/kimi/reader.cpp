// Kimi Code's logs, one for each agent of a session. Most things are written twice or more, and
// are read from one type of record. A fork copies records with their times.
#include <fmt/core.h>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/kimi/host.hpp"
#include "hosts/kimi/session_folder.hpp"

namespace annals::hosts::kimi {
namespace {

constexpr std::string_view host_name = "kimi";

bool is_bookkeeping(std::string_view type) {
  return is_one_of(type, {"metadata", "forked", "config.update", "profile.bind"}) ||
         starts_with_one_of(type, {"agent.",
                                   "changeNotifier.",
                                   "cron.",
                                   "file_history.",
                                   "full_compaction.",
                                   "goal.",
                                   "interaction.",
                                   "interruptionReminder.",
                                   "llm.",
                                   "mcp.",
                                   "micro_compaction.",
                                   "permission.",
                                   "plan.",
                                   "plan_mode.",
                                   "plugin.",
                                   "prompt.",
                                   "runtime.",
                                   "subagent.",
                                   "swarm_mode.",
                                   "task.",
                                   "token_counting.",
                                   "tools.",
                                   "tower_mode.",
                                   "turn.step."});
}

std::string command_line(json::Value name, json::Value arguments) {
  return std::string(trim(fmt::format("/{} {}", name.text(), arguments.text())));
}

// A skill or a plugin's command is logged with its whole text, and its name beside that.
Event input_of(json::Value record) {
  const json::Value origin = record["origin"];
  const std::string_view kind = origin["kind"].text();
  if (origin["trigger"].text() == "user-slash") {
    return {.kind = EventKind::prompt,
            .text = command_line(origin["skillName"].or_else(origin["commandName"]),
                                 origin["skillArgs"].or_else(origin["commandArgs"]))};
  }
  const bool is_request = is_one_of(kind, {"", "user"}) || origin["name"].text() == "subagent";
  return {.kind = is_request ? EventKind::prompt : EventKind::notice,
          .text = text_of(record["input"])};
}

std::string todos_in(json::Value items) {
  std::string list;
  for (const json::Value item : items.items()) {
    const std::string_view status = item["status"].text();
    append_line(list, todo_line(status == "done" ? "completed" : status, {}, item["title"].text()));
  }
  return list;
}

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path)
      : RecordParser(host_name, log_stem(path)), folder_(path) {}

  void read(json::Value record) override {
    locate(record);
    const std::string_view type = record["type"].text();
    if (type == "context.append_loop_event") {
      read_loop_event(record["event"]);
    } else if (type == "turn.prompt" || type == "turn.steer") {
      add(record["promptId"], input_of(record));
    } else if (type == "usage.record") {
      read_usage(record);
    } else if (type == "llm.request") {
      model_ = record["model"].text();
      model_alias_ = record["modelAlias"].text();
    } else if (type == "subagent.spawned") {
      spawned_.put(hash_text(record["parentToolCallId"].text()), time_);
    } else if (type == "context.append_message") {
      const json::Value message = record["message"];
      if (message["origin"]["kind"].text() == "shell_command")
        add({}, {.text = text_of(message["content"]),
                 .failed = message["origin"]["isError"].is_true()});
    } else if (type == "context.apply_compaction") {
      const json::Value summary = record["summary"].or_else(record["contextSummary"]);
      add({},
          {.kind = EventKind::compaction, .text = text_of(summary["content"].or_else(summary))});
    } else {
      read_notice(type, record);
    }
  }

  void remember(const CursorState& state) override {
    state.keep("model", model_);
    state.keep("model_alias", model_alias_);
    state.keep("shell_calls", shell_calls_);
    state.keep("spawned", spawned_);
  }

 private:
  void locate(json::Value record) {
    time_ = time_of(record["time"].or_else(record["created_at"]));
    SessionInfo& session = transcript().session();
    if (session.id.empty()) folder_.describe(session, time_);
    if (!std::exchange(has_title_, true)) transcript().set_title(folder_.title());
    if (session.cwd.empty())
      session.cwd = record["environmentDisclosure"]["cwd"].or_else(record["cwd"]).text();
    transcript().set_time(time_);
  }

  void read_notice(std::string_view type, json::Value record) {
    if (type == "turn.ended") {
      add({}, {.text = text_of(record["error"]["message"]), .failed = true});
    } else if (type == "turn.cancel") {
      add({}, {.text = "The turn was interrupted"});
    } else if (type == "context.undo") {
      add({}, {.text = "The conversation was rewound"});
    } else if (type == "context.clear") {
      add({}, {.text = "The conversation was cleared"});
    } else if (!is_bookkeeping(type)) {
      transcript().count_unknown(type);
    }
  }

  void read_loop_event(json::Value event) {
    const std::string_view type = event["type"].text();
    if (type == "content.part") {
      const json::Value part = event["part"];
      add(event["uuid"], {.kind = part["think"].exists() ? EventKind::reasoning : EventKind::reply,
                          .text = text_of(part["think"].or_else(part["text"]))});
    } else if (type == "tool.call") {
      read_call(event);
    } else if (type == "tool.result") {
      add(event["toolCallId"], result_of(event["toolCallId"].text(), event["result"]));
    } else if (!type.starts_with("step.")) {
      transcript().count_unknown("context.append_loop_event", type);
    }
  }

  void read_call(json::Value event) {
    const json::Value id = event["toolCallId"];
    Event call = tool_call(tools, event["name"].text(), id.text(), event["args"]);
    const ToolKind kind = call.tool_kind;
    if (kind == ToolKind::shell) shell_calls_.put(hash_text(id.text()), 1);
    if (event["args"]["mode"].text() == "append") {
      for (FileEdit& edit : call.edits) edit.kind = FileEdit::Kind::replace;
    }
    add(id, std::move(call));
    if (kind == ToolKind::todo)
      add(id, {.kind = EventKind::todo, .text = todos_in(event["args"]["todos"])});
  }

  Event result_of(std::string_view call_id, json::Value details) {
    Event result{.kind = EventKind::tool_result,
                 .text = text_of(details["output"]),
                 .call_id = std::string(call_id),
                 .failed = details["isError"].is_true(),
                 .duration_ms = details["durationMs"].integer()};
    if (shell_calls_.take(hash_text(call_id)) && result.failed) {
      constexpr std::string_view marker = "Command failed with exit code: ";
      if (const std::size_t at = result.text.rfind(marker); at != std::string::npos)
        set_exit_code(result, number_after(marker, std::string_view(result.text).substr(at)));
    }
    const std::string_view agent = between(result.text, "agent_id: ", "\n");
    if (const auto started = spawned_.take(hash_text(call_id)); started && !agent.empty()) {
      result.subagent = folder_.subagent_id(agent, *started);
      result.runs_on = between(result.text, "status: ", "\n") == "running";
    }
    return result;
  }

  void read_usage(json::Value record) {
    const json::Value usage = record["usage"];
    const Tokens tokens{.input = token_count(usage["inputOther"]),
                        .output = token_count(usage["output"]),
                        .cache_read = token_count(usage["inputCacheRead"]),
                        .cache_write = token_count(usage["inputCacheCreation"])};
    transcript().check_counts(usage);
    if (tokens.total() == 0) return;
    const std::string_view alias = record["model"].text();
    transcript().add_model_call(hash_number(tokens.total(), moment()),
                                alias == model_alias_ ? model_ : alias, tokens);
  }

  Hash moment() {
    if (time_ != 0) return hash_number(time_, hash_text(folder_.agent()));
    return transcript().identity_of_line();
  }

  void add(json::Value id, Event&& event) {
    transcript().add(hash_text(id.text(), moment()), std::move(event));
  }

  SessionFolder folder_;
  Time time_ = 0;
  bool has_title_ = false;  // It may change, so each reading looks once.
  std::string model_;
  std::string model_alias_;  // The person's name for it, which is all that the usage gives.
  RecentKeys shell_calls_;
  RecentKeys spawned_;  // When each call started its subagent.
};

bool is_typical(json::Value record) {
  const std::string_view type = record["type"].text();
  if (type == "metadata")
    return record["protocol_version"].is_text() && record["created_at"].exists();
  return is_one_of(type, {"turn.prompt", "context.append_loop_event"}) && record["time"].exists();
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Kimi Code",
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder("KIMI_CODE_HOME", ".kimi-code"), {"sessions"});
          },
      .is_log_name = [](std::string_view name) { return name == "wire.jsonl"; },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_jsonl(File::open_to_read(path), cursor, std::make_unique<Records>(path));
          },
      .resume_command = "kimi --session",
      .may_hold_logs =
          [](std::string_view name, int depth) {
            return depth == 3 ? name == "agents" : depth <= 4 && !name.starts_with('.');
          },
  };
}

}  // namespace annals::hosts::kimi
