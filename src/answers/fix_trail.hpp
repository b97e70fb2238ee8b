// Follows a session from one failure to the run that shows it to be fixed.
#pragma once

#include "answers/command_line.hpp"
#include "answers/fixes.hpp"
#include "history/store/transcript.hpp"

namespace annals::answers {

struct Failure {
  Sighting sighting;
  std::int64_t position = 0;
  CommandLine command;
  std::string output;
  Clues clues;
};

struct Trail {
  Fix fix;
  std::int64_t end = 0;  // The position of the pass.
};

// Nothing if no later run that would have had the error passed without it.
[[nodiscard]] std::optional<Trail> follow_failure(history::Transcript& transcript,
                                                  const Failure& failure);

}  // namespace annals::answers
