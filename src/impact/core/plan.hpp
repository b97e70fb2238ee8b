// Which tests a change can reach, and why. A missed test is the worst fault, so doubt selects.
#pragma once

#include "base/os/stop.hpp"
#include "impact/core/cache.hpp"
#include "impact/core/project.hpp"

namespace annals::impact {

enum class Mode : std::uint8_t { none, affected, full };
enum class Cause : std::uint8_t {
  changed,
  imports,
  configuration,
  warning,
  failed,
  always,
  browser,
  unknown_changes,
  unaccounted
};

[[nodiscard]] std::string_view name_of(Mode mode);
[[nodiscard]] std::string_view name_of(Cause cause);

struct Reason {
  std::string test;  // Empty if it selects them all.
  Cause cause = Cause::changed;
  std::string file;
  std::vector<std::string> chain;  // The shortest, from the test or the configuration to the file.
  std::string message;
  auto operator<=>(const Reason&) const = default;
};

// Every list is sorted, and every path is from the top.
struct Plan {
  Mode mode = Mode::none;
  std::string folder;  // The project's.
  std::vector<std::string> tests;
  std::vector<std::string> others;  // The tests that are left out.
  std::vector<Reason> reasons;
  std::vector<Warning> warnings;
  std::vector<std::string> changed;
  std::vector<std::string> untested;
  std::vector<std::string> unjudged;  // Changed code on which these tests can give no verdict.
  // Doubt may select tests for a change to a document. That no runner is known is then no fault.
  bool can_go_unrun = false;
  std::map<std::string, Runner> imported_runners;  // By test.
};

struct PlanRequest {
  ImpactSettings settings;
  std::vector<std::string> failed_last_time;
  bool follows_types = false;
  Stop stop;
};

[[nodiscard]] Plan make_plan(const Project& project, const PlanRequest& request,
                             SummaryCache& cache);

}  // namespace annals::impact
