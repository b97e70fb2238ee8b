// Other processes. No shell is involved, and each gets only the environment that it is given.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/os/environment.hpp"
#include "base/os/stop.hpp"

namespace annals {

struct Command {
  // The program, by its path or a name on our PATH, and its arguments.
  std::vector<std::string> words;
  Environment environment;
  std::string folder;                    // Empty: the current one.
  std::string input_path = "/dev/null";  // Empty: the output's descriptor, which is a socket.
  std::string output_path = "/dev/null";
  std::string error_path = "/dev/null";  // Empty: with the output.
  bool is_in_foreground = false;         // It shares our input, our error stream and our Ctrl-C.
};

struct Exit {
  int status = 0;  // 128 and the signal's number, if one ended it.
  std::int64_t cpu_us = 0;
  std::int64_t peak_memory_bytes = 0;
};

// A child in a session of its own. It outlives this object, and this process, unless waited for.
class Process {
 public:
  // With a descriptor, the output goes there instead of to the command's path.
  explicit Process(const Command& command, int output_descriptor = -1);

  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;
  void signal_all(int number) const;  // Its own children too.
  [[nodiscard]] bool has_ended() const;
  [[nodiscard]] Exit wait() const;

 private:
  pid_t id_ = 0;
};

struct Captured {
  int status = 0;
  std::string output;
  bool was_stopped = false;
};

// Runs it to its end or until `stop`, and then ends whatever it left running. Of longer output,
// at least the last `keep_bytes` are returned. With a descriptor, all of it is also written there.
[[nodiscard]] Captured capture(const Command& command, const Stop& stop = {},
                               std::size_t keep_bytes = SIZE_MAX / 2, int echo_descriptor = -1);

// Replaces this process. Returns only by throwing.
[[noreturn]] void exec(const std::string& program, std::vector<std::string> arguments);

// Of `annals` itself, also when this process is one of its helpers.
[[nodiscard]] std::string path_of_this_program();
// Of a program in libexec/annals.
[[nodiscard]] std::string path_of_helper(std::string_view name);

}  // namespace annals
