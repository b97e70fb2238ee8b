// The team lane: pushing to PostgreSQL, and searching there, as a role that owns nothing.
#pragma once

#include "harness/run.hpp"

namespace annals::bench {

void run_team_lane(Run& run);

}  // namespace annals::bench
