// The profile of a long, indexed session, against ripgrep's scan of its log.
#pragma once

#include "harness/run.hpp"

namespace annals::bench {

void run_profile_lane(Run& run);

}  // namespace annals::bench
