#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "history/export.hpp"
#include "history/import/import.hpp"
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
