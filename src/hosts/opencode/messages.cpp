#include "hosts/opencode/messages.hpp"

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/opencode/host.hpp"

namespace annals::hosts::opencode {
namespace {

Tokens tokens_in(json::Value usage) {
  return {.input = token_count(usage["input"]),
          .output = token_count(usage["output"]) + token_count(usage["reasoning"]),
          .cache_read = token_count(usage["cache"]["read"]),
          .cache_write = token_count(usage["cache"]["write"])};
}

std::string error_text(json::Value error) {
  return text_of(
      error["data"]["message"].or_else(error["message"]).or_else(error["name"]).or_else(error));
}

// A command that was killed has no exit code, and its call still counts as completed.
bool was_stopped(std::string_view output) {
  const std::size_t shell = output.rfind("<shell_metadata>");
  const std::size_t start =
      shell != std::string_view::npos ? shell : output.rfind("<bash_metadata>");
  if (start == std::string_view::npos) return false;
  const std::string_view remarks = output.substr(start);
  return contains(remarks, "exceeding timeout") || contains(remarks, "User aborted");
}

Event result_of(std::string_view tool, std::string_view call_id, json::Value state) {
  const json::Value metadata = state["metadata"].or_else(state["structured"]);
  Event result{.kind = EventKind::tool_result,
               .text = text_of(state["output"].or_else(state["content"])),
               .call_id = std::string(call_id),
               .failed = state["status"].text() == "error" || tool == "invalid"};
  append_line(result.text, error_text(state["error"]));
  if (is_one_of(tool, {"task", "subagent"})) {
    result.subagent = metadata["sessionId"].or_else(metadata["sessionID"]).text();
  }
  if (kind_of(tools, tool) == ToolKind::shell) {
    const auto stated = metadata["exit"].integer();
    set_exit_code(result,
                  stated ? stated : number_after("Command failed with exit code ", result.text));
    result.failed =
        result.failed || metadata["timeout"].is_true() || (!stated && was_stopped(result.text));
  }
  return result;
}

}  // namespace

Message::Message(Transcript& transcript, std::string_view session, std::string_view id,
                 json::Value data, Time time)
    : transcript_(&transcript),
      session_(hash_text(session)),
      identity_(identity_of(id)),
      data_(data) {
  transcript.set_time(time);
  transcript.set_time(time_of(data["time"]["created"]));
}

Hash Message::identity_of(std::string_view id) const { return hash_text(id, session_); }

void Message::add(Hash identity, EventKind kind, std::string text) {
  transcript_->add_revisable(identity, {.kind = kind, .text = std::move(text)});
}

void Message::read_part(std::string_view id, json::Value part) {
  const std::string_view type = part["type"].text();
  const Hash identity = hash_text(id, identity_);
  transcript_->set_time(time_of(part["time"]["start"]));
  if (type == "text") {
    read_text(identity, part);
  } else if (type == "reasoning") {
    add(identity, EventKind::reasoning, text_of(part["text"]));
  } else if (type == "tool") {
    read_tool(identity, part);
  } else if (type == "compaction") {
    // The answer to this message brings the summary.
    transcript_->add_unless_known(identity_, {.kind = EventKind::compaction});
  } else if (type == "subtask") {
    add(identity, EventKind::prompt, text_of(part["prompt"]));
  } else if (counts_unknown && !is_one_of(type, {"step-start", "step-finish", "patch", "snapshot",
                                                 "file", "agent", "retry"})) {
    transcript_->count_unknown("part", type);
  }
}

void Message::read_text(Hash identity, json::Value part) {
  if (part["synthetic"].is_true()) return;
  if (data_["role"].text() == "user") {
    add(identity, EventKind::prompt, text_of(part["text"]));
  } else if (data_["summary"].is_true() || data_["mode"].text() == "compaction") {
    append_line(summary_, part["text"].text());
  } else {
    add(identity, EventKind::reply, text_of(part["text"]));
  }
}

void Message::read_tool(Hash identity, json::Value part) {
  const json::Value state = part["state"];
  const json::Value time = state["time"].or_else(part["time"]);
  const std::string_view status = state["status"].text();
  const std::string_view tool = part["tool"].or_else(part["name"]).text();
  const std::string_view call_id = part["callID"].or_else(part["id"]).text();
  if (is_one_of(status, {"pending", "streaming"})) return;  // Its arguments are not there yet.
  const Time start = time_of(time["start"].or_else(time["ran"]).or_else(time["created"]));
  const Time end = time_of(time["end"].or_else(time["completed"]));
  transcript_->set_time(start);
  transcript_->add_revisable(identity, tool_call(tools, tool, call_id, state["input"]));
  if (tool == "todowrite")
    add(identity, EventKind::todo, todo_list(state["input"]["todos"], "content"));
  if (status == "running") return;
  Event result = result_of(tool, call_id, state);
  if (start != 0 && end >= start) result.duration_ms = end - start;
  transcript_->set_time(end);
  transcript_->add_revisable(identity, std::move(result));
}

void Message::finish() {
  transcript_->set_time(time_of(data_["time"]["completed"]));
  if (!summary_.empty()) {
    add(identity_of(data_["parentID"].text()), EventKind::compaction, std::move(summary_));
  }
  if (const Tokens tokens = tokens_in(data_["tokens"]); tokens.total() > 0) {
    const json::Value model = data_["modelID"].or_else(data_["model"]["id"]);
    transcript_->add_model_call(identity_, model.text(), tokens,
                                data_["cost"].number().value_or(0));
  }
  transcript_->add_revisable(identity_, {.text = error_text(data_["error"]), .failed = true});
}

void Message::read_whole(std::string_view type) {
  if (type == "user") {
    add(identity_, EventKind::prompt, text_of(data_["text"]));
  } else if (type == "assistant") {
    std::int64_t place = 0;
    for (const json::Value part : data_["content"].items())
      read_part(std::to_string(++place), part);
  } else if (type == "compaction") {
    add(identity_, EventKind::compaction, text_of(data_["summary"]));
  } else if (type == "shell") {
    const json::Value output = data_["output"]["output"].or_else(data_["output"]);
    transcript_->add_revisable(
        identity_, own_command(data_["command"].text(), output.text(), data_["exit"].integer()));
  } else if (counts_unknown && !type.ends_with("-switched") &&
             !is_one_of(type, {"synthetic", "system", "skill", "idle"})) {
    transcript_->count_unknown(type);
  }
  finish();
}

}  // namespace annals::hosts::opencode
