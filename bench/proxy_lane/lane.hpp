// A streamed reply through the recording proxy, against the same reply without it.
#pragma once

#include "harness/run.hpp"

namespace annals::bench {

void run_proxy_lane(Run& run);

}  // namespace annals::bench
