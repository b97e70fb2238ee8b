// One very long session: keeping up with it, and outlining it.
#include <fmt/core.h>

#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "recall_lane/lane.hpp"

namespace annals::bench {
namespace {

// What is printed goes to a file, so that the harness holds none of it.
void measure_memory_of_whole(Run& run, const Fixture& session) {
  const std::string& id = session.last_session;
  const std::string out = run.folder() + "/whole";
  for (const auto& [name, words] :
       std::vector<std::pair<std::string, Words>>{{"show", {"show", id}},
                                                  {"show --json", {"show", id, "--json"}},
                                                  {"show --html", {"show", id, "--html"}},
                                                  {"export", {"export", id}},
                                                  {"profile", {"profile", id}}}) {
    Words command{
        "sh", "-c", R"(exec "$@" > "$0")", out, run.options().program, "--all-workspaces"};
    command.insert(command.end(), words.begin(), words.end());
    const Sample sample = run.time(session.home, command).sample;
    if (stamp_of_file(out).value_or(FileStamp()).size == 0)
      run.report().failures.push_back(name + " printed nothing");
    run.report().figures.push_back({fmt::format("Memory of {} on one long session, MB", name),
                                    sample.peak_memory_bytes / 1e6, 150});
  }
  remove_tree(out);
}

void measure_growing_session(Run& run) {
  const bool is_full = run.options().is_full_scale;
  const Fixture session =
      make_one_session(run.folder() + "/session", is_full ? 300'000'000 : 3'000'000, 0);
  const std::string label = is_full ? "one session of 300 MB" : "one session of 3 MB";
  run.report().fixtures[label] = session.description();
  run.hold_slow({"First import, " + label,
                 Rows{std::to_string(session.events)},
                 {{"annals", [&] {
                     remove_tree(session.store());
                     return ask_annals(run, session.home, {"index"}, members({"events"}));
                   }}}});

  // Each search is for a word of the newest line, so a stale answer is a wrong one.
  int lines = 0;
  const auto search = [&] {
    return ask_annals(run, session.home,
                      {"search", fmt::format("appended{}", lines), "--all-workspaces"},
                      hits_by_session);
  };
  const auto append_and_search = [&] {
    append_prompt(
        session,
        fmt::format("Please look at the test named appended{} and say why it fails.", ++lines));
    return search();
  };
  const std::string request = "Search, " + label;
  run.hold_quick(
      {request,
       rows_of({{session.last_session, 1}}),
       {{"annals, one line appended", append_and_search}, {"annals, nothing new", search}}});
  run.add_ratio("Search after one appended line over search with nothing new",
                {request, "annals, one line appended"}, {request, "annals, nothing new"}, 2);
  measure_memory_of_whole(run, session);
  remove_tree(session.home);
}

// The number that each line starts with.
Rows outlined_events(json::Value output) {
  Rows numbers;
  for (const std::string_view line : split(trim(output["outline"].text()), '\n')) {
    numbers.emplace_back(line.substr(0, line.find(' ')));
  }
  return numbers;
}

Rows ends_within(json::Value output, std::size_t budget) {
  const Rows numbers = outlined_events(output);
  return {numbers.at(1), numbers.back(),
          count_characters(output["outline"].text()) <= budget ? "fits" : "too long"};
}

void measure_outline(Run& run, std::int64_t events) {
  const Fixture session = make_one_session(run.folder() + "/outline", 0, events);
  const std::string label = counted(events, "event");
  run.report().fixtures[label] = session.description();
  Rows every_event;
  for (std::int64_t seq = 1; seq <= events; ++seq) every_event.push_back(std::to_string(seq));

  Words words{"show", session.last_session, "--outline", "--all-workspaces"};
  run.hold_quick({"Outline of " + label,
                  every_event,
                  {annals_engine(run, session.home, words, outlined_events)}});
  words.emplace_back("--budget=3000");
  run.hold_quick({fmt::format("Outline of {} in 3,000 characters", label),
                  Rows{"1", every_event.back(), "fits"},
                  {annals_engine(run, session.home, words,
                                 [](json::Value output) { return ends_within(output, 3000); })}});
  remove_tree(session.home);
}

}  // namespace

void measure_long_sessions(Run& run) {
  measure_growing_session(run);
  for (const std::int64_t events : {1000, 10'000}) measure_outline(run, events);
}

}  // namespace annals::bench
