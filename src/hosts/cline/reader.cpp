// Cline: a document of messages, from its command line or from its editor extension. The extension
// puts tool results and what the person typed in the text of "user" messages.
#include <fmt/format.h>

#include "base/text.hpp"
#include "hosts/cline/host.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"

namespace annals::hosts::cline {
namespace {

constexpr std::string_view host_name = "cline";
constexpr std::string_view extension_log = "api_conversation_history.json";
constexpr std::string_view log_suffix = ".messages.json";

bool is_from_extension(std::string_view path) { return file_name(path) == extension_log; }

// The extension's usage, or the command line's description of the session.
std::string side_file_of(std::string_view path) {
  const std::string_view folder = parent_folder(path);
  return fmt::format("{}/{}.json", folder,
                     is_from_extension(path) ? "ui_messages" : file_name(folder));
}

std::string_view id_in_path(std::string_view path) {
  const std::string_view name = file_name(path);
  return name.ends_with(log_suffix) ? name.substr(0, name.size() - log_suffix.size())
                                    : file_name(parent_folder(path));
}

std::string_view typed_in(std::string_view text) {
  for (const std::string tag : {"task", "user_message", "feedback", "answer", "user_input"}) {
    const std::string_view element = between(text, "<" + tag, "</" + tag + ">");
    if (starts_with_one_of(element, {">", " "})) return trim(element.substr(element.find('>') + 1));
  }
  return {};
}

// A tool's output is text, or a list with an outcome for each command or file.
Event result_of(std::string_view call_id, json::Value content, bool failed) {
  Event result{.kind = EventKind::tool_result,
               .text = text_of(content),
               .call_id = std::string(call_id),
               .failed = failed};
  for (const json::Value outcome : content.items()) {
    append_line(result.text, text_of(outcome["result"]));
    append_line(result.text, outcome["error"].text());
    result.failed = result.failed || outcome["success"].is_false();
  }
  return result;
}

void read_exit_code(Event& result) {
  for (const std::string_view line : split(result.text, '\n')) {
    for (const char* start : {"Command failed with exit code ", "Command exited with code ",
                              "[Command exited with code "}) {
      if (const auto code = number_after(start, line)) set_exit_code(result, code);
    }
  }
}

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path)
      : RecordParser(host_name, id_in_path(path)), path_(path) {}

  void read(json::Value document) override {
    json::Parser parser;
    const json::Value side = parse_side_file(side_file_of(path_), parser);
    describe_session(side);
    has_usage_beside_ = side.is_array();
    std::int64_t place = 0;
    for (const json::Value message : document["messages"].or_else(document).items()) {
      const Hash session = hash_text(transcript().session_id());
      const json::Value id = message["id"];
      read_message(id.is_text() ? hash_text(id.text(), session) : hash_number(++place, session),
                   message);
    }
    for (const json::Value shown : side.items()) {
      if (shown["say"].text() == "api_req_started") read_request(shown);
    }
  }

  void remember(const CursorState& /*state*/) override {}

 private:
  // Subagents' logs lie in their parent's folder.
  void describe_session(json::Value manifest) {
    SessionInfo& session = transcript().session();
    const std::string folder = valid_utf8(file_name(parent_folder(path_)));
    session.is_subagent =
        transcript().session_id() != folder &&
        stamp_of_file(fmt::format("{}/{}{}", parent_folder(path_), folder, log_suffix));
    if (session.is_subagent) {
      session.parent = folder;
      session.id += "-" + folder;
    }
    session.cwd = manifest["cwd"].or_else(manifest["workspace_root"]).text();
    // The extension names a task by its start.
    const Time named = parse_integer(folder).value_or(0);
    session.created =
        named > 1'000'000'000'000 && named < now() ? named : time_of(manifest["started_at"]);
    transcript().set_time(session.created != 0 ? session.created
                                               : File::open_to_read(path_).created());
  }

