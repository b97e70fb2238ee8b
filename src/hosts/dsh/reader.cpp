// DeepSeek Harness, versions 0 to 4: a header, then numbered events. A migration renumbers them,
// so an event is known by its message's id, or by the last message before it.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/images.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/dsh/host.hpp"

namespace annals::hosts::dsh {
namespace {

constexpr std::string_view host_name = "dsh";

enum class CallKind : std::uint8_t { other, shell, subagent };

// Of session[.vN].jsonl[.zstd]. Nothing for any other name.
std::optional<std::int64_t> version_in_name(std::string_view name) {
  if (!name.ends_with(".jsonl") && !name.ends_with(".jsonl.zstd")) return std::nullopt;
  constexpr std::string_view prefix = "session.v";
  const std::string_view stem = log_stem(name);
  if (stem == "session") return 0;
  if (!stem.starts_with(prefix) || stem.size() > prefix.size() + 6) return std::nullopt;
  return parse_integer(stem.substr(prefix.size()));
}

std::string id_in_path(const std::string& path) {
  if (!version_in_name(file_name(path))) return std::string(log_stem(path));
  const bool names_folder = contains(path, "/") && !file_name(parent_folder(path)).starts_with('.');
  const std::string full_path = names_folder ? path : real_path(path);
  const std::string_view folder = file_name(parent_folder(full_path));
  return std::string(folder.empty() ? log_stem(path) : folder);
}

bool is_bookkeeping(std::string_view type) {
  return type.ends_with("-chunks") ||
         is_one_of(type, {"assistant/chunk", "assistant/attempt", "turn/start", "system/message",
                          "compaction/start", "compaction/end", "compaction/prune", "plan/mode",
                          "session/title-llm-request", "tool/code-dispatch-start", "goal/change",
                          "llm/retry-started", "web/deepseek-search-llm-request"}) ||
         starts_with_one_of(
             type, {"step/", "request/", "agent/", "agent-preset/", "approval/", "permission/",
                    "sandbox/", "hook/", "schedule/", "feedback/", "team/", "tool-workflow/"});
}

// Other injected messages are instructions and context that repeat in every session.
bool is_news(json::Value source) {
  return is_one_of(source["form"].text(), {"notice", "relay"}) ||
         is_one_of(source["kind"].text(),
                   {"subagent-report", "subagent-settled", "team-message", "coordinator", "goal"});
}

Tokens tokens_in(json::Value usage) {
  return {.input = token_count(usage["inputTokens"]),
          .output = token_count(usage["outputTokens"]),
          .cache_read = token_count(usage["cacheReadTokens"]),
          .cache_write = token_count(usage["cacheWriteTokens"])};
}

// In the order that the model saw, which after an earlier compaction is not that of the numbers.
std::optional<std::int64_t> last_shadowed(json::Value summary) {
  json::Value last;
  for (const json::Value seq : summary["shadowedSeqs"].items()) last = seq;
  const json::Value range = summary["shadowedRange"];
  return range["end"].or_else(range["endSeq"]).or_else(last).integer();
}

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path) : RecordParser(host_name, id_in_path(path)) {}

  void read(json::Value record) override {
    const std::string_view type = record["type"].text();
    if (type == "session") {
      read_header(record);
    } else if (type == "approval/asked" || type == "approval/decided") {
      transcript().set_time(time_of(record["time"]));
      type == "approval/asked" ? transcript().begin_wait() : transcript().end_wait();
    } else if (!is_bookkeeping(type)) {
      locate(record);
      // A replacement is a summary or a shortened copy of what the log already holds.
      if (record["surfaceOp"]["op"].text() != "replace") read_event(type, record["data"]);
    }
  }

  void remember(const CursorState& state) override {
    state.keep("anchor", anchor_);
    state.keep("shared_anchor", anchor_is_shared_);
    state.keep("since_anchor", since_anchor_);
    state.keep("seed_length", seed_length_);
    state.keep("seeded_at", seeded_at_);
    state.keep("in_seed", in_seed_);
    state.keep("open_calls", open_calls_);
  }

