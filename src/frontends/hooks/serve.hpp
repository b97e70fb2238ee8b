// The hook frontend: one event from a host on standard input, and its JSON or nothing on the
// output.
#pragma once

#include "api/arguments.hpp"
#include "api/context.hpp"

namespace annals::hooks {

// Always returns 0. A fault is no opinion, and a line in the log that `doctor` shows.
int serve(const api::Arguments& arguments, const api::Caller& program);

}  // namespace annals::hooks
