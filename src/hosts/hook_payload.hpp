// What a host tells a hook, in the terms of the event model.
#pragma once

#include "base/json.hpp"
#include "hosts/common/reader.hpp"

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

  Event call;          // Its id is empty if the host gives none.
  Hash arguments = 0;  // As digest_of() gives it.
  Event result;
  bool knows_outcome = true;  // Codex does not say whether a command failed.
  bool knows_text = true;     // Of the result, in the form that the log will have.

  [[nodiscard]] const std::string& actor() const { return subagent.empty() ? session : subagent; }
};

// Throws `bad_input`.
[[nodiscard]] HookPayload read_hook_payload(std::string_view host, std::string_view bytes);
// Adds what only the log knows, which was read up to `cursor`.
void complete_from_log(HookPayload& payload, const Cursor& cursor);

// The same for equal values, whatever the order of their keys.
[[nodiscard]] Hash digest_of(json::Value value);

}  // namespace annals::hosts
