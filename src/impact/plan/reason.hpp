// Why a test is in a plan.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace annals::impact {

enum class Cause : std::uint8_t {
  changed,
  imports,
  configuration,
  warning,
  failed,
  always,
  browser,
  unknown_changes,
  unaccounted,
  recorded,
};

struct Reason {
  std::string test;  // Empty if it selects them all.
  Cause cause = Cause::changed;
  std::string file;
  std::vector<std::string> chain;  // The shortest, from the test or the configuration to the file.
  std::string message;
  auto operator<=>(const Reason&) const = default;
};

}  // namespace annals::impact
