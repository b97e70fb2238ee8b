#include "hosts/hermes/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/hermes/host.hpp"

namespace annals::hosts::hermes {
namespace {

// Copies are inserted in one go, faster than a person or a model repeats a message.
constexpr Time burst_ms = 1000;

bool is_summary(const Message& message) {
  return message.role != "tool" &&
         starts_with_one_of(message.content,
                            {"[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[PRIOR CONTEXT"});
}

// A compaction shortens the arguments and results that it keeps, so these go by their ids.
Hash fingerprint_of(const Message& message, json::Parser& parser) {
  Hash fingerprint = hash_text(message.call_id.empty() ? message.content : message.call_id,
                               hash_text(message.role));
  for (const json::Value call : parser.parse(message.calls).root.items())
    fingerprint = hash_text(call["id"].text(), fingerprint);
  return fingerprint;
}

// Content with images is JSON behind a mark.
std::string text_in(const std::string& content) {
  constexpr std::string_view mark("\0json:", 6);
  if (!content.starts_with(mark)) return content;
  json::Parser parser;
  return text_of(parser.parse(std::string_view(content).substr(mark.size())).root);
}

Event user_event(std::string text) {
  // A skill's whole text is sent in the person's name, with their request at its end.
  if (text.starts_with("[IMPORTANT: The user has invoked the ")) {
    const std::string lines = text + "\n\n";
    std::string_view request =
        between(lines, "alongside the skill invocation: ", "\n\n[Runtime note:");
    if (const std::size_t at = text.rfind("alongside the skill invocation: ");
        request.empty() && at != std::string::npos)
      request = std::string_view(text).substr(text.find(": ", at) + 2);
    if (request.empty()) request = between(lines, "\nUser instruction: ", "\n\n");
    const std::string command = fmt::format("/{} {}", between(text, "\"", "\""), request);
    return {.kind = request.empty() ? EventKind::notice : EventKind::prompt,
            .text = std::string(trim(command))};
  }
  const bool is_injected = starts_with_one_of(
      text,
      {"[System:", "[System note:", "[SYSTEM:", "[IMPORTANT: Background process",
       "[IMPORTANT: MCP servers", "[IMPORTANT: The following skill", "[IMPORTANT: You are running",
       "[ASYNC DELEGATION", "[Continuing toward", "[Your active task list"});
  return {.kind = is_injected ? EventKind::notice : EventKind::prompt, .text = std::move(text)};
}

Event result_of(const Message& message) {
  json::Parser parser;
  json::Value outcome = parser.parse(message.content).root;
  // Hints for the model may follow the JSON, which is on one line.
  if (!outcome.exists()) outcome = parser.parse(split(message.content, '\n').front()).root;
  Event result{.kind = EventKind::tool_result, .call_id = message.call_id};
  result.text = text_of(outcome["output"].or_else(outcome["content"]).or_else(outcome["diff"]));
  append_line(result.text, outcome["error"].text());
  if (result.text.empty() && !outcome["output"].exists()) result.text = text_in(message.content);
  result.failed = !outcome["error"].text().empty() || outcome["success"].is_false();
  set_exit_code(result, outcome["exit_code"].integer());
  result.runs_on = outcome["status"].text() == "dispatched";
  return result;
}

bool add_calls(const Message& message, Transcript& transcript) {
  json::Parser parser;
  json::Parser arguments_parser;
  const json::Value calls = parser.parse(message.calls).root;
  Hash identity = message.identity;
  for (const json::Value call : calls.items()) {
    const json::Value function = call["function"].or_else(call);
    const std::string_view name = function["name"].text();
    const json::Value arguments = decode_arguments(function["arguments"], arguments_parser);
    const bool is_patch = name == "patch" && arguments["mode"].text() == "patch";
    transcript.add(++identity, tool_call(is_patch ? ToolKind::patch : kind_of(tools, name), name,
                                         call["id"].text(), arguments));
    if (name != "todo") continue;
    std::string list;
    for (const json::Value item : arguments["todos"].items())
      append_line(list,
                  todo_line(item["status"].text(), item["id"].text(), item["content"].text()));
    transcript.add(
        identity,
        {.kind = EventKind::todo, .text = std::move(list), .amends = arguments["merge"].is_true()});
  }
  return message.calls.empty() || calls.is_array();
}

}  // namespace

std::vector<Message> without_copies(std::vector<Message> own, const std::vector<Message>& inherited,
                                    Time started) {
  json::Parser parser;
  std::multimap<Hash, const Message*> originals;
  for (const Message& message : inherited)
    originals.emplace(fingerprint_of(message, parser), &message);
  std::vector<Time> compactions;
  for (const Message& message : own) {
    if (is_summary(message)) compactions.push_back(message.time);
  }

  std::vector<Message> kept;
  std::set<Hash> seen;
  std::set<std::pair<Hash, Time>> seen_at;
  bool is_opening = true;  // Only copies and summaries so far.
  Time last_copy = started;
  for (Message& message : own) {
    const Hash fingerprint = fingerprint_of(message, parser);
    const Time time = message.time;
    const auto original = originals.lower_bound(fingerprint);
    // Copies are written as the session starts. A person types the same words again later.
    const bool is_in_burst = time - last_copy < burst_ms;
    if (is_opening && original != originals.end() && original->first == fingerprint &&
        (is_in_burst || time == original->second->time)) {
      kept.push_back(*original->second);
      seen_at.emplace(fingerprint, time);
      seen.insert(fingerprint);
      originals.erase(original);
      last_copy = time;
      continue;
    }
    is_opening = is_opening && is_summary(message);
    if (is_opening) last_copy = time;
    const bool is_at_compaction = std::ranges::any_of(
        compactions, [time](Time compaction) { return std::abs(time - compaction) < burst_ms; });
    const bool is_repeat = !seen.insert(fingerprint).second;
    const bool is_same_moment = !seen_at.emplace(fingerprint, time).second;
    if (!is_same_moment && !(is_repeat && is_at_compaction)) kept.push_back(std::move(message));
  }
  return kept;
}

bool add_message(const Message& message, std::string_view subagent, Transcript& transcript) {
  transcript.set_time(message.time);
  if (is_summary(message)) {
    transcript.add(message.identity, EventKind::compaction, message.content);
  } else if (message.role == "user") {
    transcript.add(message.identity, user_event(text_in(message.content)));
  } else if (message.role == "assistant") {
    transcript.add(message.identity, EventKind::reasoning, message.reasoning);
    transcript.add(message.identity, EventKind::reply, text_in(message.content));
  } else if (message.role == "tool") {
    Event result = result_of(message);
    result.subagent = subagent;
    // A subagent in the background may get its row only after this was read.
    result.revisable = kind_of(tools, message.tool) == ToolKind::subagent;
    transcript.add(message.identity, std::move(result));
  } else if (!is_one_of(message.role, {"system", "session_meta"})) {
    transcript.count_unknown("message", message.role);
  }
  return add_calls(message, transcript);
}

}  // namespace annals::hosts::hermes
