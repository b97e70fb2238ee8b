// Where an error was seen before, and what was done until the check passed.
#pragma once

#include <optional>

#include "answers/fix_steps.hpp"
#include "base/os/stop.hpp"
#include "history/index/error_text.hpp"
#include "history/store/sessions.hpp"

namespace annals::answers {

struct Sighting {
  history::Session session;
  std::int64_t seq = 0;  // Of the result that has the error.
  Time time = 0;
  std::string command;  // Or the tool's name, if it was not the shell.
  // The stored error, if it names a file, code or symbol that the request left open. Else empty.
  std::string near_match;
};

struct Fix {
  Sighting failure;
  std::int64_t passed_seq = 0;
  std::string passed_command;
  // What bears on the error, of all that was done between the failure and the pass.
  std::vector<std::string> commands;
  std::vector<std::string> files;  // The closest first.
  std::vector<FixEdit> edits;      // The first few.
  std::string diagnosis;           // In the agent's words. May be empty.
  bool was_delegated = false;      // A subagent worked meanwhile, whose steps are not listed.

  [[nodiscard]] bool has_steps() const { return !commands.empty() || !files.empty(); }
};

struct FixRequest {
  history::Scope scope;
  std::vector<history::ErrorLine> errors;  // The first that has a fix is answered.
  std::size_t limit = 0;
  // Only this machine's own logs, and only diagnostics that are exactly the error.
  bool is_strict = false;
  Stop stop;
};

struct FixReport {
  std::optional<history::ErrorLine> matched;  // Nothing if there was no error to look up.
  // The newest first, but those that passed on a plain retry come last.
  std::vector<Fix> fixes;
  std::vector<Sighting> seen;  // Only if there is no fix: one a session, the newest first.
};

// Call it in a snapshot.
[[nodiscard]] FixReport find_fixes(history::Store& store, const FixRequest& request);

}  // namespace annals::answers
