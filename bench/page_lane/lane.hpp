// Many clients of `annals serve` while a large history is imported.
#pragma once

#include "harness/run.hpp"

namespace annals::bench {

void run_page_lane(Run& run);

}  // namespace annals::bench
