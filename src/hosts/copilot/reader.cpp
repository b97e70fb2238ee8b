// Copilot CLI: one log of events, with its subagents' inline. A message states only its output
// tokens; the rest is in the totals that are written at each shutdown.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/copilot/host.hpp"

namespace annals::hosts::copilot {
namespace {

constexpr std::string_view host_name = "copilot";

std::string id_in_path(const std::string& path) {
  const std::string log = real_path(path);
  return std::string(log_stem(log) == "events" ? file_name(parent_folder(log)) : log_stem(log));
}

bool is_bookkeeping(std::string_view type) {
  return starts_with_one_of(type, {"assistant.turn_", "hook.", "permission."}) ||
         is_one_of(type, {"system.message",
                          "session.permissions_changed",
                          "session.model_change",
                          "session.auto_mode_resolved",
                          "session.usage_checkpoint",
                          "session.compaction_start",
                          "session.resume",
                          "session.info",
                          "session.mode_changed",
                          "session.truncation",
                          "session.context_changed",
                          "session.plan_changed",
                          "subagent.completed",
                          "skill.invoked",
                          "session.context_cleared",
                          "subagent.configured",
                          "subagent.selected",
                          "subagent.deselected",
                          "session.autopilot_objective_changed",
                          "session.binary_asset",
                          "session.workspace_file_changed",
                          "session.mode_notice_delivered",
                          "tool_search.activated"});
}

// With cached tokens still in the input.
Tokens tokens_in(json::Value usage) {
  return {.input = token_count(usage["inputTokens"]),
          .output = token_count(usage["outputTokens"]),
          .cache_read = token_count(usage["cacheReadTokens"]),
          .cache_write = token_count(usage["cacheWriteTokens"])};
}

// The host appends what hooks said to a result, after a blank line and a line of its own.
std::string without_guidance(std::string result) {
  const std::size_t heading = result.rfind("Additional guidance from postToolUse");
  if (heading != std::string::npos)
    result.resize(std::min(result.rfind("\n\nTool \"", heading), result.size()));
  return result;
}

// What a shutdown's totals add to what was counted before, for each model.
class ShutdownMeter {
 public:
  void note_output(std::string_view model, std::int64_t tokens) {
    const Hash key = hash_text("since", hash_text(model));
    counts_.put(key, counts_.take(key).value_or(0) + tokens);
  }

  Tokens advance(std::string_view model, const Tokens& total) {
    const auto exchange = [&](std::string_view name, std::int64_t value) {
      const Hash key = hash_text(name, hash_text(model));
      const std::int64_t before = counts_.take(key).value_or(0);
      counts_.put(key, value);
      return before;
    };
    const std::int64_t since = exchange("since", 0);
    const Tokens more{.input = total.input - exchange("input", total.input),
                      .output = total.output - exchange("output", total.output),
                      .cache_read = total.cache_read - exchange("read", total.cache_read),
                      .cache_write = total.cache_write - exchange("written", total.cache_write)};
    // After a resume, some versions count on and others start again from zero.
    const bool counts_on =
        std::min({more.input, more.output - since, more.cache_read, more.cache_write}) >= 0;
    Tokens added = counts_on ? more : total;
    // Older messages do not name their model.
    const Hash unnamed = hash_text("since", hash_text(""));
    const std::int64_t counted = since + counts_.take(unnamed).value_or(0);
    if (counted > added.output) counts_.put(unnamed, counted - std::max(since, added.output));
    added.output = std::max<std::int64_t>(0, added.output - counted);
    return without_cached_input(added);
  }

  void remember(const CursorState& state) { state.keep("meter", counts_); }

 private:
  RecentKeys counts_;
};

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path) : RecordParser(host_name, id_in_path(path)) {}

