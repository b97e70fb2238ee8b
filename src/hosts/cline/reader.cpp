// Cline: a document of messages, from its command line or from its editor extension.
#include <fmt/format.h>

#include <set>
#include <tuple>

#include "base/text.hpp"
#include "hosts/cline/calls.hpp"
#include "hosts/cline/conversation.hpp"
#include "hosts/cline/host.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"
#include "hosts/common/editors.hpp"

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

std::string source_of(json::Value manifest) {
  const json::Value metadata = manifest["metadata"];
  return std::string(
      metadata["fork"]["forkedFromSessionId"].or_else(metadata["restoredFromSessionId"]).text());
}

// The session that a chain of forks and restores began with, as far as their folders remain.
std::string first_ancestor(std::string_view sessions_folder, std::string ancestor) {
  json::Parser parser;
  for (int left = max_generations; left > 0 && !contains(ancestor, "/"); --left) {
    std::string source = source_of(
        parse_side_file(fmt::format("{0}/{1}/{1}.json", sessions_folder, ancestor), parser));
    if (source.empty()) break;
    ancestor = std::move(source);
  }
  return ancestor;
}

// A restore splits a message at its results, and adds to the id of each piece.
std::string_view first_id_of(json::Value message) {
  const std::string_view id = message["id"].text();
  return id.substr(0, std::min(id.find("_tool_"), id.find("_part_")));
}

// A task of the old extension is resumed as a session that begins with a copy of it, and with its
// totals. The task's own folder has both in full.
std::int64_t messages_from_task(json::Value messages) {
  std::int64_t count = 0;
  for (const json::Value message : messages.items()) {
    ++count;
    if (message["role"].text() == "user" &&
        text_of(message["content"]).starts_with("Warning: this is a legacy conversation"))
      return count;
  }
  return 0;
}

bool is_injected(json::Value message) {
  const json::Value metadata = message["metadata"];
  return (message["role"].text() == "user" && metadata["userRunSpan"].integer() == 0) ||
         is_one_of(metadata["displayRole"].text(), {"system", "status", "error"}) ||
         is_one_of(metadata["kind"].text(),
                   {"auto_compaction", "compaction_budget_emergency", "completion_reminder",
                    "loop_detection_notice", "manual_compaction", "mistake_stop_notice",
                    "recovery_notice"});
}

struct Subagent {
  Time start = 0;
  std::string session;
  std::string task;

  bool operator<(const Subagent& other) const {
    return std::tie(start, session, task) < std::tie(other.start, other.session, other.task);
  }
};

class Records final : public RecordParser, Conversation::Dialect {
 public:
  explicit Records(const std::string& path)
      : RecordParser(host_name, id_in_path(path)),
        path_(path),
        conversation_(transcript(), tools, *this, is_from_extension(path)) {}

  void read(json::Value document) override {
    json::Parser parser;
    const json::Value side = parse_side_file(side_file_of(path_), parser);
    describe_session(side);
    has_usage_beside_ = side.is_array();
    read_messages(document["messages"].or_else(document));
    for (const json::Value shown : side.items()) {
      if (is_one_of(shown["say"].text(), {"api_req_started", "subagent_usage", "deleted_api_reqs"}))
        read_request(shown);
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
    } else {
      session.parent = source_of(manifest);
      session.title = manifest["metadata"]["title"].text();
    }
    const bool is_fork = !session.is_subagent && !session.parent.empty();
    family_ = hash_text(
        is_fork ? first_ancestor(parent_folder(parent_folder(path_)), session.parent) : session.id);
    session.cwd = manifest["cwd"].or_else(manifest["workspace_root"]).text();
    // A folder is named by its session's start. A fork's manifest may keep the start of its source.
    const Time named = parse_integer(is_fork ? split(folder, '_').front() : folder).value_or(0);
    const bool is_time = named > 1'000'000'000'000 && named < now();  // From September 2001.
    session.created = is_time ? named : time_of(manifest["started_at"]);
    transcript().set_time(session.created != 0 ? session.created
                                               : File::open_to_read(path_).created());
  }

