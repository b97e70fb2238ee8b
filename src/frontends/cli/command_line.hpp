// From the words of a command line to an operation and its arguments.
#pragma once

#include <span>

#include "ops/operations.hpp"

namespace annals::cli {

struct Invocation {
  const ops::Operation* operation = nullptr;  // Null if none was named.
  ops::RawArguments arguments;
};

// Fills in `invocation` as far as it gets, so that a usage error can name the operation.
// Throws `usage`, with a suggestion for a mistyped command or flag.
void parse_command_line(std::span<char*> words, Invocation& invocation);

}  // namespace annals::cli
