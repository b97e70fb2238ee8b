// Runs a plan's tests, with no shell, and remembers which failed and what they used.
#pragma once

#include "impact/plan/plan.hpp"

namespace annals::impact {

enum class Extent : std::uint8_t {
  selected,
  all,     // Every test, by its runner.
  shadow,  // The project's own whole command.
};

struct RunRequest {
  std::string store;
  std::vector<std::string> runner;   // Empty: the one that each test is written for.
  std::vector<std::string> command;  // From command_for_unjudged().
  Extent extent = Extent::selected;
  std::string record_path;          // Empty: nothing is recorded.
  const Record* record = nullptr;   // The one that the plan was made with.
  bool keeps_output_clear = false;  // The runner's output goes to standard error.
  Stop stop;
};

// Its lists are sorted.
struct RunReport {
  int status = 0;  // Of the first runner that failed.
  std::vector<std::string> failed;
  std::vector<std::string> missed;       // They failed, and the plan had left them out.
  std::vector<std::string> unknown;      // They ran, and are not among the plan's tests at all.
  std::optional<std::int64_t> recorded;  // The tests in the new record.
  std::string unsaved;                   // Why the failures or the record could not be kept.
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
