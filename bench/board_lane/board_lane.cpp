#include <fmt/format.h>

#include <algorithm>

#include "base/os/files.hpp"
#include "board_lane/lane.hpp"
#include "harness/answers.hpp"

namespace annals::bench {
namespace {

Trial ask_board(const Run& run, const std::string& home, std::vector<std::string> arguments,
                std::string_view member, std::string_view field) {
  arguments.emplace_back("--all-workspaces");
  return ask_annals(run, home, arguments,
                    [&](json::Value output) { return Rows{output[member][field].to_json()}; });
}

// `home` holds the dense board, and no other process has it open.
void measure_fresh_processes(Run& run, const std::string& home, const std::string& label,
                             std::int64_t facts) {
  const std::string page = "Opening the store for a page, " + label;
  run.hold_quick({page,
                  Rows{std::to_string(facts)},
                  {{"annals", [&] {
                      return ask_board(run, home, {"board", "--view", "late", "--limit", "100"},
                                       "totals", "late");
                    }}}});
  run.add_peak_memory(page + ": memory in MB", {page, "annals"}, 30);

  std::int64_t wal_bytes = 0;
  const auto add_blocker = [&] {
    Trial trial = ask_board(
        run, home, {"fact", "add", "one more", "--task", "1", "--kind", "blocker"}, "fact", "late");
    wal_bytes = std::max(
        wal_bytes, stamp_of_file(store_in(home) + "/board.db-wal").value_or(FileStamp{}).size);
    return trial;
  };
  run.hold_quick({"Adding a blocker, " + label, Rows{"true"}, {{"annals", add_blocker}}});
  run.report().figures.push_back(
      {"The largest WAL between writes in MB", static_cast<double>(wal_bytes) / 1e6});

  const auto create = [&] {
    remove_tree(home + "/new");
    return ask_board(run, home, {"board", "--store", home + "/new"}, "totals", "pending");
  };
  run.hold_quick(
      {"Migrating an empty store to the current format", Rows{"0"}, {{"annals", create}}});
}

}  // namespace

void run_board_lane(Run& run) {
  run.report().conditions.emplace_back(
      "The board has a WAL with synchronous=FULL. A page is 25 late blockers, with their rows and "
      "the total.");
  measure_task_list(run);
  const std::vector<std::int64_t> sizes =
      run.options().is_full_scale ? std::vector<std::int64_t>{10'000, 100'000, 1'000'000}
                                  : std::vector<std::int64_t>{6000, 9000, 12'000};
  for (const auto& [shape, name] : {std::pair(Shape::sparse, "Sparse"),
                                    {Shape::siblings, "Finished siblings"},
                                    {Shape::dense, "Dense"}}) {
    BoardFixtures fixtures;
    for (const std::int64_t facts : sizes) {
      fixtures.push_back(std::make_unique<BoardFixture>(
          fmt::format("{}/boards/{}", run.folder(), facts), shape, facts));
    }
    run.report().fixtures[name] =
        fmt::format("{} to {}", fixtures.front()->label(), fixtures.back()->label());
    measure_pages(run, name, fixtures);
    if (shape == Shape::siblings) {
      for (const auto& fixture : fixtures) fixture->reopen_siblings();
      measure_pages(run, "Pending siblings", fixtures);
    }
    if (shape == Shape::dense) measure_indexes(run, *fixtures.back());
    const std::string home = fixtures.back()->home();
    const std::string label = fixtures.back()->label();
    fixtures.back()->store().db().checkpoint();
    fixtures.clear();
    if (shape == Shape::dense) measure_fresh_processes(run, home, label, sizes.back());
    remove_tree(run.folder() + "/boards");
  }
}

}  // namespace annals::bench
