// Roo Code, a fork of Cline's extension: a folder for each task, whose documents are written anew
// at each change. A summary is inserted among the messages, so these are known by their times.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "hosts/cline/conversation.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"
#include "hosts/common/editors.hpp"
#include "hosts/roo/host.hpp"

namespace annals::hosts::roo {
namespace {

constexpr std::string_view host_name = "roo";
constexpr std::string_view log_name = "api_conversation_history.json";
constexpr std::string_view extension = "rooveterinaryinc.roo-cline";

std::string beside(std::string_view log, const char* name) {
  return fmt::format("{}/{}.json", parent_folder(log), name);
}

class Task final : public RecordParser, cline::Conversation::Dialect {
 public:
  explicit Task(const std::string& path)
      : RecordParser(host_name, file_name(parent_folder(path))),
        path_(path),
        conversation_(transcript(), tools, *this, /*is_from_extension=*/true) {}

  void read(json::Value messages) override {
    json::Parser parser;
    describe(parse_side_file(beside(path_, "history_item"), parser), messages.first_item());
    const Hash session = hash_text(transcript().session_id());
    std::map<Time, std::uint64_t> repeats;
    for (const json::Value message : messages.items()) {
      const Time time = time_of(message["ts"]);
      transcript().set_time(time);
      const Hash moment = hash_number(time, session);
      if (message["isSummary"].is_true() || message["isTruncationMarker"].is_true()) {
        transcript().add(moment, EventKind::compaction, text_of(message["content"]));
        continue;
      }
      const std::string text = text_of(message["content"]);
      if (const auto model = between(text, "<model>", "</model>"); !model.empty())
        models_[time] = model;
      conversation_.read_message(hash_number(repeats[time]++, moment), message);
    }
    for (const json::Value shown : parse_side_file(beside(path_, "ui_messages"), parser).items())
      read_shown(hash_number(time_of(shown["ts"]), session), shown);
  }

  void remember(const CursorState& /*state*/) override {}

 private:
  void describe(json::Value item, json::Value first_message) {
    SessionInfo& session = transcript().session();
    session.cwd = item["workspace"].text();
    session.parent = item["parentTaskId"].text();
    session.is_subagent = !session.parent.empty();
    session.created = time_of(first_message["ts"]);
    transcript().set_time(session.created != 0 ? session.created
                                               : File::open_to_read(path_).created());
    for (const json::Value child : item["childIds"].items()) children_.emplace_back(child.text());
  }

  void read_shown(Hash identity, json::Value shown) {
    const Time time = time_of(shown["ts"]);
    transcript().set_time(time);
    if (shown["ask"].text() == "api_req_failed")
      transcript().add_error(identity, text_of(shown["text"]));
    if (const double cost = shown["contextCondense"]["cost"].number().value_or(0); cost > 0)
      transcript().add_model_call(identity, model_at(time), {}, cost);
    if (shown["say"].text() != "api_req_started") return;
    json::Parser parser;
    const json::Value usage = parser.parse(shown["text"].text()).root;
    Tokens tokens{.input = token_count(usage["tokensIn"]),
                  .output = token_count(usage["tokensOut"]),
                  .cache_read = token_count(usage["cacheReads"]),
                  .cache_write = token_count(usage["cacheWrites"])};
    // Older releases leave cached tokens out of the input for some providers, and do not say so.
    if (tokens.input >= tokens.cache_read + tokens.cache_write)
      tokens = without_cached_input(tokens);
    if (tokens.total() > 0)
      transcript().add_model_call(identity, model_at(time), tokens,
                                  usage["cost"].number().value_or(0));
  }

  // A request is shown just before its message is saved.
  [[nodiscard]] std::string_view model_at(Time time) const {
    if (models_.empty()) return {};
    const auto next = models_.lower_bound(time);
    return next != models_.end() ? next->second : models_.rbegin()->second;
  }

  // A block of apply_diff begins with ":start_line:N" and a row of dashes.
  void complete_call(Event& call, json::Value /*arguments*/) override {
    constexpr std::string_view rule = "-------\n";
    for (FileEdit& edit : call.edits) {
      const std::string_view before = edit.before.in(call.ranged_text());
      if (starts_with_one_of(before, {":start_line:", rule}) && contains(before, rule))
        edit.before.begin += before.find(rule) + rule.size();
    }
  }

  void complete_result(Event& result, ToolKind kind) override {
    result.failed =
        result.failed ||
        starts_with_one_of(result.text, {R"({"status":"error")", R"({"status":"denied")",
                                         "The tool execution failed", "The user denied"});
    if (kind == ToolKind::subagent && !result.failed && next_child_ < children_.size())
      result.subagent = children_[next_child_++];
    if (kind != ToolKind::shell) return;
    const std::string_view head =
        std::string_view(result.text).substr(0, result.text.find("\nOutput:"));
    if (const std::size_t at = head.find("Exit code: "); at != std::string_view::npos)
      set_exit_code(result, number_after("Exit code: ", head.substr(at)));
    result.failed = result.failed || contains(head, "Process terminated by signal") ||
                    head.starts_with("The command was terminated after exceeding");
  }

  std::string path_;
  cline::Conversation conversation_;
  std::map<Time, std::string> models_;  // Named in the editor's context, by its message's time.
  std::vector<std::string> children_;
  std::size_t next_child_ = 0;
};

std::vector<std::string> folders(const Environment& environment) {
  std::vector<std::string> all;
  for (const std::string& user : editor_user_folders(environment)) {
    all.push_back(fmt::format("{}/globalStorage/{}/tasks", user, extension));
  }
  // Of its command line.
  if (const std::string_view home = environment.get("HOME"); !home.empty())
    all.push_back(fmt::format("{}/.vscode-mock/global-storage/tasks", home));
  return all;
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Roo Code",
      .version = 1,
      .tools = tools,
      .settings = &settings,
      .folders = folders,
      .is_log_name = [](std::string_view name) { return name == log_name; },
      // Only its place, or a file beside it, tells it from Cline's.
      .recognises =
          [](const std::string& path) {
            return file_name(path) == log_name &&
                   (contains(path, extension) || exists(beside(path, "history_item")));
          },
      .open =
          [](const std::string& path, const Cursor& /*cursor*/) {
            return read_document(File::open_to_read(path), std::make_unique<Task>(real_path(path)));
          },
      .may_hold_logs = [](std::string_view /*name*/, int depth) { return depth == 1; },
      .stamp_of_all =
          [](const std::string& path, FileStamp own) {
            for (const char* name : {"ui_messages", "history_item"})
              own = combined(own, stamp_of_file(beside(path, name)).value_or(FileStamp{}));
            return own;
          },
  };
}

}  // namespace annals::hosts::roo
