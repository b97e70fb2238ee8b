// Planning tests, whole-process, against Jest and Vitest.
#pragma once

#include "harness/run.hpp"

namespace annals::bench {

void run_impact_lane(Run& run);

}  // namespace annals::bench
