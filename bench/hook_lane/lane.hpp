// A tool hook, whole-process, against the start of Node.js.
#pragma once

#include "harness/run.hpp"

namespace annals::bench {

void run_hook_lane(Run& run);

}  // namespace annals::bench
