// Which tests a change can reach, and why.
#pragma once

#include "base/os/stop.hpp"
#include "impact/plan/cache.hpp"
#include "impact/plan/project.hpp"
#include "impact/plan/reason.hpp"
#include "impact/record/record.hpp"

namespace annals::impact {

enum class Mode : std::uint8_t { none, affected, full };

[[nodiscard]] std::string_view name_of(Mode mode);
[[nodiscard]] std::string_view name_of(Cause cause);
// What a reason rests on: "source", "record", "settings" or "last_run".
[[nodiscard]] std::string_view evidence_for(Cause cause);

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
  bool has_runner = false;
  std::map<std::string, Suite> suites;  // By test.

  std::vector<std::string> vouched;  // The tests for which the record still holds.
  std::int64_t spared = 0;           // How many fewer it selects than the source alone would.
};

struct PlanRequest {
  ImpactSettings settings;
  std::vector<std::string> failed_last_time;
  const Record* record = nullptr;
  bool follows_types = false;
  Stop stop;
};

[[nodiscard]] Plan make_plan(const Project& project, const PlanRequest& request,
                             SummaryCache& cache);

}  // namespace annals::impact
