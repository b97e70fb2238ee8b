// Runs a command with its first, its second, ... call failing, until none is left to fail.
#pragma once

#include <functional>

#include "cli/sandbox.hpp"

namespace annals::testing {

// Its parameter is the kind of call, as in faults/failing_calls.cpp.
class Faults : public ::testing::TestWithParam<const char*> {
 public:
  static constexpr const char* preload = "LD_PRELOAD=" ANNALS_FAILING_CALLS;

 protected:
  using State = std::function<std::string()>;

  // What these commands print is the state.
  State answers_of(std::vector<Words> commands);

  // The state must be the one before the command or after it, and the error must be clear.
  void fail_each_call(Words words, const State& state);
  // For a command that works in steps: to run it again must finish the job.
  void fail_and_repeat(Words words, const State& state);
  // `check` gets the output of each run in which a call failed. Each starts from the same home.
  void for_each_failure(const Command& command, const std::function<void(const Output&)>& check);

  Sandbox box;
  bool can_answer_unchanged = false;  // The command does not need the write that it tries.

 private:
  // The states before and after a run in which nothing fails. It leaves the home as it was.
  std::pair<std::string, std::string> rehearse(const Words& words, const State& state);
  void copy_folder(const char* from, const char* to);
  void expect_clear_error(const Output& output);
};

}  // namespace annals::testing
