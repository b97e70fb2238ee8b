#include "recall_lane/lane.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "base/os/files.hpp"

namespace annals::bench {

Rows hits_by_session(json::Value output) {
  if (!output["complete"].is_true())
    throw Error(ErrorCode::bad_input, "the search was not complete");
  CountsBySession counts;
  for (const json::Value hit : output["hits"].items()) ++counts[std::string(hit["session"].text())];
  return rows_of(counts);
}

void run_recall_lane(Run& run) {
  for (const char* peer : {"ripgrep", "agentsview", "ccusage"}) std::ignore = run.peer(peer);
  run.report().conditions.emplace_back(
      "Annals writes a WAL with synchronous=NORMAL. Plain FTS5 has no journal and does not sync, "
      "and only its "
      "inserts are timed. agentsview has its defaults.");

  const bool is_full = run.options().is_full_scale;
  const std::int64_t small_bytes = is_full ? 200'000'000 : 2'000'000;
  const Words labels = is_full ? Words{"200 MB", "2 GB"} : Words{"2 MB", "20 MB"};
  for (const bool is_large : {false, true}) {
    const Fixture history = make_history(run.folder() + "/history", labels[is_large ? 1 : 0],
                                         small_bytes * (is_large ? 10 : 1));
    sync();  // Otherwise writing the fixture back to the disk is charged to an engine.
    run.report().fixtures[history.label] = history.description();
    measure_import(run, history, is_large);
    measure_usage(run, history, is_large);
    measure_searches(run, history, is_large);
    measure_insights(run, history, is_large);
    if (is_large) measure_cancellation(run, history);
    if (!is_large) score_ranking(run, history);
    check_decoy(run, history);
    remove_tree(history.home);
  }
  run.add_ratio("Import time, at ten times the input", {"First import, " + labels[1], "annals"},
                {"First import, " + labels[0], "annals"}, 11);
  measure_many_logs(run);
  measure_long_sessions(run);
  measure_redaction(run);
}

}  // namespace annals::bench
