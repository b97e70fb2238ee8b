// Times a whole process, or a function in this one.
#pragma once

#include <functional>
#include <string>

#include "base/os/process.hpp"
#include "harness/report.hpp"

namespace annals::bench {

struct TimedOutput {
  Sample sample;
  std::string output;
};

struct ProcessOptions {
  int highest_good_status = 0;  // grep and its kin exit with 1 for no match.
  // If set, the process is interrupted after this long, and timed from then.
  std::int64_t interrupt_after_ms = 0;
};

// Its output passes through files in `folder`. Throws if it fails or dies.
[[nodiscard]] TimedOutput time_process(Command command, const std::string& folder,
                                       const ProcessOptions& options = {});

[[nodiscard]] Sample time_call(const std::function<void()>& work);

}  // namespace annals::bench
