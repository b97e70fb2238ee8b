// Which program a command really starts, behind wrappers such as env, sudo, npx and `uv run`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shell/script.hpp"

namespace annals::shell {

struct Unwrapped {
  std::span<const Word> words;  // The program and its arguments, in the command's own words.
  bool is_task = false;         // The first word names a project's task, as after `mise run`.
};

// A wrapper that is given nothing to start is itself the program.
[[nodiscard]] Unwrapped unwrap(const Command& command);

struct Invocation {
  std::string program;  // Without its folder.
  std::vector<std::string> arguments;
  bool is_task = false;
  bool reads_pipe = false;
  std::optional<std::string> folder;  // As in Command.
};

// Each program that the line starts, those in the script of `bash -c` too.
[[nodiscard]] std::vector<Invocation> invocations(std::string_view line);

}  // namespace annals::shell
