// What a host tells a hook, in the terms of the event model.
#pragma once

#include "base/json.hpp"
#include "hosts/host.hpp"

namespace annals::hosts {

enum class Moment : std::uint8_t { other, start, prompt, before_tool, after_tool, stop };

struct HookPayload {
  std::string event;  // The host's name for it.
  Moment moment = Moment::other;
  std::string source;         // Of a start: "resume", "compact", ...
  bool is_sent_back = false;  // Of a stop: a hook has kept the agent going already.
  std::string session;
  std::string subagent;
  std::string log;  // The subagent's own, inside one. It may not exist yet.
  std::string cwd;
  std::string prompt;

  Event call;          // Its id is empty if the host gives none.
  Hash arguments = 0;  // As digest_of() gives it.
  Event result;
  bool knows_outcome = true;  // Not every host says whether a command failed.
  bool knows_text = true;     // Of the result, in the form that the log will have.

  [[nodiscard]] const std::string& actor() const { return subagent.empty() ? session : subagent; }
};

// What a hook answers, before it is put in a host's form.
struct HookReply {
  std::string event;
  Moment moment = Moment::other;
  std::string text;
  bool denies = false;  // A call or, at a stop, the stop.
};

// How a JSON file lists hooks: each event has groups of hooks, or the hooks themselves.
enum class HookLayout : std::uint8_t { grouped, flat };

// Where a host departs from Claude Code's protocol, which most others follow.
struct HookProtocol {
  std::string_view file;    // In its settings' folder, unless it starts with "~".
  std::string_view events;  // Those that `setup` registers, with spaces between them.
  int timeout = 10;         // In the host's own unit.
  HookLayout layout = HookLayout::grouped;
  bool failure_denies = false;  // A hook that cannot run would block every call.

  bool passes_context_at_start = true;
  bool passes_context_at_prompt = true;
  bool passes_context_before_tool = false;
  bool names_caller = false;  // It tells commands and MCP servers which session runs them.

  // For a host that also runs other hosts' hooks: whether it sent this payload.
  bool (*is_sender)(json::Value record) = nullptr;
  // Null if its events have the usual names.
  Moment (*moment_of)(std::string_view event) = nullptr;
  // Amends what was read from the common fields of `record`. May be null.
  void (*refine)(json::Value record, HookPayload& payload) = nullptr;
  // Where a payload names no log: the session's, below one of the host's folders.
  std::string (*log_in)(const std::string& folder, std::string_view session) = nullptr;
  // Null for the usual form.
  std::string (*reply)(const HookReply& reply) = nullptr;
  // Where a payload does not say how a call ended: from the log, which was read up to `cursor`.
  std::optional<std::int64_t> (*exit_code_in_log)(const Cursor& cursor,
                                                  std::string_view call_id) = nullptr;
};

// Throws `usage`, naming those that have.
[[nodiscard]] const Host& host_with_hooks(std::string_view name);

// These take a host that has hooks. The first throws `bad_input`. Its moment is `other` if another
// host ran this one's hook, as that host has a hook of its own.
[[nodiscard]] HookPayload read_hook_payload(const Host& host, std::string_view bytes);
// Fills in the log, if the payload named none and it can be found.
void find_log(const Host& host, HookPayload& payload, const Environment& environment);
// Adds what only the log knows, which was read up to `cursor`.
void complete_from_log(const Host& host, HookPayload& payload, const Cursor& cursor);

// What the hook prints.
[[nodiscard]] std::string write_hook_reply(const Host& host, const HookReply& reply);

// The same for equal values, whatever the order of their keys.
[[nodiscard]] Hash digest_of(json::Value value);

}  // namespace annals::hosts
