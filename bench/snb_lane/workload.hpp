// Queries on the whole schema, from a folder outside the project, beside LadybugDB.
#pragma once

#include "harness/run.hpp"

namespace annals::bench {

// The folder holds full-schema.toml and queries.json, which is a list of
// {"name": ..., "query": ..., "params": {...}}, with "ladybug_query" where its wording differs.
void measure_workload(Run& run, const std::string& folder);

}  // namespace annals::bench