  void read_message(Hash identity, json::Value message) {
    const bool is_user = message["role"].text() == "user";
    transcript().set_time(time_of(message["ts"]));
    if (message["modelInfo"].is_object()) {
      model_ = message["modelInfo"]["id"].or_else(message["modelInfo"]["modelId"]).text();
    }
    if (!is_user) answered_by_.push_back(model_);
    const json::Value usage = message["metrics"];
    add_usage(identity,
              without_cached_input(
                  {token_count(usage["inputTokens"]), token_count(usage["outputTokens"]),
                   token_count(usage["cacheReadTokens"]), token_count(usage["cacheWriteTokens"])}),
              has_usage_beside_ ? json::Value() : usage);
    if (message["content"].is_text()) read_text(identity, message["content"].text(), is_user);
    for (const json::Value block : message["content"].items())
      read_block(++identity, block, is_user);
    awaits_output_ = false;
  }

  void read_block(Hash identity, json::Value block, bool is_user) {
    const std::string_view type = block["type"].text();
    if (type == "text") {
      read_text(identity, block["text"].text(), is_user);
    } else if (type == "thinking") {
      transcript().add(identity, EventKind::reasoning, text_of(block["thinking"]));
    } else if (type == "tool_use") {
      const std::string_view id = block["id"].text();
      if (kind_of(tools, block["name"].text()) == ToolKind::shell)
        shell_calls_.put(hash_text(id), 1);
      transcript().add(identity, tool_call(tools, block["name"].text(), id, block["input"]));
    } else if (type == "tool_result") {
      add_result(identity, result_of(block["tool_use_id"].text(), block["content"],
                                     block["is_error"].is_true()));
    } else if (!is_one_of(type, {"image", "file", "redacted_thinking"})) {
      transcript().count_unknown("block", type);
    }
  }

  void read_text(Hash identity, std::string_view text, bool is_user) {
    if (!is_user) {
      transcript().add(identity, EventKind::reply, std::string(text));
      return;
    }
    transcript().set_cwd(between(text, "# Current Working Directory (", ") Files"));
    if (text.starts_with("<environment_details>")) return;
    if (text.starts_with('[') && contains(split(text, '\n').front(), "] Result:")) {
      read_written_result(identity, text);
    } else if (std::exchange(awaits_output_, false)) {
      add_result(identity,
                 {.kind = EventKind::tool_result, .text = std::string(text), .call_id = call_id_});
    } else if (const std::string_view typed = typed_in(text); !typed.empty()) {
      transcript().add(identity, EventKind::prompt, std::string(typed));
    } else {
      transcript().add(identity, is_from_extension(path_) ? EventKind::notice : EventKind::prompt,
                       std::string(text));
    }
  }

  // "[execute_command for 'make'] Result:", with the output after it or in the next block. The
  // call itself was only markup in the reply.
  void read_written_result(Hash identity, std::string_view text) {
    const std::string_view title = between(text, "[", "] Result:");
    const std::string_view tool = title.substr(0, title.find(' '));
    const std::string subject(between(text, " for '", "'] Result:"));
    call_id_ = fmt::format("{:x}", identity);
    Event call{.kind = EventKind::tool_call,
               .text = subject,
               .call_id = call_id_,
               .tool = std::string(tool)};
    call.tool_kind = kind_of(tools, tool);
    if (call.tool_kind == ToolKind::shell) {
      call.command = subject;
      shell_calls_.put(hash_text(call_id_), 1);
    }
    if (call.tool_kind == ToolKind::read) call.files_read = {subject};
    if (call.tool_kind == ToolKind::write || call.tool_kind == ToolKind::edit)
      call.files_edited = {subject};
    transcript().add(identity, std::move(call));
    const std::string_view output = trim(text.substr(text.find("] Result:") + 9));
    awaits_output_ = output.empty();
    if (awaits_output_) return;
    add_result(identity,
               {.kind = EventKind::tool_result, .text = std::string(output), .call_id = call_id_});
  }

