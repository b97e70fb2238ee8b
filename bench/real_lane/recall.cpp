// Import, search, graph queries and hooks, beside ripgrep and beside another build of Annals.
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "real_lane/lane.hpp"
#include "recall_lane/lane.hpp"

namespace annals::bench {
namespace {

constexpr std::string_view absent_text = "zq-no-log-holds-this";
constexpr std::size_t shortest_probe = 12;

// A program with a store of its own.
struct Build {
  std::string name;
  std::string program;
  std::string store;

  [[nodiscard]] TimedOutput ask(const Run& run, const RealHome& home, Words words) const {
    words.insert(words.begin(), {program, "--json", "--store", store});
    return run.time(home.path, std::move(words));
  }
};

std::vector<Build> builds_of(const Run& run) {
  std::vector<Build> builds{{"annals", run.options().program, real_store(run)}};
  if (!run.options().baseline.empty())
    builds.push_back({"baseline", run.options().baseline, run.folder() + "/baseline-store"});
  return builds;
}

// It counts lines where Annals finds events, so it is only held to whether there is a match.
void add_ripgrep(Run& run, const RealHome& home, Contest& contest, Words words, bool finds) {
  words.insert(words.begin(), {run.peer("ripgrep"), "-c"});
  if (words.front().empty()) return;
  words.insert(words.end(), home.logs.begin(), home.logs.end());
  const auto scan = [&run, &home, words] {
    const TimedOutput timed = run.time(home.path, words, {.highest_good_status = 1});
    return Trial{timed.sample, {timed.output.empty() ? "absent" : "found"}};
  };
  contest.engines.push_back({"ripgrep", scan, Rows{finds ? "found" : "absent"}});
}

void add_baseline_ratio(Run& run, const std::string& request) {
  if (!run.options().baseline.empty())
    run.add_ratio(request + ", over the baseline", {request, "annals"}, {request, "baseline"}, 1.1);
}

void add_ratios(Run& run, const std::string& request, double at_most) {
  run.add_ratio(request + ", over ripgrep", {request, "annals"}, {request, "ripgrep"},
                run.at_full_scale(at_most));
  add_baseline_ratio(run, request);
}

struct Probe {
  std::string word;
  CountsBySession events;
};

// The first long word that only one event holds, in any case and even inside another word. It is
// found in an export, which shares no code with the search.
Probe find_probe(const Run& run, const RealHome& home) {
  const std::string file = run.folder() + "/export.jsonl";
  std::ignore =
      builds_of(run).front().ask(run, home, {"export", "--all-workspaces", "--out", file});
  const std::string lines = read_file(file, std::int64_t{4} << 30);
  const std::string lowered = to_lower(lines);
  json::Parser parser;
  std::string session;
  for (const std::string_view line : split(lines, '\n')) {
    const json::Value record = parser.parse(line).root;
    if (record["kind"].text() == "session") session = record["id"].text();
    if (record["kind"].text() != "prompt") continue;
    for (const std::string_view word : split(record["text"].text(), ' ')) {
      if (word.size() >= shortest_probe && std::ranges::all_of(word, is_lower) &&
          lowered.find(word) == lowered.rfind(word))
        return {std::string(word), {{session, 1}}};
    }
  }
  throw Error(ErrorCode::bad_input, "no prompt has a rare word to search for");
}

struct RealSearch {
  std::string request;
  Words arguments;
  Words for_ripgrep;
  Rows expected;
  double at_most = 0.2;  // Times ripgrep.
};

void hold_search(Run& run, const RealHome& home, const RealSearch& search) {
  Contest contest{search.request, search.expected};
  for (const Build& build : builds_of(run)) {
    contest.engines.push_back({build.name, [&run, &home, &search, build] {
                                 Words words{"search", "--all-workspaces"};
                                 words.insert(words.end(), search.arguments.begin(),
                                              search.arguments.end());
                                 return trial_of(build.ask(run, home, words), hits_by_session);
                               }});
  }
  add_ripgrep(run, home, contest, search.for_ripgrep, !search.expected.empty());
  run.hold_quick(std::move(contest));
  add_ratios(run, search.request, search.at_most);
}

}  // namespace

void measure_real_import(Run& run, const RealHome& home) {
  Contest contest{"First import"};
  for (const Build& build : builds_of(run)) {
    contest.engines.push_back({build.name, [&run, &home, build] {
                                 remove_tree(build.store);
                                 return trial_of(build.ask(run, home, {"index"}),
                                                 members({"sessions", "complete", "unreadable"}));
                               }});
  }
  add_ripgrep(run, home, contest, {"-F", std::string(absent_text)}, false);
  run.hold_slow(contest);
  add_ratios(run, contest.request, 15);
  run.add_peak_memory("Import memory, MB", {contest.request, "annals"}, 200);
  run.report().figures.push_back(
      {"Store over logs",
       folder_bytes(builds_of(run).front().store) / static_cast<double>(home.log_bytes), 0.15});
}

void measure_real_searches(Run& run, const RealHome& home) {
  const auto [word, events] = find_probe(run, home);
  const std::string pattern = word.substr(0, word.size() - 1) + fmt::format("[{}#]", word.back());
  const std::string absent(absent_text);
  // In quotes, a word is not stemmed.
  hold_search(run, home,
              {"A rare word", {fmt::format("\"{}\"", word)}, {"-i", word}, rows_of(events), 0.1});
  hold_search(run, home, {"A literal", {"--literal", word}, {"-F", word}, rows_of(events)});
  hold_search(run, home, {"A pattern", {"--regex", pattern}, {pattern}, rows_of(events)});
  hold_search(run, home, {"An absent literal", {"--literal", absent}, {"-F", absent}, {}});
}

// ripgrep cannot answer these, so it only scans. Every run and build must agree with the first.
void measure_real_queries(Run& run, const RealHome& home) {
  for (const auto& [request, edge] : {std::pair("A query on files", "EDITED"),
                                      {"A query on commands", "RAN"},
                                      {"A query on errors", "FAILED_WITH"}}) {
    const Words words{"query", "--all-workspaces",
                      fmt::format("MATCH (:ToolCall)-[:{}]->(x) WITH x, count(*) AS calls "
                                  "RETURN count(x), max(calls), sum(calls)",
                                  edge)};
    const auto ask = [&](const Build& build) {
      return trial_of(build.ask(run, home, words), members({"rows"}));
    };
    Contest contest{request, ask(builds_of(run).front()).answer};
    for (const Build& build : builds_of(run))
      contest.engines.push_back({build.name, [&ask, build] { return ask(build); }});
    add_ripgrep(run, home, contest, {"-F", std::string(absent_text)}, false);
    run.hold_quick(contest);
    add_ratios(run, request, 0.3);
  }
}

void measure_real_hooks(Run& run, const RealHome& home) {
  const std::string& log = *std::ranges::max_element(home.logs, {}, [](const std::string& path) {
    return stamp_of_file(path).value_or(FileStamp()).size;
  });
  const std::string payload = write_tool_payload(run, "real", log);
  for (const bool is_first : {true, false}) {
    Contest contest{is_first ? "The first hook of the largest session" : "A later hook"};
    for (const Build& build : builds_of(run)) {
      const auto call = [&, build] {
        if (is_first) remove_tree(build.store + "/cache");
        const TimedOutput timed = time_with_input(
            run, home, {build.program, "hook", "claude", "--store", build.store}, payload);
        // A hook never fails aloud, so only its cache shows that it has read the log.
        return Trial{timed.sample, {exists(build.store + "/cache/guard") ? "read" : "not read"}};
      };
      contest.engines.push_back({build.name, call, Rows{"read"}});
    }
    run.hold_quick(contest);
    add_baseline_ratio(run, contest.request);
  }
}

void measure_real_recall(Run& run, const RealHome& home) {
  add_figures_of_script(run, home, {"score_recall.py"});
  const std::string workspace = home.path + "/work/cli";
  const std::string node = run.peer("node");
  if (node.empty() || !is_folder(workspace)) return;
  // Most of its words are in most sessions, which is the costly case.
  const std::string payload = run.folder() + "/prompt.json";
  File::open_to_write(payload).replace(fmt::format(
      R"({{"hook_event_name":"UserPromptSubmit","session_id":"new","cwd":{},"prompt":)"
      R"("Git status corrupts the index after a checkpoint commit: should worktree.Status go through the git CLI shim in the session hooks?"}})",
      json_quoted(workspace)));
  const Build build = builds_of(run).front();
  const auto prompt = [&] {
    remove_tree(build.store + "/hooks");
    const TimedOutput timed = time_with_input(
        run, home, {build.program, "hook", "claude", "--store", build.store}, payload);
    return Trial{timed.sample, {contains(timed.output, "earlier work") ? "recalled" : "silent"}};
  };
  Contest contest{"A prompt hook"};
  contest.engines.push_back({build.name, prompt, Rows{"recalled"}});
  contest.engines.push_back(
      {"node -e 0", [&] { return Trial{run.time(run.folder(), {node, "-e", "0"}).sample}; },
       Rows()});
  run.hold_quick(contest);
  run.add_ratio(contest.request + ", over node -e 0", {contest.request, build.name},
                {contest.request, "node -e 0"}, 0.5);
}

void score_real_questions(Run& run, const RealHome& home) {
  const RunOptions& options = run.options();
  const Build build = builds_of(run).front();
  Words words{"score_search.py", "--store", build.store};
  if (!options.data.empty()) words.insert(words.end(), {"--models", real_path(options.data)});
  if (!options.locomo.empty()) words.insert(words.end(), {"--locomo", options.locomo});
  add_figures_of_script(run, home, words);
  if (options.data.empty()) return;

  Contest contest{"A question, with the model"};
  const auto ask = [&] {
    const TimedOutput timed = build.ask(
        run, home, {"search", "--all-workspaces", "why did we drop the numbered shadow branches"});
    json::Parser parser;
    return Trial{timed.sample, {std::string(parser.parse(timed.output).root["ranking"].text())}};
  };
  contest.engines.push_back({build.name, ask, Rows{"meaning"}});
  add_ripgrep(run, home, contest, {"-F", std::string(absent_text)}, false);
  run.hold_quick(contest);
  run.add_ratio(contest.request + ", over ripgrep", {contest.request, "annals"},
                {contest.request, "ripgrep"}, 4);
}

}  // namespace annals::bench
