// Times engines on one request. Right comes before fast: unless every answer agrees by value and
// in order, the run fails and none of the request's times is kept.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/report.hpp"

namespace annals::bench {

using Rows = std::vector<std::string>;

struct Trial {
  Sample sample;
  Rows answer;  // Worked out after the timed part.
};

struct Engine {
  std::string name;
  std::function<Trial()> run;  // Throws if the engine fails.
  // For an engine that does another job as a yardstick: its own known answer.
  std::optional<Rows> expected;
  bool is_whole_process = true;
};

struct Contest {
  std::string request;
  std::optional<Rows> expected;  // Without one, the engines must still agree with each other.
  std::vector<Engine> engines;
  std::int64_t samples = 1;
  bool warms_up = true;
};

// The engines take turns, and each round another goes first.
void hold(const Contest& contest, Report& report);

}  // namespace annals::bench