  void read(json::Value record) override {
    const std::string_view type = record["type"].text();
    const json::Value data = record["data"];
    transcript().set_time(time_of(record["timestamp"]));
    if (type == "session.start") {
      read_start(data);
      return;
    }
    if (type == "session.context_changed") transcript().set_cwd(data["cwd"].text());
    if (type == "session.resume") transcript().set_cwd(data["context"]["cwd"].text());
    if (type == "permission.requested") transcript().begin_wait();
    if (type == "permission.completed") transcript().end_wait();
    transcript().set_summing(type == "session.shutdown");
    if (is_bookkeeping(type)) return;
    const Hash identity = transcript().identity_of_id(record["id"].text());
    const std::string_view agent = record["agentId"].or_else(data["parentToolCallId"]).text();
    if (type == "subagent.failed") {
      calls_.take(hash_text(data["toolCallId"].text()));
      transcript().add_error(identity, fmt::format("Subagent failed: {}", data["error"].text()));
    } else if (type == "subagent.started") {
      calls_.put(hash_text(data["toolCallId"].text()), started_subagent);
      as_subagent(data["toolCallId"].text(),
                  [&] { transcript().session().agent_type = data["agentName"].text(); });
    } else if (agent.empty()) {
      read_event(type, identity, data);
    } else {
      as_subagent(agent, [&] { read_event(type, identity, data); });
    }
  }

  void remember(const CursorState& state) override {
    state.keep("calls", calls_);
    meter_.remember(state);
  }

 private:
  static constexpr std::int64_t shell_call = 1;
  static constexpr std::int64_t started_subagent = 2;

  void read_start(json::Value data) {
    SessionInfo& session = transcript().session();
    if (!session.id.empty()) return;
    const json::Value context = data["context"];
    session.id = data["sessionId"].text();
    session.created = time_of(data["startTime"]);
    session.cwd = context["cwd"].text();
    session.branch = context["branch"].text();
    if (context["repositoryHost"].is_text() && context["repository"].is_text()) {
      session.remote = fmt::format("https://{}/{}", context["repositoryHost"].text(),
                                   context["repository"].text());
    }
  }

  std::string subagent_id(std::string_view call_id) {
    return is_globally_unique(call_id) ? std::string(call_id)
                                       : fmt::format("{}-{}", call_id, transcript().session_id());
  }

  void as_subagent(std::string_view call_id, const auto& read_it) {
    SessionInfo parent{.host = std::string(host_name),
                       .id = transcript().session_id(),
                       .cwd = transcript().session().cwd};
    transcript().switch_to({.host = parent.host,
                            .id = subagent_id(call_id),
                            .cwd = parent.cwd,
                            .parent = parent.id,
                            .is_subagent = true});
    read_it();
    transcript().switch_to(std::move(parent));
  }

  void read_event(std::string_view type, Hash identity, json::Value data) {
    if (type == "user.message") {
      read_user_message(identity, data);
    } else if (type == "assistant.message") {
      read_answer(identity, data);
    } else if (type == "assistant.reasoning") {
      transcript().add(identity, EventKind::reasoning, text_of(data["content"]));
    } else if (type == "tool.execution_start" || type == "tool.user_requested") {
      read_call(identity, data);
    } else if (type == "tool.execution_complete") {
      read_result(identity, data);
    } else if (type == "session.compaction_complete") {
      const json::Value usage = data["compactionTokensUsed"];
      add_model_call(identity, usage["model"].text(), without_cached_input(tokens_in(usage)));
      if (data["success"].is_false()) return;
      transcript().add(identity, EventKind::compaction, text_of(data["summaryContent"]));
    } else if (type == "session.shutdown") {
      for (const auto [model, metrics] : data["modelMetrics"].members()) {
        transcript().check_counts(metrics["usage"]);
        add_model_call(hash_text(model, identity), model,
                       meter_.advance(model, tokens_in(metrics["usage"])));
      }
    } else {
      read_notice(type, identity, data);
    }
  }

