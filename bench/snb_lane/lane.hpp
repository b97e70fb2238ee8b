// Derived from the LDBC Social Network Benchmark: a load, seven short reads, and queries on the
// whole schema.
#pragma once

#include "base/embedded.hpp"
#include "harness/run.hpp"

namespace annals::bench {

void run_snb_lane(Run& run);

// Generated from examples/snb.
[[nodiscard]] std::span<const EmbeddedFile> snb_files();

}  // namespace annals::bench