 private:
  void read_header(json::Value header) {
    SessionInfo& session = transcript().session();
    if (!session.id.empty()) return;
    session.id = header["id"].text();
    session.cwd = header["cwd"].text();
    session.parent = header["parentSession"].text();
    session.is_subagent = header["origin"].text() == "subagent";
    session.created = time_of(header["createdAt"]);
    transcript().set_time(session.created);
    seed_length_ = header["seedLength"].integer().value_or(0);
    in_seed_ = header["isSeeded"].is_true();
    seeded_at_ = in_seed_ ? session.created : 0;
  }

  // A seed can hold the end of an earlier seed, and then only the time tells that it goes on.
  void locate(json::Value record) {
    const std::optional<std::int64_t> seq = record["seq"].integer();
    const Time time = time_of(record["time"]);
    transcript().set_time(time);
    transcript().set_ordinal(seq);
    is_inherited_ =
        in_seed_ || seq.value_or(seed_length_) < seed_length_ || (time != 0 && time < seeded_at_);
  }

  void read_event(std::string_view type, json::Value data) {
    const json::Value id = data["message"]["id"].or_else(data["id"]).or_else(data["compactionId"]);
    set_anchor(id.text());
    if (type == "session/end-seed") {
      in_seed_ = in_seed_ && !data["inherited"].is_true();
      return;
    }
    // Its key here could not be the one that it has in the parent.
    if (is_inherited_ && !anchor_is_shared_) return;

    if (type == "user/message") {
      read_user(data);
    } else if (type == "assistant/message") {
      read_assistant(data);
    } else if (type == "tool/call") {
      read_call(data["callId"].text(), data);
    } else if (type == "tool/result") {
      read_result(data);
    } else if (type == "tool/code-dispatch") {
      read_call(data["subCallId"].text(), data);
      add_result(data["subCallId"].text(), data, data["isError"].is_true());
    } else if (type == "todo/write") {
      add(EventKind::todo, todo_list(data["todos"], "content"));
    } else if (type == "compaction/summary") {
      read_compaction(data);
    } else if (type == "session/title" || type == "subagent/descriptor") {
      if (!is_inherited_) transcript().set_title(data["title"].or_else(data["label"]).text());
    } else {
      read_notice(type, data);
    }
  }

  void read_user(json::Value message) {
    if (message["source"]["kind"].text() == "user") {
      add(EventKind::prompt, text_of(message["content"]));
    } else if (is_news(message["source"])) {
      add(EventKind::notice, text_of(message["content"]));
    }
  }

  // Its tool-call blocks are left to the tool/call events that repeat them.
  void read_assistant(json::Value data) {
    const json::Value message = data["message"].or_else(data);
    add_model_call(message["source"]["model"], data["usage"]);
    for (const json::Value block : message["content"].items()) {
      const std::string_view type = block["type"].text();
      if (type == "text") add(EventKind::reply, text_of(block["text"]));
      if (type == "reasoning") add(EventKind::reasoning, text_of(block["text"]));
    }
  }

  void read_call(std::string_view id, json::Value data) {
    const std::string_view tool = data["name"].text();
    CallKind kind = kind_of(tools, tool) == ToolKind::shell ? CallKind::shell : CallKind::other;
    if (tool.starts_with("subagent")) kind = CallKind::subagent;
    if (kind != CallKind::other) open_calls_.put(hash_text(id), static_cast<std::int64_t>(kind));
    transcript().add(
        hash_text(id, anchor_),
        tool_call(tools, tool, id, decode_arguments(data["arguments"], arguments_parser_)));
  }

  void read_result(json::Value data) {
    // Before version 4, these fields are in the message's one block.
    const json::Value message = data["message"];
    const json::Value block = message["content"].first_item();
    const json::Value result = block["type"].text() == "tool-result" ? block : message;
    add_result(result["toolCallId"].or_else(message["source"]["callId"]).text(), result,
               result["isError"].is_true() || data["error"].exists());
  }

