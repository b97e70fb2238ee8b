// Runs a plan's tests, with no shell, and remembers which failed.
#pragma once

#include "impact/core/plan.hpp"

namespace annals::impact {

struct RunRequest {
  std::string store;
  std::vector<std::string> runner;   // Empty: the one that each test is written for.
  std::vector<std::string> command;  // From command_for_unjudged().
  bool is_shadow = false;            // Also those that the plan leaves out.
  bool keeps_output_clear = false;   // The runner's output goes to standard error.
  Stop stop;
};

struct RunReport {
  int status = 0;  // Of the first runner that failed.
  std::vector<std::string> failed;
  std::vector<std::string> missed;  // They failed, and the plan had left them out.
  std::string unsaved;              // Why the failures could not be remembered.
};

// The user's own command for the changes that the plan's tests cannot judge. Empty if there are no
// such changes, or if no command is named.
[[nodiscard]] std::vector<std::string> command_for_unjudged(const Plan& plan,
                                                            const ImpactSettings& settings);
// Names those changes, for an error. There must be one.
[[nodiscard]] std::string describe_unjudged(const Plan& plan);

[[nodiscard]] RunReport run_tests(const Project& project, const Plan& plan,
                                  const RunRequest& request);
[[nodiscard]] std::vector<std::string> failed_last_time(const std::string& store,
                                                        const std::string& top);

}  // namespace annals::impact
