#include "hosts/cline/conversation.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "hosts/common/content.hpp"

namespace annals::hosts::cline {
namespace {

std::string_view typed_in(std::string_view text) {
  for (const std::string tag : {"task", "user_message", "feedback", "answer", "user_input"}) {
    const std::string_view element = between(text, "<" + tag, "</" + tag + ">");
    if (starts_with_one_of(element, {">", " "})) return trim(element.substr(element.find('>') + 1));
  }
  return {};
}

// The host sends these in the person's name, tags and all.
bool is_continuation(std::string_view text) {
  return starts_with_one_of(text,
                            {"[TASK RESUMPTION]", "The user approved switching to act mode."});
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

}  // namespace

Hash Conversation::read_message(Hash identity, json::Value message, bool is_injected) {
  is_user_ = message["role"].text() == "user";
  is_injected_ = is_injected;
  awaits_output_ = false;
  if (message["content"].is_text()) read_text(identity, message["content"].text());
  for (const json::Value block : message["content"].items()) read_block(++identity, block);
  return identity;
}

void Conversation::read_block(Hash identity, json::Value block) {
  const std::string_view type = block["type"].text();
  if (type == "text") {
    read_text(identity, block["text"].text());
  } else if (type == "thinking" || type == "reasoning") {
    transcript_->add(identity, EventKind::reasoning,
                     text_of(block["thinking"].or_else(block["text"])));
  } else if (type == "tool_use") {
    add_call(identity, tool_call(tools_, block["name"].text(), block["id"].text(), block["input"]),
             block["input"]);
  } else if (type == "tool_result") {
    add_result(identity, result_of(block["tool_use_id"].text(), block["content"],
                                   block["is_error"].is_true()));
  } else if (!is_one_of(type,
                        {"image", "file", "media", "redacted_thinking", "thoughtSignature"})) {
    transcript_->count_unknown("block", type);
  }
}

void Conversation::read_text(Hash identity, std::string_view text) {
  if (!is_user_) {
    transcript_->add(identity, is_injected_ ? EventKind::notice : EventKind::reply,
                     std::string(text));
    return;
  }
  transcript_->set_cwd(between(text, "# Current Working Directory (", ") Files"));
  transcript_->set_cwd(between(text, "# Current Workspace Directory (", ") Files"));
  if (text.starts_with("<environment_details>")) return;
  if (text.starts_with('[') && contains(split(text, '\n').front(), "] Result:")) {
    read_written_result(identity, text);
  } else if (std::exchange(awaits_output_, false)) {
    add_result(identity,
               {.kind = EventKind::tool_result, .text = std::string(text), .call_id = call_id_});
  } else {
    const std::string_view typed = typed_in(text);
    const std::string_view shown = typed.empty() ? text : typed;
    const bool is_prompt =
        !is_injected_ && !is_continuation(shown) && !(typed.empty() && is_from_extension_);
    transcript_->add(identity, is_prompt ? EventKind::prompt : EventKind::notice,
                     std::string(shown));
  }
}

// "[execute_command for 'make'] Result:", with the output after it or in the next block. The call
// itself was only markup in the reply.
void Conversation::read_written_result(Hash identity, std::string_view text) {
  constexpr std::string_view title_end = "] Result:";
  const std::string_view title = between(text, "[", title_end);
  const std::string_view tool = title.substr(0, title.find(' '));
  const std::string subject(between(text, " for '", "'] Result:"));
  call_id_ = fmt::format("{:x}", identity);
  Event call{.kind = EventKind::tool_call,
             .text = subject,
             .call_id = call_id_,
             .tool = std::string(tool)};
  call.tool_kind = kind_of(tools_, tool);
  if (call.tool_kind == ToolKind::shell) call.command = subject;
  if (call.tool_kind == ToolKind::read) call.files_read = {subject};
  if (call.tool_kind == ToolKind::write || call.tool_kind == ToolKind::edit)
    call.files_edited = {subject};
  add_call(identity, std::move(call), {});
  const std::string_view output = trim(text.substr(text.find(title_end) + title_end.size()));
  awaits_output_ = output.empty();
  if (awaits_output_) return;
  add_result(identity,
             {.kind = EventKind::tool_result, .text = std::string(output), .call_id = call_id_});
}

void Conversation::add_call(Hash identity, Event&& call, json::Value arguments) {
  open_calls_.put(hash_text(call.call_id), static_cast<std::int64_t>(call.tool_kind));
  dialect_->complete_call(call, arguments);
  const bool is_todo = call.tool_kind == ToolKind::todo;
  transcript_->add(identity, std::move(call));
  if (!is_todo) return;
  std::string list;  // From a checklist in Markdown, where "[-]" is in progress.
  for (const std::string_view line : split(arguments["todos"].text(), '\n')) {
    const std::string_view mark = between(line, "[", "]");
    if (mark.size() != 1) continue;
    const char* const open = mark == " " ? "pending" : "in_progress";
    append_line(list, todo_line(to_lower(mark) == "x" ? "completed" : open, {},
                                trim(line.substr(line.find(']') + 1))));
  }
  transcript_->add(identity, EventKind::todo, std::move(list));
}

void Conversation::add_result(Hash identity, Event&& result) {
  const auto kind = static_cast<ToolKind>(open_calls_.take(hash_text(result.call_id)).value_or(0));
  dialect_->complete_result(result, kind);
  // A person's answer to a question, or to a finished task, comes as the tool's result. Tags in a
  // file that was read are no answer.
  const bool may_hold_answer =
      is_from_extension_ && kind != ToolKind::read && contains(result.text.substr(0, 400), ">\n");
  const std::string typed(may_hold_answer ? typed_in(result.text) : "");
  transcript_->add(identity, std::move(result));
  transcript_->add(identity, EventKind::prompt, typed);
}

}  // namespace annals::hosts::cline
