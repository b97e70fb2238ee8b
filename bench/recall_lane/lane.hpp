// The recall lane: importing, searching, outlines and redaction.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "harness/run.hpp"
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

using Words = std::vector<std::string>;
using AnswerOf = std::function<Rows(json::Value output)>;

[[nodiscard]] Trial ask_annals(const Run& run, const std::string& home, const Words& arguments,
                               const AnswerOf& answer_of, const ProcessOptions& options = {});
[[nodiscard]] Engine annals_engine(const Run& run, const std::string& home, Words arguments,
                                   AnswerOf answer_of);
// As rows_of() gives them. Throws if the search was not complete.
[[nodiscard]] Rows hits_by_session(json::Value output);
// Each of these members of the output, as JSON.
[[nodiscard]] AnswerOf members(Words names);

}  // namespace annals::bench
