// What a shell command line does, as far as a fix is concerned.
#pragma once

#include <string>
#include <vector>

#include "events/checks.hpp"
#include "events/event.hpp"

namespace annals::answers {

struct CommandLine {
  explicit CommandLine(std::string_view line);

  std::string text;
  std::vector<Check> checks;
  // The words of each command that does more than look, with its variables and its wrappers.
  std::vector<std::vector<std::string>> actions;
  bool may_change_things = false;  // By more than a check, or git's bookkeeping.
  bool changes_things = false;     // It is known to, as rm and `npm install` are.
  bool prints_files = false;       // As cat, grep and `git diff` do.
  bool sets_variables = false;
  bool stashes = false;    // It puts the working tree's changes away,
  bool unstashes = false;  // or brings them back.

  [[nodiscard]] bool only_looks() const { return actions.empty(); }
  [[nodiscard]] bool rewrites() const;
  // Whether `result` is a failure of this command, and not one that it only quotes.
  [[nodiscard]] bool failed_in(const Event& result) const;
  // Whether it does the last thing that `earlier` did: in the same words, or in most of them.
  [[nodiscard]] bool repeats(const CommandLine& earlier) const;
  [[nodiscard]] bool resembles(const CommandLine& earlier) const;
};

}  // namespace annals::answers
