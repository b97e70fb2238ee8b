// The stored sessions.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "events/event.hpp"
#include "history/store/block_table.hpp"
#include "history/store/workspaces.hpp"

namespace annals::history {

struct Session {
  SessionId id = 0;
  Hash key = 0;  // Of the host and its id for the session.
  SessionInfo info;
  WorkspaceId workspace = 0;
  std::string workspace_path;  // On a server, its name.
  std::string root;            // Of the workspace, on the machine where the session ran.
  std::string derived_title;   // See events/titles.hpp. Its column is `first_prompt`.
  Time started = 0;
  Time ended = 0;
  Hash rules = 0;  // The version of the redaction rules; zero if there were several.

  std::int64_t entries = 0;
  std::int64_t events = 0;
  // These leave out what the session replays from another.
  std::int64_t searchable = 0;
  std::int64_t words = 0;
  std::int64_t prompts = 0;
  std::int64_t tool_calls = 0;

  // Adds the entry to the counts from `events` on, or with -1 takes it from them.
  void count(const Entry& entry, std::int64_t sign);
  // The host's own, if it has one.
  [[nodiscard]] const std::string& title() const;
};

[[nodiscard]] Hash session_key(const SessionInfo& info);
[[nodiscard]] Hash parent_key_of(const SessionInfo& info);

[[nodiscard]] Session load_session(Store& store, SessionId id);
[[nodiscard]] std::optional<Session> find_session_by_key(Store& store, Hash key);
// Names the most recently active session of a scope that is not a subagent's.
inline constexpr std::string_view latest_session_name = "last";
// By that name, its id or a unique prefix. Throws `not_found`, also for one outside the scope, or
// `ambiguous`.
[[nodiscard]] Session find_session(Store& store, const Scope& scope, std::string_view prefix);
// The shortest prefix, of at least 8 characters, that names the session in any scope.
[[nodiscard]] std::string short_id(Store& store, const Session& session);
// A short id that is unique within the scope. One that is unique among all sessions could reveal
// how the id of a session in another workspace begins.
[[nodiscard]] std::string short_id_within(Store& store, const Scope& scope, const std::string& id);
// Those of the scope that have exactly this id. Hosts choose their ids apart, so two may.
[[nodiscard]] std::vector<SessionId> sessions_named(Store& store, const Scope& scope,
                                                    const std::string& id);
[[nodiscard]] Tokens tokens_of(Store& store, SessionId session);

// Whether any of it came from an export, or from a log that a repository can hold.
[[nodiscard]] bool is_from_elsewhere(Store& store, const Session& session);
// Also those that came in Annals' own format.
[[nodiscard]] std::vector<std::string> stored_hosts(Store& store,
                                                    const Scope& scope = Scope::everything());

// The oldest event of any session. Zero if there is none.
[[nodiscard]] Time first_activity(Store& store);
// The newest event of the session of that name, or of its subagents. Zero if there is none.
[[nodiscard]] Time last_activity_of(Store& store, const std::string& name);
[[nodiscard]] std::vector<SessionId> subagent_ids(Store& store, const std::string& parent);

struct SessionFilter {
  Scope scope;
  std::string host;
  SessionId only = 0;
  Time since = 0;  // Active at or after it.
  Time until = 0;  // Active before it.
  std::string branch;
  std::string parent;  // Only the subagents and forks of the session with this id.
  bool leaves_out_subagents = false;
};

// The little that a search needs of every session.
struct SessionSize {
  SessionId id = 0;
  std::int64_t searchable = 0;
  std::int64_t words = 0;
};

// The most recently active first. Sessions with nothing in them are left out.
[[nodiscard]] std::vector<SessionSize> select_sessions(Store& store, const SessionFilter& filter);

// Gives the session an id if it has none. Call it in a transaction.
void save_session(Store& store, Session& session);

}  // namespace annals::history
