// Runs a lane on another machine, and brings its receipt back.
#pragma once

#include <vector>

#include "base/os/stop.hpp"
#include "harness/report.hpp"

namespace annals::bench {

struct RemoteJob {
  std::string lane;
  std::vector<std::string> flags;    // Of annals-bench run.
  std::vector<std::string> engines;  // Each must be in the report. Peers among them are installed.
  // An annals-bench that is there already. Without one, HEAD is sent and built.
  std::string program;
  std::string folder;  // New, on this machine: for summary.md, report.json and log.txt.
};

struct Machine {
  std::string host;  // As ssh takes it.
  std::vector<std::string> ssh_options;
};

// Throws unless all went well; what was collected until then is kept.
void run_remotely(const RemoteJob& job, const Machine& machine, const Stop& stop);
// Throws unless the folder holds a passing report with every engine, and its summary.
void check_collection(const RemoteJob& job, int status);
// Until it accepts a login, or throws after five minutes.
void wait_for_ssh(const Machine& machine, const Stop& stop);

}  // namespace annals::bench
