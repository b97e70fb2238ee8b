// Searches against ripgrep, how well they rank, and that they stop and keep to their scope.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/common/jsonl.hpp"
#include "recall_lane/lane.hpp"
#include "recall_lane/plain_fts5.hpp"

namespace annals::bench {
namespace {

constexpr std::size_t page_hits = 10;

Words search_everywhere(Words arguments, const std::string& command = "search") {
  arguments.insert(arguments.begin(), {command, "--all-workspaces"});
  return arguments;
}

// `rg -c` on all cores: it counts the matching lines of each log.
Engine ripgrep(const Run& run, const std::string& program, const Fixture& history,
               Words arguments) {
  arguments.insert(arguments.begin(), {program, "-c", "--no-ignore"});
  arguments.push_back(history.logs());
  return {"ripgrep", [&run, &history, arguments] {
            const TimedOutput timed = run.time(history.home, arguments, {.highest_good_status = 1});
            CountsBySession counts;
            for (const std::string_view line : split(timed.output, '\n')) {
              if (line.empty()) continue;
              counts[std::string(hosts::log_stem(line))] =
                  parse_integer(line.substr(line.rfind(':') + 1)).value_or(0);
            }
            return Trial{timed.sample, rows_of(counts)};
          }};
}

Rows first_page(json::Value output) {
  Rows rows;
  for (const json::Value hit : output["hits"].items()) {
    if (rows.size() < page_hits)
      rows.push_back(fmt::format("{} {}", hit["session"].text(), hit["seq"].to_json()));
  }
  return rows;
}

// The first page of a search that is made to rank and check every match. It shows that a short
// page takes no short cut, not that the ranking is good: the questions are for that.
Rows exhaustive_first_page(const Run& run, const Fixture& history, const std::string& query) {
  Rows rows =
      ask_annals(run, history.home, search_everywhere({query, "--limit", "1000000000"}), first_page)
          .answer;
  if (rows.size() < std::min<std::size_t>(page_hits, static_cast<std::size_t>(history.sessions))) {
    throw Error(ErrorCode::bad_input, fmt::format("\"{}\" has too few hits", query));
  }
  return rows;
}

struct Search {
  std::string name;
  Words ours;
  Words ripgreps;
  Rows expected;
  std::optional<double> at_most;  // Times ripgrep.
  AnswerOf answer_of = hits_by_session;
  std::optional<Rows> ripgrep_expected;
  std::string command = "search";
};

void measure_search(Run& run, const Fixture& history, const Search& search) {
  const std::string request = fmt::format("{}, {}", search.name, history.label);
  Contest contest{request,
                  search.expected,
                  {annals_engine(run, history.home, search_everywhere(search.ours, search.command),
                                 search.answer_of)}};
  const std::string program = run.peer("ripgrep");
  if (!program.empty() && !search.ripgreps.empty()) {
    contest.engines.push_back(ripgrep(run, program, history, search.ripgreps));
    contest.engines.back().expected = search.ripgrep_expected;
  }
  run.hold_quick(contest);
  if (search.ripgreps.empty()) return;
  run.add_ratio(fmt::format("{} over ripgrep, {}", search.name, history.label), {request, "annals"},
                {request, "ripgrep"}, search.at_most);
}

// A rare word must cost no more blocks than it has hits.
Rows hits_without_extra_blocks(json::Value output) {
  Rows rows = hits_by_session(output);
  if (output["blocks_read"].integer() > std::ssize(rows))
    rows.push_back(output["blocks_read"].to_json() + " blocks read");
  return rows;
}

void add_scores(Run& run, const Fixture& history, std::string_view engine,
                const std::function<Rows(const std::string&)>& best_sessions) {
  // An engine with no rule for quotations is bound to lose on those, so they are scored apart.
  for (const bool is_quoted : {false, true}) {
    double asked = 0;
    double first = 0;
    double on_page = 0;
    for (const Question& question : history.questions) {
      if (question.is_quoted != is_quoted) continue;
      const Rows sessions = best_sessions(question.text);
      const auto found = std::ranges::find(sessions, question.session);
      ++asked;
      first += found != sessions.end() && found == sessions.begin() ? 1 : 0;
      on_page += found != sessions.end() ? 1 : 0;
    }
    const char* answers = is_quoted ? "Answers that are quoted later" : "Answers given once";
    run.report().figures.push_back(
        {fmt::format("{}, ranked first, {}", answers, engine), first / asked});
    run.report().figures.push_back(
        {fmt::format("{}, in the top 10, {}", answers, engine), on_page / asked});
  }
}

}  // namespace

void measure_searches(Run& run, const Fixture& history, bool is_large) {
  const std::string question = history.questions.at(0).text;
  const std::optional<double> scan_target = is_large ? std::optional(0.5) : std::nullopt;
  const std::vector<Search> searches{
      {"Rare word",
       {rare_word},
       {rare_word},
       rows_of(history.rare),
       is_large ? 1.0 / 6 : 1.0 / 3,
       hits_without_extra_blocks},
      {"Common word",
       {common_word},
       {common_word},
       exhaustive_first_page(run, history, common_word),
       3,
       first_page,
       rows_of(history.common)},
      {"Question", {question}, {}, exhaustive_first_page(run, history, question), {}, first_page},
      {"Absent word", {"wombatfish"}, {"-i", "wombatfish"}, {}},
      {"Literal with hits",
       {"--literal", planted_literal, "--limit=100"},
       {"-F", planted_literal},
       rows_of(history.literal),
       scan_target},
      {"Literal without hits",
       {"--literal", "pool.drain(0815)"},
       {"-F", "pool.drain(0815)"},
       {},
       scan_target},
      {"Pattern with hits",
       {"--regex", planted_pattern, "--limit=100"},
       {planted_pattern},
       rows_of(history.pattern),
       scan_target},
      {"Pattern without hits",
       {"--regex", "[a-z]+-[0-9]{6}-early"},
       {"[a-z]+-[0-9]{6}-early"},
       {},
       scan_target},
  };
  for (const Search& search : searches) measure_search(run, history, search);
}

void measure_insights(Run& run, const Fixture& history, bool is_large) {
  const std::optional<double> target = is_large ? std::optional(0.1) : std::nullopt;
  const auto edits_by_session = [](json::Value output) {
    CountsBySession counts;
    for (const json::Value session : output["sessions"].items()) {
      for (const json::Value turn : session["turns"].items())
        counts[std::string(session["id"].text())] += turn["edits"].integer().value_or(0);
    }
    return rows_of(counts);
  };
  measure_search(run, history,
                 {.name = "Why",
                  .ours = {planted_file, "--workspace", main_workspace},
                  .ripgreps = {"-F", planted_file},
                  .expected = rows_of(history.literal),
                  .at_most = target,
                  .answer_of = edits_by_session,
                  .command = "why"});
  const auto fixes_by_session = [](json::Value output) {
    CountsBySession counts;
    for (const json::Value fix : output["fixes"].items())
      counts[std::string(fix["session"].text())] +=
          fix["files"].first_item().text() == planted_file ? 1 : 0;
    return rows_of(counts);
  };
  measure_search(run, history,
                 {.name = "Fix",
                  .ours = {planted_error, "--limit", "20"},
                  .ripgreps = {"-F", planted_error},
                  .expected = rows_of(history.literal),
                  .at_most = target,
                  .answer_of = fixes_by_session,
                  .command = "fix"});
}

void score_ranking(Run& run, const Fixture& history) {
  add_scores(run, history, "annals", [&](const std::string& question) {
    return ask_annals(run, history.home, search_everywhere({question}),
                      [](json::Value output) {
                        Rows sessions;
                        for (const json::Value hit : output["hits"].items())
                          sessions.emplace_back(hit["session"].text());
                        return sessions;
                      })
        .answer;
  });
  const PlainFts5 table(history.home + "/plain.db");
  add_scores(run, history, "plain FTS5", [&table](const std::string& question) {
    return table.best_sessions(PlainFts5::any_word_of(question), page_hits);
  });
}

void measure_cancellation(Run& run, const Fixture& history) {
  const AnswerOf ending = members({"stopped", "inconclusive"});
  const Words scan = search_everywhere({"--regex", "[a-z]+[0-9]{12}[A-Z]{9}"});
  const auto with_timeout = [&](const std::string& timeout) {
    Words words = scan;
    words.push_back("--timeout=" + timeout);
    run.hold_quick({fmt::format("Scan with a deadline of {}, {}", timeout, history.label),
                    Rows{"\"deadline\"", "true"},
                    {annals_engine(run, history.home, words, ending)}});
  };
  with_timeout("0s");
  // A small history may be scanned before anything can stop it.
  if (!run.options().is_full_scale) return;
  with_timeout("50ms");
  run.hold_quick({"From Ctrl-C in a scan to the answer, " + history.label,
                  Rows{"\"cancelled\"", "true"},
                  {{"annals", [&] {
                      return ask_annals(run, history.home, scan, ending,
                                        {.interrupt_after_ms = 50});
                    }}}});
}

void check_decoy(Run& run, const Fixture& history) {
  // Reading any of the decoy's blocks is now an error.
  const Rows damaged = query_sqlite_file(history.store() + "/history.db",
                                         "UPDATE block_bodies SET body = x'00' WHERE id IN (SELECT "
                                         "b.id FROM blocks b JOIN sessions s ON s.id = b.session "
                                         "WHERE cwd = ?) RETURNING id",
                                         decoy_workspace);
  if (damaged.empty()) throw Error(ErrorCode::internal, "the decoy workspace has no blocks");
  for (const auto& [name, mode] :
       {std::pair("Rare word", "--ignore-case"), std::pair("Literal", "--literal")}) {
    run.hold_quick({fmt::format("{} in one workspace, beside a decoy, {}", name, history.label),
                    rows_of(history.rare_in_main_workspace),
                    {annals_engine(run, history.home,
                                   {"search", rare_word, mode, "--workspace", main_workspace},
                                   hits_by_session)}});
  }
}

}  // namespace annals::bench
