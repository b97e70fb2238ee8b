#include "hosts/vscode/requests.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/common/content.hpp"
#include "hosts/vscode/host.hpp"

namespace annals::hosts::vscode {
namespace {

// A result may be a tree of the pieces from which a prompt is built.
void append_rendered(json::Value node, std::string& text) {
  if (node["lineBreakBefore"].is_true() && !text.empty() && !text.ends_with('\n')) text += '\n';
  text += node["text"].or_else(node).text();
  for (const char* member : {"value", "node"}) {
    if (node[member].exists()) append_rendered(node[member], text);
  }
  for (const json::Value child : node["children"].or_else(node["content"]).items())
    append_rendered(child, text);
}

bool is_invocation(json::Value item) { return item["kind"].text() == "toolInvocationSerialized"; }

std::string_view command_of(json::Value invocation) {
  const json::Value data = invocation["toolSpecificData"];
  return data["commandLine"]["original"].or_else(data["command"]).text();
}

std::string_view path_of(json::Value uri) { return uri["fsPath"].or_else(uri["path"]).text(); }

// Only the view knows how a call ended.
Event result_of(std::string_view call_id, json::Value output, json::Value invocation) {
  const json::Value data = invocation["toolSpecificData"];
  Event result{.kind = EventKind::tool_result,
               .call_id = std::string(call_id),
               .failed = invocation["resultDetails"]["isError"].is_true(),
               .duration_ms = data["terminalCommandState"]["duration"].integer()};
  append_rendered(output.or_else(data["terminalCommandOutput"])
                      .or_else(data["result"])
                      .or_else(invocation["pastTenseMessage"]),
                  result.text);
  result.failed = result.failed || result.text.starts_with("ERROR");
  set_exit_code(result, data["terminalCommandState"]["exitCode"].integer());
  if (data["kind"].text() == "subagent") result.subagent = invocation["toolCallId"].text();
  return result;
}

void add_replacements(Event& call) {
  const ArgumentView arguments(call);
  for (const ArgumentView& edit : arguments["replacements"].children()) {
    call.edits.push_back({.path = std::string(edit["filePath"].text()),
                          .before = edit["oldString"].range(),
                          .after = edit["newString"].range()});
  }
  if (arguments["code"].exists() && !call.files_edited.empty())
    call.edits.push_back({.path = call.files_edited.front(), .after = arguments["code"].range()});
  list_edited_files(call);
}

std::string todos_in(json::Value arguments) {
  std::string list;
  for (const json::Value item : arguments["todoList"].items()) {
    const std::string_view status = item["status"].text();
    append_line(list, todo_line(status == "in-progress" ? "in_progress" : status, {},
                                item["title"].text()));
  }
  return list;
}

class Answer {
 public:
  Answer(Hash identity, json::Value request, Transcript& transcript)
      : identity_(identity), request_(request), transcript_(&transcript) {
    for (const json::Value item : request["response"].items()) {
      if (!is_invocation(item)) continue;
      // A call is listed again when its state changes.
      const auto is_same = [&](json::Value other) {
        return other["toolCallId"].text() == item["toolCallId"].text();
      };
      if (const auto earlier = std::ranges::find_if(invocations_, is_same);
          earlier != invocations_.end()) {
        *earlier = item;
      } else {
        invocations_.push_back(item);
      }
    }
  }

  void read() {
    const std::vector<json::Value> all = invocations_;
    const json::Value metadata = request_["result"]["metadata"];
    if (metadata["toolCallRounds"].first_item().exists()) {
      for (const json::Value round : metadata["toolCallRounds"].items())
        read_round(round, metadata["toolCallResults"]);
    } else {
      read_view();
    }
    add({.text = text_of(request_["result"]["errorDetails"]["message"]), .failed = true});
    if (const json::Value summary = metadata["summary"]["text"]; summary.is_text())
      add({.kind = EventKind::compaction, .text = text_of(summary)});
    for (const json::Value invocation : all) {
      if (invocation["toolSpecificData"]["kind"].text() == "subagent")
        read_subagent(invocation, all);
    }
  }

 private:
  void add(Event&& event) { transcript_->add_revisable(++identity_, std::move(event)); }

  void read_round(json::Value round, json::Value outputs) {
    transcript_->set_time(time_of(round["timestamp"]));
    add({.kind = EventKind::reasoning, .text = text_of(round["thinking"]["text"])});
    add({.kind = EventKind::reply, .text = text_of(round["response"])});
    json::Parser parser;
    for (const json::Value asked : round["toolCalls"].items()) {
      const std::string_view id = asked["id"].text();
      const json::Value arguments = decode_arguments(asked["arguments"], parser);
      Event call = tool_call(tools, asked["name"].text(), id, arguments);
      if (call.tool_kind == ToolKind::edit) add_replacements(call);
      const json::Value invocation = take_invocation(call);
      add(std::move(call));
      add({.kind = EventKind::todo, .text = todos_in(arguments)});
      if (outputs[id].exists() || invocation.exists()) add(result_of(id, outputs[id], invocation));
    }
  }

