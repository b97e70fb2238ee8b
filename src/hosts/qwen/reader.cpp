// Qwen Code's logs: an envelope like Claude Code's around messages in Gemini's style. A fork
// copies records with their ids.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"
#include "hosts/gemini/text.hpp"
#include "hosts/qwen/host.hpp"
#include "hosts/settings/commented_json.hpp"

namespace annals::hosts::qwen {
namespace {

constexpr std::string_view host_name = "qwen";

Tokens tokens_in(json::Value usage) {
  const std::int64_t prompt = token_count(usage["promptTokenCount"]);
  const std::int64_t total = token_count(usage["totalTokenCount"]);
  // Only some providers count thoughts among the candidates, but all do in the total.
  const std::int64_t output =
      prompt > 0 && total > prompt ? total - prompt : token_count(usage["candidatesTokenCount"]);
  return without_cached_input({.input = prompt,
                               .output = output,
                               .cache_read = token_count(usage["cachedContentTokenCount"])});
}

// "/name request" is logged after the whole text of that skill.
std::string without_skill(std::string text) {
  constexpr std::string_view opening = "Base directory for this skill: ";
  if (!text.starts_with(opening)) return text;
  std::string command = fmt::format("/{}", file_name(between(text, opening, "\n")));
  const std::size_t typed = text.rfind("\n" + command);
  return typed == std::string::npos ? command : text.substr(typed + 1);
}

// What the person wrote, without what the host and its hooks added.
std::string typed_text(json::Value record) {
  if (const json::Value shown = record["systemPayload"]["displayText"]; shown.is_text())
    return std::string(shown.text());
  std::string text;
  for (const json::Value part : record["message"]["parts"].items()) {
    if (!starts_with_one_of(trim(part["text"].text()), {"<system-reminder>", "<qwen:"}))
      append_line(text, part["text"].text());
  }
  return without_skill(std::move(text));
}

bool is_from_person(json::Value record) {
  return is_one_of(record["provenance"].text(), {"", "real_user"}) &&
         is_one_of(record["subtype"].text(), {"", "mid_turn_user_message", "realtime_message"});
}

// The host appends what a hook said to the result, with its angle brackets escaped. Annals' own
// messages end with their fence.
std::string without_advice(std::string output) {
  if (!output.ends_with("&gt;&gt;&gt;")) return output;
  for (const char* opening : {"loop guard: ", "working context, ", "outline. "})
    output.resize(std::min(output.find(std::string("\n\nAnnals ") + opening), output.size()));
  output.resize(std::min(output.find("\n\nAnnals: "), output.size()));
  return output;
}

Event result_of(json::Value response, json::Value details) {
  const json::Value error = response["response"]["error"];
  const json::Value output = error.or_else(response["response"]["output"]);
  Event result{.kind = EventKind::tool_result,
               .text = output.is_object() ? output.to_json() : without_advice(text_of(output)),
               .call_id = std::string(response["id"].or_else(details["callId"]).text()),
               .failed = error.exists() || details["status"].text() == "error",
               .duration_ms = details["durationMs"].integer()};
  const json::Value display = details["resultDisplay"];
  if (const auto code = display["exitCode"].integer()) {
    set_exit_code(result, code);
  } else if (kind_of(tools, response["name"].text()) == ToolKind::shell) {
    gemini::read_shell_report(result);
  }
  if (display["subagentName"].is_text()) {
    result.subagent = fmt::format("{}-{}", display["subagentName"].text(), result.call_id);
    result.runs_on = is_one_of(display["status"].text(), {"background", "running"});
  }
  return result;
}

class Records final : public RecordParser {
 public:
  Records(const std::string& path, Time created)
      : RecordParser(host_name, log_stem(path)), path_(path), created_(created) {}

  void read(json::Value record) override {
    locate(record);
    const std::string_view type = record["type"].text();
    if (type == "user") {
      read_user(record);
    } else if (type == "assistant") {
      read_assistant(record);
    } else if (type == "tool_result") {
      for (const json::Value part : record["message"]["parts"].items()) {
        if (const json::Value response = part["functionResponse"]; response.exists())
          add(result_of(response, record["toolCallResult"]));
      }
    } else if (type == "system") {
      read_system(record["subtype"].text(), record["systemPayload"]);
    } else {
      transcript().count_unknown(type);
    }
  }

  void remember(const CursorState& state) override {
    state.keep("model", model_);
    state.keep("expands_command", expands_command_);
  }

 private:
  void locate(json::Value record) {
    const Time time = time_of(record["timestamp"]);
    SessionInfo& session = transcript().session();
    if (session.id.empty() && record["sessionId"].is_text()) {
      session.id = record["sessionId"].text();
      session.parent = record["forkedFrom"]["sessionId"].text();
      session.created = session.parent.empty() ? time : std::max(time, created_);
      if (record["isSidechain"].is_true() && record["agentId"].is_text()) become_subagent(record);
    }
    if (record["gitBranch"].is_text()) session.branch = record["gitBranch"].text();
    transcript().set_cwd(record["cwd"].text());
    transcript().set_time(time);
    const std::string_view uuid = record["uuid"].text();
    record_ = is_globally_unique(uuid) ? hash_text(uuid) : transcript().identity_of_line();
    in_record_ = 0;
  }

