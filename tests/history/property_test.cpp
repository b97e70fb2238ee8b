#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "base/text.hpp"
#include "history/export.hpp"
#include "history/import/import.hpp"
#include "search/ranked_search.hpp"
#include "search/search.hpp"
#include "support/claude_log.hpp"
#include "support/scratch.hpp"

namespace annals::testing {
namespace {

// A home and a store, used without starting the program.
class History : public Scratch {
 public:
  void import() {
    ASSERT_TRUE(history::import_logs(store_, Environment({"HOME=" + root()}), {}).notes.empty());
  }

  history::Store& store() { return store_; }

  std::vector<search::Hit> search(const std::string& query, search::SearchMode mode) {
    return search::search(store_, {.query = query,
                                   .mode = mode,
                                   .sessions = everything_,
                                   .limit = 10'000,
                                   .per_session = 0})
        .findings.hits;
  }

  // The events, the counts and what the word index says. Leaves out when a file was made.
  std::string contents(const std::string& word) {
    std::string text;
    for (const history::SessionSize& size : history::select_sessions(store_, everything_)) {
      const history::Session session = history::load_session(store_, size.id);
      const Tokens tokens = history::tokens_of(store_, size.id);
      text += fmt::format("{} {} {} {} {} {} {} {} {} {} {}\n", session.info.id, session.title(),
                          session.workspace_path, session.started, session.ended, session.events,
                          session.words, session.prompts, session.tool_calls, tokens.output,
                          tokens.total());
      history::export_session(store_, size.id, [&](const std::string& line) {
        if (!line.starts_with(R"({"annals")")) text += line;
      });
    }
    for (const search::Hit& hit : search(word, search::SearchMode::words))
      text += fmt::format("{} ", hit.seq);
    return text;
  }

 private:
  history::Store store_{path("store"), {}};
  history::SessionFilter everything_{.scope = history::Scope::everything()};
};

constexpr const char* log_path = ".claude/projects/p/a.jsonl";

// Few letters, so that needles are found; and what JSON, SQL and patterns treat specially.
rc::Gen<std::string> awkward_text() {
  const auto piece = rc::gen::element<std::string>("a", "b", "A", "walrus ", " ", "\n", "\"", "\\",
                                                   "%", ".*", "é", "池", "😀");
  return rc::gen::map(
      rc::gen::container<std::vector<std::string>>(piece),
      [](const std::vector<std::string>& pieces) { return "x" + join(pieces, "") + "x"; });
}

// Adds each event's text to `texts`.
ClaudeLog arbitrary_log(std::vector<std::string>& texts) {
  ClaudeLog log("a", "/project");
  for (int left = *rc::gen::inRange(1, 200); left > 0; --left) {
    std::string text = *rc::gen::resize(20, awkward_text());
    if (*rc::gen::resize(100, rc::gen::inRange(0, 30)) == 0)
      text += std::string(30'000, '-') + text;
    const int kind = *rc::gen::resize(100, rc::gen::inRange(0, 3));
    if (kind == 0) log.prompt(text);
    if (kind == 1) log.reply(text);
    if (kind == 2) {
      log.shell("ls", text);
      texts.emplace_back("command: ls");
    }
    texts.push_back(text);
  }
  return log;
}

RC_GTEST_PROP(Import, InArbitraryPiecesEqualsImportingWhole, ()) {
  std::vector<std::string> texts;
  const std::string log = arbitrary_log(texts).text();
  History whole;
  whole.write(log_path, log);
  whole.import();

  const auto cut = rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, log.size()));
  auto cuts = *rc::gen::scale(0.15, rc::gen::container<std::set<std::size_t>>(cut));
  cuts.insert(log.size());
  History pieces;
  std::size_t done = 0;
  for (const std::size_t end : cuts) {
    pieces.append(log_path, log.substr(done, end - done));
    pieces.import();
    done = end;
  }
  RC_ASSERT(pieces.contents("walrus") == whole.contents("walrus"));
}

RC_GTEST_PROP(Scan, ALiteralFindsWhatANaiveScanFinds, ()) {
  std::vector<std::string> texts;
  History history;
  history.write(log_path, arbitrary_log(texts).text());
  history.import();
  // Needles are cut from all texts joined, so some lie across two events and must not match there.
  const std::string all = join(texts, "");
  for (int round = 0; round < 8; ++round) {
    const std::size_t begin =
        character_start(all, *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, all.size())));
    const std::string needle =
        round == 0 ? "xx"
                   : std::string(first_characters(std::string_view(all).substr(begin), round));
    std::vector<std::int64_t> expected;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (contains(texts[i], needle)) expected.push_back(static_cast<std::int64_t>(i) + 1);
    }
    std::vector<std::int64_t> found;
    for (const search::Hit& hit : history.search(needle, search::SearchMode::literal)) {
      found.push_back(hit.seq);
      RC_ASSERT(hit.snippet.highlights.at(0).in(hit.snippet.text) == needle);
    }
    RC_ASSERT(found == expected);
  }
}

// Few pieces, so that a text often lacks only one of those that a pattern needs.
const std::vector<std::string> pieces{"walk", "WALK",   "wal\u212A", "mass", "ma\u017Fs", "été",
                                      "ÉTÉ",  "日本語", "-",         "x",    " ",         "\n"};

