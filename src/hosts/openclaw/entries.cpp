#include "hosts/openclaw/entries.hpp"

#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/openclaw/host.hpp"

namespace annals::hosts::openclaw {
namespace {

// Heartbeats, timers and other sessions also speak as the user.
Event user_event(json::Value message, bool is_subagent) {
  std::string text = text_of(message["content"]);
  const std::string_view sender = message["provenance"]["kind"].text();
  const bool is_injected =
      sender == "internal_system" || (sender == "inter_session" && !is_subagent) ||
      starts_with_one_of(
          text, {"[OpenClaw heartbeat", "Read HEARTBEAT.md", "[cron:", "[Inter-session message]",
                 "A new session was started via", "Pre-compaction memory flush"});
  return {.kind = is_injected ? EventKind::notice : EventKind::prompt, .text = std::move(text)};
}

Event result_of(json::Value message, const SessionFinder& find_session) {
  const json::Value details = message["details"];
  Event result{.kind = EventKind::tool_result,
               .text = text_of(message["content"]),
               .call_id = std::string(message["toolCallId"].text()),
               .failed = message["isError"].is_true() ||
                         is_one_of(details["status"].text(), {"error", "failed", "forbidden"}),
               .duration_ms = details["durationMs"].integer()};
  set_exit_code(result, details["exitCode"].integer());
  if (details["childSessionKey"].is_text()) {
    result.subagent = find_session(details["childSessionKey"].text());
    result.runs_on = true;
    result.revisable = true;  // The subagent may get its row only after this was read.
  }
  return result;
}

void add_usage(Hash identity, json::Value holder, Transcript& transcript) {
  const json::Value usage = holder["usage"];
  const Tokens tokens{.input = token_count(usage["input"]),
                      .output = token_count(usage["output"]),
                      .cache_read = token_count(usage["cacheRead"]),
                      .cache_write = token_count(usage["cacheWrite"])};
  transcript.check_counts(usage);
  if (tokens.total() == 0) return;
  transcript.add_model_call(identity, holder["model"].text(), tokens,
                            usage["cost"]["total"].number().value_or(0));
}

void read_answer(Hash identity, json::Value message, Transcript& transcript) {
  if (message["model"].text() == "delivery-mirror") return;  // A copy of what a channel was sent.
  add_usage(identity, message, transcript);
  transcript.add(identity, EventKind::reply, std::string(message["content"].text()));
  for (const json::Value block : message["content"].items()) {
    const std::string_view type = block["type"].text();
    ++identity;
    if (type == "text") {
      transcript.add(identity, EventKind::reply, text_of(block["text"]));
    } else if (type == "thinking") {
      transcript.add(identity, EventKind::reasoning, text_of(block["thinking"]));
    } else if (type == "toolCall") {
      transcript.add(
          identity, tool_call(tools, block["name"].text(), block["id"].text(), block["arguments"]));
    } else if (type != "image") {
      transcript.count_unknown("assistant", type);
    }
  }
  transcript.add(identity, {.text = text_of(message["errorMessage"]),
                            .failed = message["stopReason"].text() == "error"});
}

void read_message(Hash identity, json::Value message, const SessionFinder& find_session,
                  Transcript& transcript) {
  const std::string_view role = message["role"].text();
  if (role == "user") {
    transcript.add(identity, user_event(message, transcript.session().is_subagent));
  } else if (role == "assistant") {
    read_answer(identity, message, transcript);
  } else if (role == "toolResult") {
    transcript.add(identity, result_of(message, find_session));
  } else if (role == "bashExecution") {
    transcript.add(identity, own_command(message["command"].text(), message["output"].text(),
                                         message["exitCode"].integer()));
  } else if (!is_one_of(role, {"system", "custom"})) {
    transcript.count_unknown("message", role);
  }
}

}  // namespace

void read_entry(json::Value entry, RecentKeys& places, const SessionFinder& find_session,
                Transcript& transcript) {
  const std::string_view type = entry["type"].text();
  const std::string_view id = entry["id"].text();
  const Time time = time_of(entry["timestamp"]);
  transcript.set_time(time);
  if (type == "session") {
    SessionInfo& session = transcript.session();
    if (session.id.empty()) session.id = id;
    if (session.cwd.empty()) session.cwd = entry["cwd"].text();
    if (time != 0) session.created = time;
    return;
  }
  // A fork or a checkpoint copies an entry with its id and time. Older ids are short.
  const Hash identity =
      id.empty() || time == 0 ? transcript.identity_of_line() : hash_text(id, time);
  transcript.set_ordinal(transcript.line());
  places.put(hash_text(id), transcript.line());
  if (type == "message") {
    read_message(identity, entry["message"], find_session, transcript);
  } else if (type == "compaction") {
    const auto first_kept = places.take(hash_text(entry["firstKeptEntryId"].text()));
    add_usage(identity, entry, transcript);
    transcript.add(identity, {.kind = EventKind::compaction,
                              .text = text_of(entry["summary"]),
                              .compacted_through =
                                  first_kept ? std::optional(*first_kept - 1) : std::nullopt});
  } else if (type == "branch_summary") {
    transcript.add(identity, EventKind::notice, text_of(entry["summary"]));
  } else if (type == "session_info") {
    transcript.set_title(entry["name"].text());
  } else if (!is_one_of(type, {"model_change", "thinking_level_change", "custom", "custom_message",
                               "label", "leaf", "reset"})) {
    transcript.count_unknown(type);
  }
}

}  // namespace annals::hosts::openclaw
