// What has changed in a worktree since a task was claimed, and the tests that this can reach.
#pragma once

#include "base/config.hpp"
#include "impact/core/plan.hpp"

namespace annals::verify {

struct Worktree {
  std::string top;
  std::string store;
  Environment environment;
  const Config* config = nullptr;
};

// The commit, and the files that differ from it. Empty outside a repository.
[[nodiscard]] std::string take_baseline(const std::string& top, const Environment& environment);

struct Reach {
  impact::Plan plan;
  bool has_runner = false;
  std::vector<std::string> command;  // The user's, for what the plan's tests cannot judge.
  // With these two, a change could switch its own tests off.
  bool has_lost_tests = false;
  bool changes_settings = false;
  std::vector<std::string> flags;  // With these, `annals affected` makes the same plan.

  std::int64_t changed_before = 0;  // Files that differed at the claim, and are left out.

  [[nodiscard]] bool has_code_to_test() const;
};

// Without a baseline, of what is not committed.
[[nodiscard]] Reach reach_since(const Worktree& worktree, const std::string& baseline);
// `files` are from the top. It is empty if the folder is gone.
[[nodiscard]] Reach reach_of(const Worktree& worktree, std::vector<std::string> files);

}  // namespace annals::verify