  void become_subagent(json::Value record) {
    json::Parser parser;
    const json::Value meta = parse_side_file(
        fmt::format("{}/{}.meta.json", parent_folder(path_), log_stem(path_)), parser);
    SessionInfo& session = transcript().session();
    session.id = record["agentId"].text();
    session.parent = meta["parentAgentId"].or_else(record["sessionId"]).text();
    session.is_subagent = true;
    session.agent_type = record["agentName"].text();
    transcript().set_title(meta["description"].text());
    model_ = meta["model"].or_else(meta["persistedCliFlags"]["model"]).text();
  }

  void read_user(json::Value record) {
    if (!is_from_person(record)) {
      add({.text = typed_text(record)});
    } else if (!std::exchange(expands_command_, false)) {
      add({.kind = EventKind::prompt, .text = typed_text(record)});
    }
  }

  void read_assistant(json::Value record) {
    expands_command_ = false;
    if (record["model"].is_text()) model_ = record["model"].text();
    transcript().check_counts(record["usageMetadata"]);
    if (const Tokens tokens = tokens_in(record["usageMetadata"]); tokens.total() > 0)
      transcript().add_model_call(record_, model_, tokens);
    for (const json::Value part : record["message"]["parts"].items()) {
      const json::Value call = part["functionCall"];
      if (!call.exists()) {
        add({.kind = part["thought"].is_true() ? EventKind::reasoning : EventKind::reply,
             .text = text_of(part["text"])});
        continue;
      }
      add(tool_call(tools, call["name"].text(), call["id"].text(), call["args"]));
      if (kind_of(tools, call["name"].text()) == ToolKind::todo)
        add({.kind = EventKind::todo, .text = todo_list(call["args"]["todos"], "content")});
    }
  }

  // The many other subtypes are the host's bookkeeping.
  void read_system(std::string_view subtype, json::Value payload) {
    if (subtype == "chat_compression") {
      // The summary comes first. The rest repeats messages and files.
      add({.kind = EventKind::compaction,
           .text = text_of(payload["compressedHistory"].first_item()["parts"])});
    } else if (subtype == "custom_title") {
      transcript().set_title(payload["customTitle"].text());
    } else if (subtype == "slash_command" && payload["phase"].text() == "invocation") {
      expands_command_ = payload["sentToModel"].is_true();
      add({.kind = expands_command_ ? EventKind::prompt : EventKind::notice,
           .text = text_of(payload["rawCommand"])});
    } else if (subtype == "rewind") {
      add({.text = "The conversation was rewound"});
    } else if (payload["uiEvent"]["event.name"].text() == "qwen-code.api_error") {
      const json::Value error = payload["uiEvent"];
      add({.text = text_of(error["error_message"].or_else(error["error"])), .failed = true});
    }
  }

  void add(Event&& event) {
    transcript().add(hash_number(in_record_++, record_), std::move(event));
  }

  std::string path_;
  Time created_;
  Hash record_ = 0;
  std::int64_t in_record_ = 0;
  std::string model_;
  bool expands_command_ = false;  // The next message is the text of a command that is stored.
};

// Sessions from before a move stay where they were, so every place counts.
std::vector<std::string> log_folders(const Environment& environment) {
  const std::string own = environment.folder("QWEN_HOME", ".qwen");
  std::vector<std::string> folders = folders_in(own, {"projects"});
  json::Parser parser;
  const json::Value chosen =
      own.empty()
          ? json::Value()
          : parser.parse(without_comments(read_side_file(own + "/settings.json"))).root["advanced"];
  for (const std::string_view moved :
       {environment.get("QWEN_RUNTIME_DIR"), chosen["runtimeOutputDir"].text()}) {
    const std::string folder = environment.expand_home(moved) + "/projects";
    if (!moved.empty() && folder.starts_with('/') &&
        std::ranges::find(folders, folder) == folders.end())
      folders.push_back(folder);
  }
  return folders;
}

// Names such as ID.ledger.jsonl hold other things.
bool is_log_name(std::string_view name) {
  return name.ends_with(".jsonl") && (name.starts_with("agent-") || !contains(log_stem(name), "."));
}

bool is_typical(json::Value record) {
  return record["sessionId"].is_text() &&
         (record["message"]["parts"].is_array() || record["systemPayload"].is_object());
}

std::unique_ptr<Reader> open_log(const std::string& path, const Cursor& cursor) {
  File file = File::open_to_read(path);
  auto records = std::make_unique<Records>(path, file.created());
  return read_jsonl(std::move(file), cursor, std::move(records));
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Qwen Code",
      .tools = tools,
      .hooks = &hooks,
      .settings = &settings,
      .folders = log_folders,
      .is_log_name = is_log_name,
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open = open_log,
      .resume_command = "qwen --resume",
      .may_hold_logs =
          [](std::string_view name, int depth) {
            return depth != 2 || is_one_of(name, {"chats", "subagents"});
          },
      .session_variable = "QWEN_CODE_SESSION_ID",
  };
}

}  // namespace annals::hosts::qwen