  void read_user_message(Hash identity, json::Value data) {
    const std::string_view source = data["source"].text();
    if (starts_with_one_of(source, {"skill", "system"})) return;
    // What another agent sends is a subagent's task, but no request of the person's.
    const bool is_from_agent = source.starts_with("agent") && !transcript().session().is_subagent;
    const bool is_automatic = data["isAutopilotContinuation"].is_true() || is_from_agent ||
                              starts_with_one_of(source, {"autopilot", "schedule"});
    transcript().add(identity, is_automatic ? EventKind::notice : EventKind::prompt,
                     text_of(data["content"]));
  }

  void read_answer(Hash identity, json::Value data) {
    const Tokens tokens{.output = token_count(data["outputTokens"])};
    meter_.note_output(data["model"].text(), tokens.output);
    add_model_call(identity, data["model"].text(), tokens);
    transcript().add(identity, EventKind::reasoning, text_of(data["reasoningText"]));
    transcript().add(identity, EventKind::reply, text_of(data["content"]));
  }

  void read_call(Hash identity, json::Value data) {
    const std::string_view tool = data["toolName"].text();
    const std::string_view id = data["toolCallId"].text();
    if (kind_of(tools, tool) == ToolKind::shell || tool == "read_bash")
      calls_.put(hash_text(id), shell_call);
    transcript().add(identity,
                     tool_call(tools, tool, id, decode_arguments(data["arguments"], parser_)));
  }

  void read_result(Hash identity, json::Value data) {
    Event result{.kind = EventKind::tool_result,
                 .text = without_guidance(
                     text_of(data["result"]["content"].or_else(data["error"]["message"]))),
                 .call_id = std::string(data["toolCallId"].text()),
                 .failed = data["success"].is_false()};
    const std::int64_t kind = calls_.take(hash_text(result.call_id)).value_or(0);
    if (kind == started_subagent) result.subagent = subagent_id(result.call_id);
    if (kind == shell_call) read_shell_report(result);
    transcript().add(identity, std::move(result));
  }

  void read_notice(std::string_view type, Hash identity, json::Value data) {
    if (type == "session.error") {
      transcript().add_error(identity, text_of(data["message"]));
    } else if (type == "abort") {
      transcript().add(identity, EventKind::notice,
                       fmt::format("Aborted: {}", data["reason"].text()));
    } else if (is_one_of(type,
                         {"system.notification", "session.warning", "session.task_complete"})) {
      transcript().add(identity, EventKind::notice,
                       text_of(data["content"].or_else(data["message"]).or_else(data["summary"])));
    } else if (type == "session.title_changed") {
      transcript().set_title(data["title"].text());
    } else {
      transcript().count_unknown(type);
    }
  }

  void add_model_call(Hash identity, std::string_view model, const Tokens& tokens) {
    if (tokens.total() > 0) transcript().add_model_call(identity, model, tokens);
  }

  json::Parser parser_;
  RecentKeys calls_;  // The kinds of those that are open.
  ShutdownMeter meter_;
};

bool is_typical(json::Value record) {
  return record["data"].is_object() &&
         is_one_of(record["type"].text(), {"session.start", "user.message", "assistant.message"});
}

}  // namespace

void read_shell_report(Event& result) {
  const std::string_view report = last_line(result.text);
  if (report.starts_with('<'))
    set_exit_code(result, parse_integer(between(report, "exit code ", ">")));
}

Host host() {
  return {
      .name = host_name,
      .title = "Copilot CLI",
      .version = 3,
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder("COPILOT_HOME", ".copilot"), {"session-state"});
          },
      .is_log_name = [](std::string_view name) { return name.ends_with(".jsonl"); },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_jsonl(File::open_to_read(path), cursor, std::make_unique<Records>(path));
          },
      .resume_command = "copilot --resume",
      .may_hold_logs = [](std::string_view /*name*/, int depth) { return depth == 1; },
      .session_variable = "COPILOT_AGENT_SESSION_ID",
  };
}

}  // namespace annals::hosts::copilot
