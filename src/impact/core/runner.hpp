// A program that runs tests: how it is started, and how it tells what failed.
#pragma once

#include <set>
#include <span>

#include "impact/core/tree.hpp"

namespace annals::impact {

class Runner;

struct Launch {
  std::vector<std::string> words;
  std::vector<std::string> variables;  // NAME=VALUE, on top of the caller's.
  bool operator==(const Launch&) const = default;
};

// Tests that are run together.
struct Suite {
  const Runner* runner = nullptr;  // Null if none is known.
  std::string config;              // The file of the runner's settings.
  std::string folder;              // Where it starts.
  // Each start that the project makes of it, as its flags without the tests' paths.
  std::vector<Launch> starts{Launch()};
  bool operator==(const Suite&) const = default;
};

// One turn of a runner.
struct Batch {
  const Tree* tree = nullptr;
  const Suite* suite = nullptr;
  std::span<const std::string> tests;  // From the top.
  bool is_whole = false;               // The runner may find the tests itself.
  std::string scratch;                 // An empty folder, for a report.
  std::string cache;                   // A folder that outlasts the run, for a build.
};

// Each is a constant, so that its address names it.
class Runner {
 public:
  [[nodiscard]] virtual std::string_view name() const = 0;
  // What to run in the suite's folder, until one fails. Throws `not_found` if it is not installed.
  [[nodiscard]] virtual std::vector<Launch> launches(const Batch& batch) const = 0;
  [[nodiscard]] virtual bool has_passed(int status, const Batch& /*batch*/) const {
    return status == 0;
  }
  // After a launch failed. Empty if the runner does not tell.
  [[nodiscard]] virtual std::set<std::string> failures(const Batch& /*batch*/,
                                                       std::string_view /*output*/) const {
    return {};
  }
  // Whether it finds its tests itself, if a batch is whole.
  [[nodiscard]] virtual bool finds_tests() const { return false; }
  // Whether failures() needs the output, which then cannot go straight to a terminal.
  [[nodiscard]] virtual bool reads_output() const { return false; }
  // Whether a record needs one start for each test file, as they would share their modules.
  [[nodiscard]] virtual bool records_files_apart() const { return false; }
  // Whether its tests use the project through a browser, which no import shows.
  [[nodiscard]] virtual bool drives_browser() const { return false; }

 protected:
  Runner() = default;
  ~Runner() = default;
};

// For a runner whose suite passes or fails as one: a test target, or a whole build.
class IndivisibleRunner : public Runner {
 public:
  [[nodiscard]] std::set<std::string> failures(const Batch& batch,
                                               std::string_view /*output*/) const override {
    return {batch.tests.begin(), batch.tests.end()};
  }

 protected:
  ~IndivisibleRunner() = default;
};

// Looks in the `local` folders, such as ".venv/bin", of `folder` and those above it, and then on
// the PATH. Empty if it is in none.
[[nodiscard]] std::string look_for_program(const Tree& tree, const std::string& folder,
                                           std::string_view name,
                                           std::initializer_list<std::string_view> local = {});
// Likewise, but throws `not_found`.
[[nodiscard]] std::string find_program(const Tree& tree, const std::string& folder,
                                       std::string_view name,
                                       std::initializer_list<std::string_view> local = {});
// One launch for each of the suite's starts: `before`, the start's own flags, and `after`.
[[nodiscard]] std::vector<Launch> around_starts(const Suite& suite,
                                                const std::vector<std::string>& before,
                                                const std::vector<std::string>& after);
// The batch's tests as arguments. None if it is whole.
[[nodiscard]] std::vector<std::string> test_arguments(const Batch& batch);
// Of two entries for one name, that of `variables` stays.
[[nodiscard]] Environment with_variables(const Environment& environment,
                                         const std::vector<std::string>& variables);

// Runs a command that lists tests, and so the project's code. In its output, absolute paths become
// paths from the top, with a slash before them. Throws if its status is not among `good`.
[[nodiscard]] std::string ask_runner(const Tree& tree, const Suite& suite, const Launch& launch,
                                     std::initializer_list<int> good = {0});
// Whether a program on the PATH, which runs no code of the project, ends well.
[[nodiscard]] bool check_with(const Tree& tree, std::vector<std::string> words);

}  // namespace annals::impact
