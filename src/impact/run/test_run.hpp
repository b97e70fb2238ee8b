// Starts the runners of one plan, and finds out which tests failed.
#pragma once

#include "impact/record/recorder.hpp"
#include "impact/run/run.hpp"

namespace annals::impact {

class TestRun {
 public:
  // `recorder` may be null.
  TestRun(const Project& project, const Plan& plan, const RunRequest& request, Recorder* recorder);

  // Throws for a runner that is missing, before any has started.
  [[nodiscard]] RunReport run();

 private:
  struct Group {
    Suite suite;
    std::vector<std::string> tests;
    bool is_observed = false;
  };
  struct Outcome {
    int status = 0;
    std::set<std::string> failed;  // Empty if nothing told which.
  };

  [[nodiscard]] std::vector<Group> groups_of(const std::vector<std::string>& tests) const;
  [[nodiscard]] std::vector<Launch> launches_of(const Batch& batch) const;
  [[nodiscard]] Batch batch_of(const Group& group, std::span<const std::string> tests,
                               bool is_whole) const;
  [[nodiscard]] std::size_t batch_size(const Group& group,
                                       std::span<const std::string> tests) const;
  Outcome start(const Group& group, std::span<const std::string> tests, bool is_whole);
  int execute(const Launch& launch, const Group& group, std::string* output);
  void run_group(const Group& group);
  [[nodiscard]] std::vector<std::string> run_own_commands();
  void run_declared_suites();

  const Project* project_;
  const Tree* tree_;
  const Plan* plan_;
  const RunRequest* request_;
  Recorder* recorder_;
  Observatory observatory_;
  bool runs_all_;
  int status_ = 0;
  std::set<std::string> seen_;
  std::set<std::string> failed_;
  std::vector<std::string> failed_commands_;  // The project's own.
};

}  // namespace annals::impact