std::string arbitrary_pattern(int depth) {
  const auto literal = [] { return *rc::gen::elementOf(pieces) + *rc::gen::elementOf(pieces); };
  if (depth == 0) return literal();
  const std::string one = arbitrary_pattern(depth - 1);
  const std::string other = arbitrary_pattern(depth - 1);
  return *rc::gen::element(one, one + other, fmt::format("(?:{}|{})", one, other),
                           fmt::format("(?:{})?{}", one, other), fmt::format("(?:{})+", one),
                           fmt::format("(?i:{})", one), one + ".*" + other, one + "[wm]a",
                           fmt::format("(?:{}|)", one), fmt::format("(?:{}|x)", one), "^" + one,
                           fmt::format("(?:{}){{0,2}}", one));
}

RC_GTEST_PROP(Scan, WithFiltersFindsWhatANaiveScanFinds, ()) {
  History history;
  std::map<std::string, std::string> texts;  // By session. Each is one block.
  for (int at = 0; at < 12; ++at) {
    const std::string text =
        "say " +
        join(*rc::gen::container<std::vector<std::string>>(6, rc::gen::elementOf(pieces)), "") +
        ".";
    const std::string id = fmt::format("s{}", at);
    history.write(fmt::format(".claude/projects/p/{}.jsonl", id),
                  ClaudeLog(id, "/work").prompt(texts[id] = text).text());
  }
  history.import();
  for (int round = 0; round < 40; ++round) {
    const bool is_literal = round % 4 == 0;
    const bool ignores_case = *rc::gen::arbitrary<bool>();
    const std::string query = arbitrary_pattern(is_literal ? 0 : round % 3);
    const Pattern naive(is_literal ? Pattern::quote(query) : query, ignores_case);
    const auto expected = std::ranges::count_if(
        texts, [&](const auto& one) { return naive.find(one.second).has_value(); });
    const search::SearchResult found = search::search(
        history.store(),
        {.query = query,
         .mode = is_literal ? search::SearchMode::literal : search::SearchMode::regex,
         .ignore_case = ignores_case,
         .sessions = {.scope = history::Scope::everything()},
         .limit = 100});
    RC_LOG() << query << (ignores_case ? " in any case\n" : "\n");
    RC_ASSERT(std::ssize(found.findings.hits) == expected);
  }
}

TEST(Ranking, InSmallWindowsGivesTheOrderOfOneLargeWindow) {
  History history;
  const std::vector<std::string> words{"pool", "drain", "poolDrain", "leak", "the", "client"};
  std::mt19937 random(1);
  for (int session = 0; session < 30; ++session) {
    ClaudeLog log(fmt::format("s{}", session), "/work");
    for (int turn = 0; turn < 10; ++turn) {
      std::string text = fmt::format("turn{}", random());
      for (auto left = random() % 6; left > 0; --left) text += " " + words[random() % words.size()];
      log.prompt(text);
    }
    history.write(fmt::format(".claude/projects/p/s{}.jsonl", session), log.text());
  }
  history.import();
  for (const char* text : {"pool", "poolDrain leak", "\"pool leak\" client"}) {
    const search::Query query = search::parse_query(text);
    const auto ranking = [&](std::size_t window_postings) {
      const search::SearchPlan plan{.sessions = history::select_sessions(
                                        history.store(), {.scope = history::Scope::everything()}),
                                    .wanted = 1000,
                                    .per_session = SIZE_MAX,
                                    .window_postings = window_postings};
      std::vector<std::tuple<history::SessionId, std::int64_t, float>> order;
      for (const search::Hit& hit : search::ranked_search(history.store(), plan, query).hits)
        order.emplace_back(hit.session, hit.seq, hit.score);
      return order;
    };
    EXPECT_GT(ranking(1'000'000).size(), 5U) << text;
    EXPECT_EQ(ranking(8), ranking(1'000'000)) << text;
  }
}

TEST(Import, ANewLogCostsNoMoreBesideALongFork) {
  static constexpr int shared_events = 2000;
  const auto steps_for_a_new_log = [](bool has_fork) {
    History home;
    ClaudeLog parent("a", "/project");
    for (int event = 0; event < shared_events; ++event) parent.prompt("walrus");
    home.write(log_path, parent.text());
    if (has_fork) home.write(".claude/projects/p/b.jsonl", parent.fork("b").text());
    home.import();
    home.write(".claude/projects/p/c.jsonl", ClaudeLog("c", "/project").prompt("orca").text());
    const std::int64_t before = home.store().db().steps();
    home.import();
    return home.store().db().steps() - before;
  };
  EXPECT_LT(steps_for_a_new_log(true), steps_for_a_new_log(false) + shared_events);
}

TEST(Import, ALogCutAtAnyByteStillYieldsEachEventOnce) {
  const std::string log = read_fixture("claude/three_turns.jsonl");
  History whole;
  whole.write(log_path, log);
  whole.import();
  // One store takes every cut in turn, as the log grows by a byte.
  History growing;
  for (const char byte : log) {
    growing.append(log_path, {&byte, 1});
    growing.import();
  }
  EXPECT_GT(whole.contents("the").size(), 1000U);
  EXPECT_EQ(growing.contents("the"), whole.contents("the"));
}

}  // namespace
}  // namespace annals::testing
