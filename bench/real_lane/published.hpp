// Repositories that publish their agents' transcripts beside their code, on the branch
// entire/checkpoints/v1.
#pragma once

#include <string>

namespace annals::bench {

struct LaidOut {
  std::string name;  // Its code is in work/NAME.
  std::string description;
};

// Puts the code and the logs of the repository at `git_folder` into `home`. One of the two public
// histories is taken at its pinned commits, and any other at its newest.
[[nodiscard]] LaidOut lay_out(const std::string& git_folder, const std::string& home);

// A tiny invented one, so that the lane can be checked with no outside data. Returns its path.
[[nodiscard]] std::string publish_invented_history(const std::string& folder);

}  // namespace annals::bench
