// Antigravity's transcripts: ROOT/brain/ID/.system_generated/logs/transcript_full.jsonl, and an
// abridged one beside it. Events are revisable, so that the full one replaces the other's.
#include <fmt/core.h>

#include <cstdlib>

#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/antigravity/calls.hpp"
#include "hosts/antigravity/host.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/document.hpp"

namespace annals::hosts::antigravity {
namespace {

constexpr std::string_view host_name = "antigravity";
constexpr std::string_view full_log = "transcript_full.jsonl";
constexpr std::string_view abridged_log = "transcript.jsonl";

// Empty for a log that was taken out of its folders.
std::string_view conversation_folder(std::string_view path) {
  const std::string_view generated = parent_folder(parent_folder(path));
  return file_name(generated) == ".system_generated" ? parent_folder(generated) : "";
}

// The list of prompts has the folder, but names the conversation only from its second prompt.
std::string workspace_in_history(std::string_view conversation, std::string_view prompt,
                                 Time time) {
  constexpr Time same_moment_ms = minute_ms;
  if (conversation.empty()) return {};
  const std::string history =
      read_side_file(fmt::format("{}/history.jsonl", parent_folder(parent_folder(conversation))));
  json::Parser parser;
  for (const std::string_view line : split(history, '\n')) {
    const json::Value entry = parser.parse(line).root;
    if (entry["conversationId"].text() == file_name(conversation) ||
        (trim(entry["display"].text()) == prompt &&
         std::abs(time_of(entry["timestamp"]) - time) < same_moment_ms))
      return text_of(entry["workspace"]);
  }
  return {};
}

std::vector<std::string> subagents_in(std::string_view text) {
  constexpr std::string_view member = "\"conversationId\":";
  std::vector<std::string> ids;
  for (std::size_t at = text.find(member); at != std::string_view::npos; at = text.find(member)) {
    text.remove_prefix(at + member.size());
    if (const std::string_view id = between(text, "\"", "\""); !id.empty()) ids.emplace_back(id);
  }
  return ids;
}

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path)
      : RecordParser(host_name, log_stem(path)), path_(path) {}

  void read(json::Value step) override {
    locate(step);
    const std::string_view type = step["type"].text();
    const std::string_view content = step["content"].text();
    if (type == "USER_INPUT") {
      read_input(step);
    } else if (type == "PLANNER_RESPONSE") {
      read_response(step);
    } else if (type == "CHECKPOINT") {
      read_checkpoint(content);
    } else if (type == "ERROR_MESSAGE") {
      add({.text = text_of(step["content"].or_else(step["error"])), .failed = true});
    } else if (type == "SYSTEM_MESSAGE") {
      add({.text = std::string(between(content, "<SYSTEM_MESSAGE>\n", "\n</SYSTEM_MESSAGE>"))});
    } else if (step["source"].text() == "MODEL") {
      read_result(step);
    } else if (!is_one_of(type, {"CONVERSATION_HISTORY", "EPHEMERAL_MESSAGE"})) {
      transcript().count_unknown(type);
    }
    previous_line_ = transcript().line();
  }

  void remember(const CursorState& state) override {
    state.keep("calling_step", calling_step_);
    state.keep("calls", calls_);
    state.keep("results", results_);
  }

 private:
  void locate(json::Value step) {
    time_ = time_of(step["created_at"]);
    SessionInfo& session = transcript().session();
    if (session.id.empty()) {
      session.id = file_name(conversation_folder(path_));
      if (session.id.empty()) session.id = fmt::format("transcript-{}", time_);
      session.created = time_;
    }
    transcript().set_time(time_);
    step_ = step["step_index"].integer().value_or(transcript().line());
    // A rewind uses indexes again.
    identity_ = hash_number(time_, hash_number(step_, hash_text(session.id)));
  }

  void read_input(json::Value step) {
    constexpr std::string_view open = "<USER_REQUEST>";
    std::string_view text = step["content"].text();
    if (text.starts_with(open))
      text = text.substr(0, text.rfind("</USER_REQUEST>")).substr(open.size());
    text = trim(text);
    if (transcript().session().cwd.empty())
      transcript().set_cwd(workspace_in_history(conversation_folder(path_), text, time_));
    const bool is_prompt = step["source"].text() == "USER_EXPLICIT";
    add({.kind = is_prompt ? EventKind::prompt : EventKind::notice, .text = std::string(text)});
  }

