// Runs to profile, from the store or straight from a log.
#pragma once

#include "history/store/sessions.hpp"
#include "profile/run.hpp"

namespace annals::profile {

// A session may be larger than memory, and most of its text matters to a profile only by its size.
enum class Texts : std::uint8_t { whole, abridged };

// Without its subagents, and without what it replays. Call it in a snapshot.
[[nodiscard]] Run own_events(history::Store& store, const history::Session& session,
                             Texts texts = Texts::whole);
// With those of its subagents that are in the scope. Call it in a snapshot.
// Its texts are abridged, and `store` must outlive it.
[[nodiscard]] Run stored_run(history::Store& store, const history::Session& session,
                             const history::Scope& scope);
// Of a log, or of a folder with one run's logs. It stores nothing. Throws `bad_input` unless there
// is exactly one run; `problems` gets the lines that were passed over.
[[nodiscard]] Run logged_run(const std::string& path, const Config& config,
                             std::vector<std::string>& problems);

}  // namespace annals::profile