  void add_result(Hash identity, Event&& result) {
    if (shell_calls_.take(hash_text(result.call_id))) read_exit_code(result);
    // A person's answer to a question, or to a finished task, comes as the tool's result.
    const bool may_hold_answer =
        is_from_extension(path_) && contains(result.text.substr(0, 400), ">\n");
    const std::string typed(may_hold_answer ? typed_in(result.text) : "");
    transcript().add(identity, std::move(result));
    transcript().add(identity, EventKind::prompt, typed);
  }

  void read_request(json::Value shown) {
    json::Parser parser;
    const json::Value usage = parser.parse(shown["text"].text()).root;
    transcript().set_time(time_of(shown["ts"]));
    if (requests_ < answered_by_.size()) model_ = answered_by_[requests_++];
    if (shown["modelInfo"]["modelId"].is_text()) model_ = shown["modelInfo"]["modelId"].text();
    add_usage(hash_text(shown["ts"].to_json(), hash_text(transcript().session_id())),
              {token_count(usage["tokensIn"]), token_count(usage["tokensOut"]),
               token_count(usage["cacheReads"]), token_count(usage["cacheWrites"])},
              usage);
  }

  void add_usage(Hash identity, const Tokens& tokens, json::Value usage) {
    if (!usage.exists() || tokens.total() == 0) return;
    transcript().add_model_call(identity, model_, tokens, usage["cost"].number().value_or(0));
  }

  std::string path_;
  std::string model_;
  std::vector<std::string> answered_by_;  // The model of each answer.
  std::size_t requests_ = 0;
  RecentKeys shell_calls_;
  std::string call_id_;  // Of the latest call that was only markup.
  bool awaits_output_ = false;
  bool has_usage_beside_ = false;
};

bool is_typical(json::Value document) {
  const json::Value first = document["messages"].or_else(document).first_item();
  return first["role"].is_text() && first["content"].exists();
}

bool is_log_name(std::string_view name) {
  return name == extension_log || name.ends_with(log_suffix);
}

std::vector<std::string> folders(const Environment& environment) {
  const auto set = [&](const char* name) { return !environment.get(name).empty(); };
  std::string data = set("CLINE_DIR") ? environment.folder("CLINE_DIR", "") + "/data"
                                      : environment.folder("CLINE_DIR", ".cline/data");
  if (set("CLINE_DATA_DIR")) data = environment.folder("CLINE_DATA_DIR", "");
  std::vector<std::string> all = folders_in(data, {"sessions", "tasks"});
  if (set("CLINE_SESSION_DATA_DIR"))
    all.push_back(environment.folder("CLINE_SESSION_DATA_DIR", ""));
#ifdef __APPLE__
  const std::string settings = environment.folder("VSCODE_APPDATA", "Library/Application Support");
#else
  const std::string settings = environment.folder("XDG_CONFIG_HOME", ".config");
#endif
  if (!settings.empty())
    all.push_back(settings + "/Code/User/globalStorage/saoudrizwan.claude-dev/tasks");
  return all;
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Cline",
      .version = 1,
      .tools = tools,
      .settings = &settings,
      .folders = folders,
      .is_log_name = is_log_name,
      .recognises =
          [](const std::string& path) {
            return is_log_name(file_name(path)) && is_typical_document(path, is_typical);
          },
      .open =
          [](const std::string& path, const Cursor& /*cursor*/) {
            return read_document(File::open_to_read(path),
                                 std::make_unique<Records>(real_path(path)));
          },
      .may_hold_logs = [](std::string_view /*name*/, int depth) { return depth == 1; },
      .stamp_of_all =
          [](const std::string& path, FileStamp own) {
            return combined(own, stamp_of_file(side_file_of(path)).value_or(FileStamp{}));
          },
  };
}

}  // namespace annals::hosts::cline
