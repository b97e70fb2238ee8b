// Other processes. No shell is involved, and each gets only the environment that it is given.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/environment.hpp"

namespace annals {

struct Command {
  std::vector<std::string>
      words;  // The program, by its path or a name on our PATH, and its arguments.
  Environment environment;
  std::string folder;  // Empty: the current one.
  std::string input_path = "/dev/null";
  std::string output_path = "/dev/null";
  std::string error_path = "/dev/null";
};

struct Exit {
  int status = 0;  // 128 and the signal's number, if one ended it.
  std::int64_t cpu_us = 0;
  std::int64_t peak_memory_bytes = 0;
};

// A child in a session of its own. It outlives this object, and this process, unless waited for.
class Process {
 public:
  explicit Process(const Command& command);

  void signal(int number) const;
  [[nodiscard]] Exit wait() const;

 private:
  pid_t id_ = 0;
};

[[nodiscard]] std::string path_of_this_program();

}  // namespace annals