  void read_messages(json::Value messages) {
    std::int64_t copies = is_from_extension(path_) ? 0 : messages_from_task(messages);
    // Messages without ids are known by their places, which must not be the task's own.
    std::int64_t place = copies > 0 ? std::int64_t{1} << 32 : 0;
    std::string_view previous_id;
    Hash last_block = 0;
    for (const json::Value message : messages.items()) {
      if (copies-- > 0) continue;
      const std::string_view id = first_id_of(message);
      const Hash identity =
          message["id"].is_text() ? hash_text(id, family_) : hash_number(++place, family_);
      const bool is_piece = id == std::exchange(previous_id, id) && !id.empty();
      transcript().set_time(time_of(message["ts"]));
      read_usage(identity, message);
      if (is_one_of(message["metadata"]["kind"].text(), {"compaction", "compaction_summary"})) {
        transcript().add(identity, EventKind::compaction, text_of(message["content"]));
      } else {
        last_block = conversation_.read_message(is_piece ? last_block : identity, message,
                                                is_injected(message));
      }
    }
  }

  void read_usage(Hash identity, json::Value message) {
    if (message["modelInfo"].is_object()) {
      model_ = message["modelInfo"]["id"].or_else(message["modelInfo"]["modelId"]).text();
    }
    if (message["role"].text() != "user") answered_by_.push_back(model_);
    if (has_usage_beside_) return;
    const json::Value usage = message["metrics"];
    transcript().check_counts(usage);
    add_usage(identity,
              without_cached_input({.input = token_count(usage["inputTokens"]),
                                    .output = token_count(usage["outputTokens"]),
                                    .cache_read = token_count(usage["cacheReadTokens"]),
                                    .cache_write = token_count(usage["cacheWriteTokens"])}),
              usage);
  }

  // One request, or the sum of a batch of subagents or of the requests that a restore removed.
  void read_request(json::Value shown) {
    json::Parser parser;
    const json::Value usage = parser.parse(shown["text"].text()).root;
    const bool is_sum = shown["say"].text() != "api_req_started";
    transcript().set_time(time_of(shown["ts"]));
    transcript().set_summing(is_sum);
    if (!is_sum && requests_ < answered_by_.size()) model_ = answered_by_[requests_++];
    if (shown["modelInfo"]["modelId"].is_text()) model_ = shown["modelInfo"]["modelId"].text();
    add_usage(hash_text(shown["ts"].to_json(), family_) + (is_sum ? 1 : 0),
              {.input = token_count(usage["tokensIn"]),
               .output = token_count(usage["tokensOut"]),
               .cache_read = token_count(usage["cacheReads"]),
               .cache_write = token_count(usage["cacheWrites"])},
              usage);
  }

  void add_usage(Hash identity, const Tokens& tokens, json::Value usage) {
    if (tokens.total() == 0) return;
    transcript().add_model_call(identity, model_, tokens, usage["cost"].number().value_or(0));
  }

  void complete_call(Event& call, json::Value arguments) override {
    read_any_shape(arguments, call);
    if (call.tool_kind == ToolKind::subagent)
      call.subagent = subagent_given(arguments["task"].text());
  }

  void complete_result(Event& result, ToolKind kind) override { read_outcome(kind, result); }

  // A call does not name its subagent, whose log begins with the call's task.
  std::string subagent_given(std::string_view task) {
    const std::string folder(parent_folder(path_));
    if (!std::exchange(has_listed_subagents_, true)) {
      json::Parser parser;
      list_folder(folder, [&](const FolderEntry& entry) {
        if (!entry.name.ends_with(log_suffix) || id_in_path(entry.name) == file_name(folder))
          return;
        const json::Value first =
            parse_side_file(fmt::format("{}/{}", folder, entry.name), parser)["messages"]
                .first_item();
        const std::string id = fmt::format("{}-{}", id_in_path(entry.name), file_name(folder));
        subagents_.insert({.start = time_of(first["ts"]),
                           .session = valid_utf8(id),
                           .task = text_of(first["content"])});
      });
    }
    const auto found = std::ranges::find(subagents_, task, &Subagent::task);
    return found != subagents_.end() ? subagents_.extract(found).value().session : "";
  }

  std::string path_;
  Conversation conversation_;
  Hash family_ = 0;  // Shared with the forks, which copy messages with their ids.
  std::string model_;
  std::vector<std::string> answered_by_;  // The model of each answer.
  std::size_t requests_ = 0;
  bool has_usage_beside_ = false;
  bool has_listed_subagents_ = false;
  std::set<Subagent> subagents_;  // Those that no call has claimed yet, the earliest first.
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
  for (const std::string& user : editor_user_folders(environment))
    all.push_back(user + "/globalStorage/saoudrizwan.claude-dev/tasks");
  return all;
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Cline",
      .version = 2,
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