  // Older builds give a call another id in the view.
  json::Value take_invocation(const Event& call) {
    const auto found = std::ranges::find_if(invocations_, [&](json::Value item) {
      if (item["subAgentInvocationId"].exists()) return false;
      const std::string_view id = call.call_id;
      return item["toolCallId"].text() == id.substr(0, id.find("__vscode")) ||
             (!call.command.empty() && command_of(item) == call.command) ||
             (call.tool_kind == ToolKind::subagent && item["toolId"].text() == call.tool);
    });
    if (found == invocations_.end()) return {};
    const json::Value invocation = *found;
    invocations_.erase(found);
    return invocation;
  }

  // For an answer that was cancelled, or came from a mode without tools.
  void read_view() {
    std::string reply;
    const auto end_reply = [&] {
      // Empty fences stand around the place of an edit.
      if (reply.find_first_not_of("`\n ") == std::string::npos) reply.clear();
      add({.kind = EventKind::reply, .text = std::exchange(reply, {})});
    };
    for (const json::Value item : request_["response"].items()) {
      const std::string_view kind = item["kind"].text();
      if (kind.empty() || kind == "markdownContent") {
        reply += item["content"].or_else(item)["value"].text();
      } else if (kind == "inlineReference") {
        const json::Value target = item["inlineReference"];
        reply += target["name"].is_text() ? target["name"].text()
                                          : file_name(path_of(target["uri"].or_else(target)));
      } else if (kind == "thinking") {
        end_reply();
        add({.kind = EventKind::reasoning, .text = text_of(item["value"])});
      } else if (kind == "textEditGroup") {
        end_reply();
        add_shown_edit(item);
      } else if (is_invocation(item)) {
        end_reply();
        const json::Value latest =
            take_invocation({.call_id = std::string(item["toolCallId"].text())});
        if (latest.exists()) add_shown_call(latest);
      }
    }
    end_reply();
  }

  void add_shown_call(json::Value invocation) {
    const std::string_view tool = invocation["toolId"].text();
    Event call{.kind = EventKind::tool_call,
               .text = std::string(command_of(invocation)),
               .call_id = std::string(invocation["toolCallId"].text()),
               .tool = std::string(tool),
               .command = std::string(command_of(invocation)),
               .tool_kind = kind_of(tools, tool)};
    if (call.text.empty()) append_rendered(invocation["invocationMessage"], call.text);
    add(std::move(call));
    add(result_of(invocation["toolCallId"].text(), {}, invocation));
  }

  void add_shown_edit(json::Value group) {
    const std::string path(path_of(group["uri"]));
    if (path.empty()) return;
    Event notice{.text = "Edited " + path};
    for (const json::Value step : group["edits"].items()) {
      for (const json::Value edit : step.items()) {
        const std::size_t begin = (notice.text += '\n').size();
        notice.text += edit["text"].text();
        notice.edits.push_back({.path = path, .after = {begin, notice.text.size()}});
      }
    }
    list_edited_files(notice);
    add(std::move(notice));
  }

  void read_subagent(json::Value start, const std::vector<json::Value>& invocations) {
    const json::Value data = start["toolSpecificData"];
    const std::string_view id = start["toolCallId"].text();
    if (id.empty()) return;
    const SessionInfo chat = transcript_->session();
    transcript_->switch_to({.host = chat.host,
                            .id = std::string(id),
                            .cwd = chat.cwd,
                            .title = text_of(data["description"]),
                            .parent = chat.id,
                            .is_subagent = true,
                            .agent_type = text_of(data["agentName"]),
                            .created = time_of(request_["timestamp"])});
    add({.kind = EventKind::prompt, .text = text_of(data["prompt"])});
    for (const json::Value invocation : invocations) {
      if (invocation["subAgentInvocationId"].text() == id) add_shown_call(invocation);
    }
    add({.kind = EventKind::reply, .text = text_of(data["result"])});
    transcript_->switch_to(chat);
  }

  Hash identity_;
  json::Value request_;
  Transcript* transcript_;
  std::vector<json::Value> invocations_;  // Those of the view that no call has taken yet.
};

}  // namespace

void read_request(Hash identity, json::Value request, bool is_last, Transcript& transcript) {
  transcript.set_time(time_of(request["timestamp"]));
  // A button such as "Continue", or the end of a background command, also makes a request.
  const bool is_typed =
      !request["isSystemInitiated"].is_true() && !request["confirmation"].exists();
  transcript.add_revisable(
      identity, {.kind = is_typed ? EventKind::prompt : EventKind::notice,
                 .text = text_of(request["message"]["text"].or_else(request["message"]))});
  const json::Value result = request["result"];
  if (is_last && !result.exists() && !request["isCanceled"].is_true() &&
      !request["modelState"]["completedAt"].exists())
    return;
  Answer(identity, request, transcript).read();

  const json::Value metadata = result["metadata"];
  const Tokens tokens{.input = token_count(metadata["promptTokens"]
                                               .or_else(result["usage"]["promptTokens"])
                                               .or_else(request["promptTokens"])),
                      .output = token_count(request["completionTokens"]
                                                .or_else(metadata["outputTokens"])
                                                .or_else(result["usage"]["completionTokens"]))};
  if (tokens.total() > 0)
    transcript.add_model_call(identity,
                              metadata["resolvedModel"].or_else(request["modelId"]).text(), tokens);
}

}  // namespace annals::hosts::vscode
