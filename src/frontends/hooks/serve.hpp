// The hook frontend: one event from a host on standard input, and its JSON or nothing on the
// output.
#pragma once

#include "ops/context/context.hpp"
#include "ops/core/parameter.hpp"

namespace annals::hooks {

// Always returns 0. A fault is no opinion, and a line in the log that `doctor` shows.
int serve(const ops::RawArguments& arguments, const ops::Client& program);

}  // namespace annals::hooks