  void add_result(std::string_view id, json::Value holder, bool failed) {
    constexpr std::string_view started = "started subagent ";
    Event result{.kind = EventKind::tool_result,
                 .text = text_of(holder["content"]),
                 .call_id = std::string(id),
                 .failed = failed};
    append_images(result.text, holder["content"]);
    const auto kind = static_cast<CallKind>(open_calls_.take(hash_text(id)).value_or(0));
    if (kind == CallKind::shell) read_exit_marker(result);
    if (kind == CallKind::subagent && result.text.starts_with(started)) {
      const std::string_view rest = std::string_view(result.text).substr(started.size());
      result.subagent = rest.substr(0, rest.find_first_of(" \n"));
      result.runs_on = true;
    }
    transcript().add(hash_text(id, anchor_), std::move(result));
  }

  void read_compaction(json::Value data) {
    add_model_call(data["model"], data["usage"]);
    transcript().add(next_identity(), {.kind = EventKind::compaction,
                                       .text = text_of(data["summary"]),
                                       .compacted_through = last_shadowed(data)});
  }

  void read_notice(std::string_view type, json::Value data) {
    if (type == "turn/end") {
      const std::string_view kind = data["reason"]["kind"].text();
      if (kind == "error") {
        add_error("Turn failed", data["reason"]["error"]);
      } else if (!is_one_of(kind, {"completed", ""})) {
        add(EventKind::notice, fmt::format("Turn ended: {}", kind));
      }
    } else if (type == "llm/retry") {
      add_error("Model call failed", data["failure"]);
    } else if (type == "command/run") {
      const std::string command =
          fmt::format("/{} {}", data["name"].text(), trim(data["args"].text()));
      add(EventKind::notice, std::string(trim(command)));
    } else if (type == "command/done") {
      transcript().add(next_identity(),
                       {.text = text_of(data["text"]), .failed = data["kind"].text() == "error"});
    } else {
      transcript().count_unknown(type);
    }
  }

  void set_anchor(std::string_view id) {
    if (id.empty()) {
      if (anchor_ == 0) anchor_ = hash_text(transcript().session_id());
      return;
    }
    anchor_is_shared_ = is_globally_unique(id);
    anchor_ = hash_text(id, anchor_is_shared_ ? 0 : hash_text(transcript().session_id()));
    since_anchor_ = 0;
  }

  Hash next_identity() { return hash_number(since_anchor_++, anchor_); }

  void add(EventKind kind, std::string text) {
    transcript().add(next_identity(), kind, std::move(text));
  }

  void add_error(std::string_view what, json::Value failure) {
    transcript().add_error(next_identity(), fmt::format("{}: {}", what, failure["message"].text()));
  }

  void add_model_call(json::Value model, json::Value usage) {
    const Hash identity = next_identity();
    if (usage.is_object()) transcript().add_model_call(identity, model.text(), tokens_in(usage));
  }

  json::Parser arguments_parser_;
  Hash anchor_ = 0;                // The identity of the latest message.
  bool anchor_is_shared_ = false;  // It is the same in every session that has the message.
  std::int64_t since_anchor_ = 0;
  std::int64_t seed_length_ = 0;  // Versions 0 and 1.
  Time seeded_at_ = 0;            // Later versions.
  bool in_seed_ = false;
  bool is_inherited_ = false;  // The current record.
  RecentKeys open_calls_;      // Their kinds.
};

bool is_typical(json::Value record) {
  const std::string_view type = record["type"].text();
  if (type == "session") return record["createdAt"].integer().has_value();
  return contains(type, "/") && record["seq"].integer().has_value() && record["data"].is_object();
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "DeepSeek Harness",
      .version = 2,
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(environment.folder("DSH_HOME", ".dsh"), {"sessions"});
          },
      .is_log_name = [](std::string_view name) { return version_in_name(name).has_value(); },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_jsonl(File::open_to_read(path), cursor, std::make_unique<Records>(path));
          },
      // None of the profiles that it ships takes --resume.
      .resume_command = "",
      // A migration writes a new file and leaves the old.
      .edition_of =
          [](std::string_view name) {
            return Edition{"session", version_in_name(name).value_or(0)};
          },
      .session_variable = "DSH_SESSION_ID",
  };
}

}  // namespace annals::hosts::dsh
