// Pages of late blockers: as Annals reads them, by the planner's choice, by each candidate index,
// and by hashing all members.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "board_lane/lane.hpp"

namespace annals::bench {
namespace {

constexpr std::size_t page_rows = 25;
constexpr std::string_view ours = "annals";
constexpr std::string_view planner = "the planner's choice";
constexpr std::string_view baseline = "hashing all members";

enum class Position : std::uint8_t { first, middle, last, exhausted, empty };
constexpr std::array position_names{"first", "middle", "last", "exhausted", "empty"};

struct PageRequest {
  board::Selection selection;
  std::int64_t after = 0;  // The id that the page before ended with.
  std::string token;
  Rows expected;
};

PageRequest page_request(BoardFixture& fixture, bool of_one_task, Position position) {
  PageRequest request{{board::List::late, of_one_task ? first_task : 0, fixture_run}};
  if (position == Position::empty) {
    request.selection = of_one_task
                            ? board::Selection{board::List::late, task_without_facts, fixture_run}
                            : board::Selection{board::List::late, 0, "run-2"};
  }
  const std::vector<std::int64_t> members = fixture.members(request.selection);
  const std::size_t all = members.size();
  const std::size_t start =
      std::array<std::size_t, 5>{0, all / 2, all - std::min(all, page_rows), all, 0}.at(
          static_cast<std::size_t>(position));
  for (std::size_t at = start; at < std::min(all, start + page_rows); ++at)
    request.expected.push_back(std::to_string(members[at]));
  request.expected.push_back(fmt::format("of {}", all));
  if (start == 0) return request;
  // The token that a walk would have come to.
  board::Page page = board::read_page(fixture.store(), fixture.scope(), request.selection, "", 1);
  page.members = {{.id = request.after = members[start - 1]}};
  request.token = page.token_after(1);
  return request;
}

// The simple way to keep the pages' promise, and the cost that the change log avoids.
board::Page page_by_hashing(BoardFixture& fixture, const PageRequest& request) {
  const board::Selection& selection = request.selection;
  const std::string run = selection.run.value_or("");
  db::Rows rows = fixture.store().db().query(
      fmt::format(
          "SELECT id FROM facts WHERE {} = ? AND run = ? AND standing = 2 AND standing != 0 "
          "ORDER BY id DESC",
          selection.task != 0 ? "task" : "board"),
      selection.task != 0 ? static_cast<Hash>(selection.task) : fixture.scope().own(), run);
  board::Page page;
  for (; rows.next(); ++page.total) {
    page.subject = hash_number(rows.hash(0), page.subject);
    if (page.members.size() < page_rows && (request.after == 0 || rows.integer(0) < request.after))
      page.members.push_back({.id = rows.integer(0)});
  }
  return page;
}

Trial try_page(BoardFixture& fixture, const PageRequest& request, std::string_view way) {
  db::Database& db = fixture.store().db();
  std::optional<std::string_view> index;
  if (way != ours) index = way == planner ? "" : way;
  board::Page page;
  const auto read = [&] {
    const db::Transaction snapshot = db.snapshot();
    page = way == baseline ? page_by_hashing(fixture, request)
                           : board::read_page(fixture.store(), fixture.scope(), request.selection,
                                              request.token, page_rows, index);
    for (const board::Place& member : page.members)
      std::ignore = board::load_fact(fixture.store(), member.id);
  };
  const std::int64_t steps = db.steps();
  Trial trial{time_call(read)};
  const auto steps_taken = static_cast<double>(db.steps() - steps);
  // One quick page is too short to time.
  if (constexpr int repeats = 50; trial.sample.wall_ms < 2) {
    const Sample all = time_call([&] {
      for (int left = repeats; left > 0; --left) read();
    });
    trial.sample = {all.wall_ms / repeats, all.cpu_ms / repeats};
  }
  trial.sample.steps = steps_taken;
  for (const board::Place& member : page.members) trial.answer.push_back(std::to_string(member.id));
  trial.answer.push_back(fmt::format("of {}", page.total));
  return trial;
}

std::string engine_name(std::string_view way, const BoardFixture& fixture) {
  return fmt::format("{}, {}", way, fixture.label());
}

// Returns Annals' time on the largest board over that on the smallest.
double measure_page(Run& run, const std::string& name, const BoardFixtures& fixtures,
                    bool of_one_task, Position position) {
  Contest contest{name + ", every way"};
  // The sizes take many short turns, so that a change in the machine's speed hits them alike.
  Contest alone{name};
  for (const auto& fixture : fixtures) {
    const PageRequest request = page_request(*fixture, of_one_task, position);
    for (const std::string_view way : {ours,
                                       planner,
                                       baseline,
                                       {"blockers_by_task_and_run"},
                                       {"blockers_by_run"},
                                       {of_one_task ? "facts_by_task" : "facts_by_run"}}) {
      contest.engines.push_back(
          {engine_name(way, *fixture),
           [&fixture, request, way] { return try_page(*fixture, request, way); }, request.expected,
           false});
      if (way == ours) alone.engines.push_back(contest.engines.back());
    }
  }
  run.hold_slow(contest);
  run.hold_quick(alone);
  const Series* small = run.report().find(name, engine_name(ours, *fixtures.front()));
  const Series* large = run.report().find(name, engine_name(ours, *fixtures.back()));
  if (small == nullptr || large == nullptr) return 0;
  if (large->samples.front().steps > small->samples.front().steps) {
    run.report().failures.push_back(name + ": the page takes more steps on the larger board");
  }
  std::vector<double> ratios;
  ratios.reserve(large->samples.size());
  for (std::size_t turn = 0; turn < large->samples.size(); ++turn)
    ratios.push_back(large->samples[turn].wall_ms / small->samples[turn].wall_ms);
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

}  // namespace

void measure_pages(Run& run, const std::string& shape, const BoardFixtures& fixtures) {
  double worst = 0;
  for (const bool of_one_task : {true, false}) {
    for (std::size_t at = 0; at < position_names.size(); ++at) {
      const std::string name = fmt::format("{}: {} page of {}", shape, position_names.at(at),
                                           of_one_task ? "one task" : "all");
      worst = std::max(worst,
                       measure_page(run, name, fixtures, of_one_task, static_cast<Position>(at)));
    }
  }
  run.report().figures.push_back({fmt::format("{}: the worst page at {} over {}", shape,
                                              fixtures.back()->label(), fixtures.front()->label()),
                                  worst, 1.5});
  if (shape != "Dense") return;
  const std::string middle = "Dense: middle page of all, every way";
  run.add_ratio("A continuation over hashing all members, " + fixtures[1]->label(),
                {middle, engine_name(ours, *fixtures[1])},
                {middle, engine_name(baseline, *fixtures[1])}, 0.05);
}

}  // namespace annals::bench
