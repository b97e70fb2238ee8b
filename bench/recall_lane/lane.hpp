// The recall lane: importing, searching, outlines and redaction.
#pragma once

#include <string>

#include "harness/answers.hpp"
#include "recall_lane/fixture.hpp"

namespace annals::bench {

void run_recall_lane(Run& run);

// The lane's parts. The first leaves the history imported, for the others. Where targets differ
// by size, `is_large` picks them.
void measure_import(Run& run, const Fixture& history, bool is_large);
void measure_usage(Run& run, const Fixture& history, bool is_large);
void measure_searches(Run& run, const Fixture& history, bool is_large);
void measure_insights(Run& run, const Fixture& history, bool is_large);
void score_ranking(Run& run, const Fixture& history);
void measure_cancellation(Run& run, const Fixture& history);
// Damages the store, and so comes last.
void check_decoy(Run& run, const Fixture& history);
void measure_many_logs(Run& run);
void measure_long_sessions(Run& run);
void measure_redaction(Run& run);

// Of the files directly in it.
[[nodiscard]] double folder_bytes(const std::string& folder);

// As rows_of() gives them. Throws if the search was not complete.
[[nodiscard]] Rows hits_by_session(json::Value output);

}  // namespace annals::bench
