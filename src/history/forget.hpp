// Removes sessions from the store and from its files' bytes, so that no import restores them.
#pragma once

#include <cstdint>
#include <vector>

#include "history/store/sessions.hpp"

namespace annals::history {

// These add the sessions' subagents. Forks are sessions of their own.
[[nodiscard]] std::vector<Session> with_subagents(Store& store, std::vector<Session> sessions);
// With `before`, only those last active before it, together with all their subagents.
[[nodiscard]] std::vector<Session> sessions_to_forget(Store& store, const Scope& scope,
                                                      Time before);

// What happens to new events if a forgotten session is resumed.
enum class Resumption : std::uint8_t { stays_out, is_imported };

[[nodiscard]] Time left_out_until(const Session& session, Resumption resumption);

// The stored forks that are not among `sessions`, and replay some of their events.
[[nodiscard]] std::vector<Session> forks_keeping_events_of(Store& store,
                                                           const std::vector<Session>& sessions);

// Removes the sessions in one transaction. A stored fork keeps the events that it shared with them;
// a fork imported later gets none. The caller must hold the import lock. Returns false if another
// process is still reading the old bytes; see finish_scrub().
bool forget(Store& store, const std::vector<Session>& sessions, Resumption resumption);

// Removes the sessions that were stored before their logs named an excluded folder. Call it in a
// transaction.
void remove_sessions_excluded_late(Store& store);

}  // namespace annals::history
