// Runs to profile, from the store or straight from a log.
#pragma once

#include "history/sessions.hpp"
#include "profile/run.hpp"

namespace annals::insight {

// With those of its subagents that are in the scope. Call it in a snapshot.
[[nodiscard]] profile::Run stored_run(history::Store& store, const history::Session& session,
                                      const history::Scope& scope);
// Of a log, or of a folder with one run's logs. It stores nothing. Throws `bad_input` unless there
// is exactly one run; `problems` gets the lines that were passed over.
[[nodiscard]] profile::Run logged_run(const std::string& path, const Config& config,
                                      std::vector<std::string>& problems);

}  // namespace annals::insight
