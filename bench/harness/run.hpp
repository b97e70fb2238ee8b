// One run of a lane: what the lane is given, and what happens before and after it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/contest.hpp"
#include "harness/peers.hpp"
#include "harness/timing.hpp"

namespace annals::bench {

struct RunOptions {
  std::string program;  // annals
  std::string out;
  bool is_full_scale = false;
  std::int64_t samples = 5;
  bool requires_all_peers = false;
  std::string checkout;  // For the impact lane, in place of its own projects.
  // For the snb lane, a further data set. For the model and real lanes, a store's models folder.
  std::string data;
  std::int64_t factor = 0;            // For the snb lane: a further scale factor.
  std::string workload;               // For the snb lane: a folder with queries, and their schema.
  std::vector<std::string> left_out;  // Peers, and parts of a lane.
  // The rest is for the real lane.
  std::vector<std::string> histories;  // Git folders, to be laid out as a home.
  std::string home;                    // One that is laid out already.
  std::string baseline;                // Another build of annals.
  std::string locomo;                  // A copy of locomo10.json.
};

class Run {
 public:
  Run(RunOptions options, std::string folder, Report& report);

  [[nodiscard]] const RunOptions& options() const { return options_; }
  // Disposable.
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] Report& report() { return *report_; }

  [[nodiscard]] bool leaves_out(std::string_view name) const;
  // Its path; empty if it is unavailable or left out.
  [[nodiscard]] std::string peer(std::string_view name);
  // In `home`, with only that in its environment.
  [[nodiscard]] TimedOutput time(const std::string& home, std::vector<std::string> words,
                                 const ProcessOptions& options = {}) const;
  // Annals with --json.
  [[nodiscard]] TimedOutput annals(const std::string& home, std::vector<std::string> arguments,
                                   const ProcessOptions& options = {}) const;

  // A request of a few milliseconds is noisier, and gets more samples.
  void hold_quick(Contest contest);
  void hold_slow(Contest contest);

  struct SeriesName {
    std::string request;
    std::string engine;
  };
  // Of medians; left out if the peer of `under` is unavailable or a request failed.
  void add_ratio(std::string name, const SeriesName& over, const SeriesName& under,
                 std::optional<double> at_most);
  // In MB; left out if the series did not run.
  void add_peak_memory(std::string name, const SeriesName& of, std::optional<double> at_most);
  // For a target that means nothing on the small fixtures of a smoke run.
  [[nodiscard]] std::optional<double> at_full_scale(std::optional<double> at_most) const;

 private:
  RunOptions options_;
  std::string folder_;
  Report* report_;
  std::map<std::string, std::string, std::less<>> peer_paths_;
};

struct Lane {
  std::string_view name;
  void (*run)(Run& run);
};

struct Receipt {
  Report report;
  std::string path;
};

// Writes a new receipt, also for a run that failed. Only one that passed joins the history file.
[[nodiscard]] Receipt run_lane(const Lane& lane, const RunOptions& options);

}  // namespace annals::bench
