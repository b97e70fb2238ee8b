// The tests, builds and linters that failed when a session last ran them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "events/checks.hpp"
#include "events/event.hpp"

namespace annals::answers {

struct FailingCheck {
  std::string command;
  std::int64_t seq = 0;             // Of its result.
  std::vector<std::string> errors;  // The most telling lines of its output.
  std::int64_t edits_since = 0;     // Which may have mended it.
  // The seq of a run since then that showed no failure, but was narrower or had no clear result.
  std::int64_t later_run = 0;
};

class FailingChecks {
 public:
  // Each event once, in order.
  void add(std::int64_t seq, const Event& event);
  // The latest first.
  [[nodiscard]] std::vector<FailingCheck> list() const;

 private:
  struct Run {
    FailingCheck failure;
    std::vector<Check> checks;  // Those that no later run has repeated.
  };

  void add_result(std::int64_t seq, const Event& result);

  std::map<std::string, Run> open_;  // By call id.
  std::vector<Run> failed_;
};

}  // namespace annals::answers
