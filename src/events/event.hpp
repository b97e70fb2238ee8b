// The one event model. Nothing above src/hosts knows a host's log format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/sparse.hpp"
#include "base/time.hpp"
#include "events/call.hpp"
#include "events/marks.hpp"

namespace annals {

// The numbers are stored.
enum class EventKind : std::uint8_t {
  prompt = 0,
  reply = 1,
  reasoning = 2,
  tool_call = 3,
  tool_result = 4,
  todo = 5,
  compaction = 6,
  notice = 7,
  model_call = 8,  // Usage and timing; has no text and no number in a session.
};

[[nodiscard]] std::string_view name_of(EventKind kind);
[[nodiscard]] std::optional<EventKind> event_kind_named(std::string_view name);

// For estimates, where a log gives no count.
inline constexpr std::int64_t bytes_a_token = 4;

struct Tokens {
  std::int64_t input = 0;   // Without cached tokens.
  std::int64_t output = 0;  // With reasoning.
  std::int64_t cache_read = 0;
  std::int64_t cache_write = 0;

  Tokens& operator+=(const Tokens& other);
  [[nodiscard]] std::int64_t total() const { return input + output + cache_read + cache_write; }
  bool operator==(const Tokens&) const = default;
};

// All text is valid UTF-8, decoded, and not yet redacted.
struct Event {
  EventKind kind = EventKind::notice;
  // The same each time this event is read: again, from a rewritten file, or as a fork's replay.
  // Different for any other event, even one with the same text.
  Hash key = 0;
  // The host may write this event again with other content, which then replaces it. Of two
  // model calls with one key, the one with more tokens stands.
  bool revisable = false;
  Time time = 0;
  // What is searched and shown. A call's is made from its arguments. A todo list is "[ ] text"
  // lines, with "[~]" for in progress, "[x]" for done and "[-]" for dropped, and "#ID " before the
  // text where the host numbers them.
  std::string text;

  std::string call_id;  // Pairs a result with its call.
  std::string tool;     // On calls. Import copies it, and the files, to the result.
  std::string command;  // Of a shell call.
  std::vector<std::string> files_read;
  std::vector<std::string> files_edited;
  std::string subagent;  // The session that a call started, on the event that names it.
  bool failed = false;   // A result, or a notice of an error.
  std::optional<std::int64_t> exit_code;
  std::optional<std::int64_t> duration_ms;  // Only where the log states it.

  bool amends = false;  // A todo that changes single items instead of replacing the list.

  // For hosts whose compaction keeps the newest events in view: each event's place in the log
  // and, on a compaction, the last place that it pushed out. Without it, all before it is out.
  std::optional<std::int64_t> ordinal;
  std::optional<std::int64_t> compacted_through;

  bool is_copy = false;  // From an export, which may be older than what is stored. Not stored.

  bool is_relisted = false;  // The host lists it again, long after it happened. Not stored.
  bool runs_on = false;      // The subagent of this result is still at work. Not stored.

  std::string model;
  Tokens tokens;
  std::optional<std::int64_t> cost_nano_usd;  // Only where the log states it.

  Sparse<Marks> marks;

  // The structure of a call; events/arguments.hpp reads it.
  ToolKind tool_kind = ToolKind::other;
  std::vector<Argument> arguments;  // None if only the text is known.
  std::vector<FileEdit> edits;      // Also on a notice of a change that no call shows.
  // What their ranges point into, where a log gives a text that does not hold them.
  std::string unsearched_text;

  [[nodiscard]] const std::string& ranged_text() const {
    return unsearched_text.empty() ? text : unsearched_text;
  }

  bool operator==(const Event&) const = default;
};

// Stands in for a folder that a log names only by the SHA-256 of its path.
[[nodiscard]] std::string hashed_folder(std::string_view sha256_of_path);

// What a log says of a session. Apart from `host`, `id` and `cwd`, a field is set only in the
// batch that read it.
struct SessionInfo {
  std::string host;
  std::string id;         // The host's own; for a Claude Code subagent, its agent id.
  std::string cwd;        // The first in the log. In every batch, once it is known.
  std::string workspace;  // Only in an export: the project that `cwd` was found to belong to.
  std::string title;
  std::string remote;  // The repository's URL.
  std::string branch;
  std::string parent;  // The session that this one was forked from or started by.
  bool is_subagent = false;
  std::string agent_type;
  // When the session itself began, which for a fork is after the history that it replays.
  // Decides which of two sessions is the original.
  Time created = 0;
  // Where the id is made from a folder's name: identifies the session after the folder is renamed.
  Hash alias = 0;

  bool operator==(const SessionInfo&) const = default;
};

}  // namespace annals
