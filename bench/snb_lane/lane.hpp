// Seven short reads, derived from the LDBC Social Network Benchmark, and the load before them.
#pragma once

#include "base/embedded.hpp"
#include "harness/run.hpp"

namespace annals::bench {

void run_snb_lane(Run& run);

// Generated from examples/snb.
[[nodiscard]] std::span<const EmbeddedFile> snb_files();

}  // namespace annals::bench
