// Patterns for the lines that commands print.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/pattern.hpp"

namespace annals {

// What task runners put before each line: "[lint] ", "web:test: ", "api-1  | ".
inline constexpr std::string_view runner_prefix =
    R"((?:\[[a-z][\w:./-]*\] |[\w@/-]+:[a-z][\w:-]*: |[\w-]+-\d +\| )?[ \t]*)";

// What a host says in place of a command's output.
inline constexpr std::string_view unfinished_forms =
    R"(Command running in background|Command was manually backgrounded|Process running with session)"
    R"(|The user doesn't want|Permission to use|\[Request interrupted|<tool_use_error>Sibling)";

// Matches any of the forms at the start of a line, after a runner's prefix.
[[nodiscard]] inline Pattern at_line_start(std::initializer_list<std::string_view> forms) {
  std::string any;
  for (const std::string_view form : forms) any += (any.empty() ? "" : "|") + std::string(form);
  return Pattern("^" + std::string(runner_prefix) + "(?:" + any + ")");
}

}  // namespace annals
