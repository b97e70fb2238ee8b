// What has changed in a worktree since a task was claimed, and the tests that this can reach.
#pragma once

#include "base/config.hpp"
#include "impact/plan/plan.hpp"

namespace annals::verify {

struct Worktree {
  std::string top;
  std::string store;
  Environment environment;
  const Config* config = nullptr;
};

// The worktree's state as text: HEAD's id, then a "hash path" line for each file that differs from
// it. Empty outside a repository.
[[nodiscard]] std::string take_baseline(const std::string& top, const Environment& environment);

// The tests that a set of changes can affect.
struct Reach {
  impact::Plan plan;
  std::vector<std::string> command;  // The user's, for what the plan's tests cannot judge.
  // Either of these means that the change may have switched off its own tests.
  bool has_lost_tests = false;
  bool changes_settings = false;
  std::vector<std::string> flags;  // With these, `annals affected` makes the same plan.

  std::int64_t changed_before = 0;  // Files that differed at the claim, and are left out.

  [[nodiscard]] bool has_code_to_test() const;
};

// Without a baseline, the changes are those not yet committed.
[[nodiscard]] Reach reach_since(const Worktree& worktree, const std::string& baseline);
// `files` are relative to the worktree's root. The result is empty if that folder is gone.
[[nodiscard]] Reach reach_of(const Worktree& worktree, std::vector<std::string> files);

}  // namespace annals::verify