  void read_response(json::Value step) {
    add({.kind = EventKind::reasoning, .text = text_of(step["thinking"])});
    add({.kind = EventKind::reply, .text = text_of(step["content"])});
    calling_step_ = step_;
    results_ = 0;
    std::int64_t place = 0;
    for (const json::Value item : step["tool_calls"].items()) {
      Event call = call_of(item, call_id(place), file_name(path_) == abridged_log);
      if (const std::string_view cwd = ArgumentView(call)["Cwd"].text();
          transcript().session().cwd.empty() && cwd.starts_with('/'))
        transcript().set_cwd(cwd);
      transcript().add_revisable(hash_number(place++, identity_), std::move(call));
    }
    calls_ = place;
  }

  // Calls have no ids. Their results follow in the same order.
  [[nodiscard]] std::string call_id(std::int64_t place) const {
    return fmt::format("step-{}-{}", calling_step_, place);
  }

  void read_result(json::Value step) {
    // A damaged line since the last step was most likely the result before this one.
    const auto skipped =
        std::ranges::count_if(transcript().problems(), [this](const Problem& problem) {
          return problem.skipped && problem.line > previous_line_;
        });
    if (results_ + skipped < calls_) results_ += skipped;
    Event result = result_of(step, call_id(results_++));
    std::vector<std::string> subagents;
    if (step["type"].text() == "INVOKE_SUBAGENT") subagents = subagents_in(result.text);
    result.runs_on = !subagents.empty();
    if (result.runs_on) result.subagent = subagents.front();
    add(std::move(result));
    for (const std::string& id : subagents) claim_subagent(id);
  }

  // A subagent's own log does not say that it is one.
  void claim_subagent(const std::string& id) {
    const SessionInfo& session = transcript().session();
    SessionInfo own{.host = session.host, .id = session.id, .cwd = session.cwd};
    transcript().switch_to({.host = own.host,
                            .id = id,
                            .cwd = own.cwd,
                            .parent = own.id,
                            .is_subagent = true,
                            .created = time_});
    transcript().switch_to(std::move(own));
  }

  // A checkpoint follows the first turn of even a tiny session, and may give its title.
  void read_checkpoint(std::string_view content) {
    constexpr std::int64_t too_few_steps_to_compact = 10;
    if (content.starts_with("{{ CHECKPOINT 0 }}") || step_ < too_few_steps_to_compact) {
      transcript().set_title(between(content, "# USER Objective:\n", "\n"));
    } else {
      add({.kind = EventKind::compaction, .text = std::string(content)});
    }
  }

  void add(Event&& event) { transcript().add_revisable(identity_, std::move(event)); }

  std::string path_;
  Time time_ = 0;
  std::int64_t step_ = 0;
  Hash identity_ = 0;
  std::int64_t calling_step_ = 0;
  std::int64_t results_ = 0;  // Of its calls, so far.
  std::int64_t calls_ = 0;
  std::int64_t previous_line_ = 0;
};

bool is_typical(json::Value step) {
  return step["step_index"].integer().has_value() && step["source"].is_text() &&
         is_one_of(step["type"].text(), {"USER_INPUT", "PLANNER_RESPONSE"});
}

bool may_hold_logs(std::string_view name, int depth) {
  return depth == 1 || (depth == 2 && name == ".system_generated") ||
         (depth == 3 && name == "logs");
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Antigravity",
      .tools = tools,
      .settings = &settings,
      .folders =
          [](const Environment& environment) {
            return folders_in(
                environment.folder({}, ".gemini"),
                {"antigravity/brain", "antigravity-cli/brain", "antigravity-ide/brain"});
          },
      .is_log_name = [](std::string_view name) { return name == full_log || name == abridged_log; },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_jsonl(File::open_to_read(path), cursor, std::make_unique<Records>(path));
          },
      .resume_command = "agy --conversation",
      .edition_of =
          [](std::string_view name) {
            return Edition{.log = abridged_log, .rank = name == full_log ? 1 : 0};
          },
      .may_hold_logs = may_hold_logs,
  };
}

}  // namespace annals::hosts::antigravity
